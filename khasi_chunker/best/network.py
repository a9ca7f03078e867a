"""The network of `best`. Shapes are in sentences B and words N."""

import keras

from khasi_chunker.best.decoding import JointTagger
from khasi_chunker.features import AFFIX_COUNT
from khasi_chunker.layers import CRF, AffixEmbedding, BiLSTMEncoder, CRFLoss
from parsing_core.batching import Arrays
from parsing_core.layers.base import LayerMaker, ids_input, named, word_mask
from parsing_core.training import Losses, WordLoss

POS_WIDTH = 64


def build(
    tagger: JointTagger,
    training_inputs: Arrays,
    word_layer: LayerMaker = None,
    encoder: LayerMaker = None,
) -> keras.Model:
    settings = tagger.settings
    inputs, parts = {"mask": word_mask()}, []

    # A vector for each word: from its affixes, from its POS tag, or from both.
    if "words" in settings.features:
        inputs["affixes"] = ids_input("affixes", AFFIX_COUNT)
        embed = word_layer({"affixes": len(tagger.affixes)}) if word_layer else _word_layer(tagger)
        parts.append(named(embed, "word_layer")(inputs["affixes"]))  # (B, N, word_units)
    if "pos" in settings.features:
        inputs["pos_ids"] = ids_input("pos_ids")
        as_large_as_words = keras.initializers.RandomNormal(stddev=1.0)
        embed = keras.layers.Embedding(
            len(tagger.pos_inputs), POS_WIDTH, as_large_as_words, name="pos_layer"
        )
        parts.append(embed(inputs["pos_ids"]))  # (B, N, POS_WIDTH)
    words = keras.layers.concatenate(parts) if len(parts) > 1 else parts[0]

    # Each word in its context.
    if encoder:
        encode = encoder()
    else:
        encode = BiLSTMEncoder(settings.units, settings.depth, settings.dropout, residual=True)
    states = named(encode, "encoder")(words, mask=inputs["mask"])  # (B, N, 2 * units)

    # The same states score chunk tags and POS tags, so no tagger's decision is passed on.
    emissions = keras.layers.Dense(len(tagger.labels), name="emissions")(states)  # (B, N, tags)
    chunks, transitions = CRF(return_transitions=True, name="crf")(emissions)
    outputs = {"chunks": chunks, "transitions": transitions}
    if tagger.predicts_pos:
        outputs["pos"] = keras.layers.Dense(len(tagger.pos), name="pos")(states)
    return keras.Model(inputs, outputs, name="khasi_chunker")


def _word_layer(tagger: JointTagger) -> AffixEmbedding:
    settings = tagger.settings
    return AffixEmbedding(
        len(tagger.affixes),
        settings.embedding_width,
        settings.word_units,
        settings.feature_dropout,
        settings.rare_dropout,
        mask_zero=False,  # the mask is an input, so that the export can do without it
    )


def losses(tagger: JointTagger, model: keras.Model) -> Losses:
    weighted = {"chunks": (CRFLoss(model.get_layer("crf")), 1.0)}
    if tagger.predicts_pos:
        weighted["pos"] = (WordLoss(), tagger.settings.tag_weight)
    return weighted
