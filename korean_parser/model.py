"""The whole network: word vectors, then an encoder, then a decoder."""

from collections.abc import Callable

import keras
from keras.layers import Layer

from korean_parser.features import AFFIX_COUNT, AffixFeatures, Features
from korean_parser.layers import AffixEmbedding, BiLSTMEncoder, WordRepresentation
from korean_parser.parser import Decoder
from parsing_core.batching import Arrays
from parsing_core.layers.base import ids_input, named, word_mask


def build_network(
    features: Features,
    decoder: Decoder,
    training_ids: Arrays,
    word_layer: Callable[[dict[str, int]], Layer] | None = None,
    encoder: Callable[[], Layer] | None = None,
    attention: Callable[[], Layer] | None = None,
) -> keras.Model:
    """Any layer for which no maker is given is the preset's own."""
    settings = decoder.settings
    sizes = {name: len(vocabulary) for name, vocabulary in features.vocabularies.items()}
    shape = (
        settings.embedding_width,
        2 * settings.encoder_units,
        settings.feature_dropout,
        settings.rare_dropout,
    )
    if isinstance(features, AffixFeatures):
        ids = {"affixes": ids_input("affixes", AFFIX_COUNT)}
        embed = (
            word_layer(sizes)
            if word_layer
            else AffixEmbedding(sizes["affixes"], *shape, mask_zero=False)
        )
        words = named(embed, "word_layer")(ids["affixes"])
    else:
        ids = {n: ids_input(n, None) if n == "syllables" else ids_input(n) for n in sizes}
        embed = word_layer(sizes) if word_layer else WordRepresentation(sizes, *shape)
        words = named(embed, "word_layer")(ids)
        if isinstance(embed, WordRepresentation):
            embed.initialize_by_frequency(training_ids)

    mask = word_mask()
    shape_of_bilstm = (settings.encoder_units, settings.encoder_depth, settings.dropout)
    encode = encoder() if encoder else BiLSTMEncoder(*shape_of_bilstm, settings.residual)
    states = named(encode, "encoder")(words, mask=mask)

    more_inputs, outputs = decoder.connect(states, mask, attention() if attention else None)
    return keras.Model({**ids, "mask": mask, **more_inputs}, outputs, name="korean_parser")
