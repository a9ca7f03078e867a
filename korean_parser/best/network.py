"""The network of `best`. Shapes are in sentences B and words N."""

import keras

from korean_parser.features import Features
from korean_parser.layers import ArcScorer, LabelScorer
from korean_parser.paper.network import embed, encode
from korean_parser.scheme import Scheme
from korean_parser.settings import Settings
from parsing_core.batching import Arrays
from parsing_core.layers.base import ids_input, named, word_mask
from parsing_core.runtime.analyser import OwnLayers

TAG_UNITS = 96


def build(
    settings: Settings, features: Features, training_inputs: Arrays, scheme: Scheme, own: OwnLayers
) -> keras.Model:
    mask = word_mask()

    # Words in their context, as in the paper, but from affixes and with residual connections.
    inputs, words = embed(features, training_inputs, own.word_layer)
    states = encode(words, mask, settings, own.encoder)  # (B, N, 2 * encoder_units)

    # Every word scores every word as its head.
    scorer = own.attention() if own.attention else ArcScorer(settings.arc_units, settings.dropout)
    arcs = named(scorer, "attention")(states, mask=mask)  # (B, N, N)

    # Each word's arc gets a label: in training the gold arc, and otherwise the likeliest.
    heads = ids_input("heads")
    labeller = LabelScorer(
        len(scheme.labels), settings.label_units, settings.dropout, name="labeller"
    )
    outputs = {"arcs": arcs, "labels": labeller(states, states, heads, arcs)}  # (B, N, labels)

    # POS tags are outputs, not inputs.
    if kinds := {name: len(tags) for name, tags in scheme.tags.items() if len(tags)}:
        hidden = keras.layers.Dense(TAG_UNITS, "relu", name="tag_hidden")(states)
        for name, tags in kinds.items():
            outputs[name] = keras.layers.Dense(tags, name=name)(hidden)  # (B, N, tags)

    # So are lemmas, each as an edit to its word's spelling.
    if edits := len(scheme.edits):
        hidden = keras.layers.Dense(TAG_UNITS, "relu", name="edit_hidden")(states)
        outputs["edits"] = keras.layers.Dense(edits, name="edits")(hidden)  # (B, N, edits)
    return keras.Model({**inputs, "mask": mask, "heads": heads}, outputs, name="korean_parser")
