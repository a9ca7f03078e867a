"""The network of `best`. Shapes are in sentences B and words N."""

import keras

from korean_parser.best.decoding import HeadSelection
from korean_parser.layers import ArcScorer, LabelScorer
from korean_parser.paper.network import encode, word_vectors
from parsing_core.batching import Arrays
from parsing_core.layers.base import LayerMaker, ids_input, named, word_mask
from parsing_core.training import Losses, WordLoss

TAG_UNITS = 96


def build(
    decoder: HeadSelection,
    training_inputs: Arrays,
    word_layer: LayerMaker = None,
    encoder: LayerMaker = None,
    attention: LayerMaker = None,
) -> keras.Model:
    settings, mask = decoder.settings, word_mask()

    # Words in their context, as in the paper, but from affixes and with residual connections.
    inputs, words = word_vectors(decoder.features, training_inputs, word_layer)
    states = encode(words, mask, settings, encoder)  # (B, N, 2 * encoder_units)

    # Every word scores every word as its head.
    scorer = attention() if attention else ArcScorer(settings.arc_units, settings.dropout)
    arcs = named(scorer, "attention")(states, mask=mask)  # (B, N, N)

    # Each word's arc gets a label: in training the gold arc, and otherwise the likeliest.
    heads = ids_input("heads")
    labeller = LabelScorer(
        len(decoder.scheme.labels), settings.label_units, settings.dropout, name="labeller"
    )
    outputs = {"arcs": arcs, "labels": labeller(states, states, heads, arcs)}  # (B, N, labels)

    # POS tags are outputs, not inputs.
    if decoder.tags:
        hidden = keras.layers.Dense(TAG_UNITS, "relu", name="tag_hidden")(states)
        for name, tags in decoder.tags.items():
            outputs[name] = keras.layers.Dense(len(tags), name=name)(hidden)  # (B, N, tags)

    # So are lemmas, each as an edit to its word's spelling.
    if edits := len(decoder.scheme.edits):
        hidden = keras.layers.Dense(TAG_UNITS, "relu", name="edit_hidden")(states)
        outputs["edits"] = keras.layers.Dense(edits, name="edits")(hidden)  # (B, N, edits)
    return keras.Model({**inputs, "mask": mask, "heads": heads}, outputs, name="korean_parser")


def losses(decoder: HeadSelection, model: keras.Model) -> Losses:
    tag_weight = decoder.settings.tag_weight
    return {
        name: (WordLoss(), 1.0 if name in ("arcs", "labels") else tag_weight)
        for name in model.output
    }
