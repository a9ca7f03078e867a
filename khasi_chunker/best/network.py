"""The network of `best`. Shapes are in sentences B and words N."""

import keras

from khasi_chunker.features import AFFIX_COUNT, Tables
from khasi_chunker.layers import CRF, AffixEmbedding, BiLSTMEncoder
from khasi_chunker.settings import Settings
from parsing_core.batching import Arrays
from parsing_core.layers.base import ids_input, named, pretrained_words, word_mask
from parsing_core.runtime.analyser import OwnLayers

POS_WIDTH = 64


def build(
    settings: Settings, tables: Tables, rows: Arrays, predicts_pos: bool, own: OwnLayers
) -> keras.Model:
    inputs, parts = {"mask": word_mask()}, []

    # A vector for each word: from any of its affixes, a pretrained encoder and its POS tag.
    if "words" in settings.features:
        inputs["affixes"] = ids_input("affixes", AFFIX_COUNT)
        size = len(tables.affixes)
        if own.word_layer:
            embed = own.word_layer({"affixes": size})
        else:  # the mask is an input of its own, so that ONNX can do without it
            dropouts = settings.feature_dropout, settings.rare_dropout
            widths = settings.embedding_width, settings.word_units
            embed = AffixEmbedding(size, *widths, *dropouts, mask_zero=False)
        parts.append(named(embed, "word_layer")(inputs["affixes"]))  # (B, N, word_units)
    if "pretrained" in rows:
        parts.append(pretrained_words(inputs, rows["pretrained"].shape[-1], settings.word_units))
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
