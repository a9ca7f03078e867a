"""The network of `best`. Shapes are in sentences B and words N."""

import keras

from khasi_chunker.features import AFFIX_COUNT, Tables
from khasi_chunker.layers import CRF, AffixEmbedding, BiLSTMEncoder
from khasi_chunker.settings import Settings
from parsing_core.layers.base import ids_input, named, word_mask
from parsing_core.runtime.analyser import OwnLayers

POS_WIDTH = 64


def build(settings: Settings, tables: Tables, predicts_pos: bool, own: OwnLayers) -> keras.Model:
    inputs, parts = {"mask": word_mask()}, []

    # A vector for each word: from its affixes, from its POS tag, or from both.
    if "words" in settings.features:
        inputs["affixes"] = ids_input("affixes", AFFIX_COUNT)
        rows = len(tables.affixes)
        embed = own.word_layer({"affixes": rows}) if own.word_layer else _word_layer(settings, rows)
        parts.append(named(embed, "word_layer")(inputs["affixes"]))  # (B, N, word_units)
    if "pos" in settings.features:
        inputs["pos_ids"] = ids_input("pos_ids")
        as_large_as_words = keras.initializers.RandomNormal(stddev=1.0)
        embed = keras.layers.Embedding(
            len(tables.pos_inputs), POS_WIDTH, as_large_as_words, name="pos_layer"
        )
        parts.append(embed(inputs["pos_ids"]))  # (B, N, POS_WIDTH)
    words = keras.layers.concatenate(parts) if len(parts) > 1 else parts[0]

    # Each word in its context.
    if own.encoder:
        encode = own.encoder()
    else:
        encode = BiLSTMEncoder(settings.units, settings.depth, settings.dropout, residual=True)
    states = named(encode, "encoder")(words, mask=inputs["mask"])  # (B, N, 2 * units)

    # The same states score chunk tags and POS tags, so no tagger's decision is passed on.
    emissions = keras.layers.Dense(len(tables.labels), name="emissions")(states)  # (B, N, tags)
    chunks, transitions = CRF(return_transitions=True, name="crf")(emissions)
    outputs = {"chunks": chunks, "transitions": transitions}
    if predicts_pos:
        outputs["pos"] = keras.layers.Dense(len(tables.pos), name="pos")(states)
    return keras.Model(inputs, outputs, name="khasi_chunker")


def _word_layer(settings: Settings, rows: int) -> AffixEmbedding:
    return AffixEmbedding(
        rows,
        settings.embedding_width,
        settings.word_units,
        settings.feature_dropout,
        settings.rare_dropout,
        mask_zero=False,  # the mask is an input, so that the export can do without it
    )
