"""The whole network: word vectors, then an encoder, then a decoder."""

from collections.abc import Callable
from typing import Any

import keras
from keras.layers import Layer

from korean_parser.features import AFFIX_COUNT, Features
from korean_parser.layers import AffixEmbedding, BiLSTMEncoder, WordRepresentation
from korean_parser.parser import Decoder
from korean_parser.settings import Settings
from parsing_core.batching import Arrays
from parsing_core.layers.base import Shape, ids_input, named, word_mask

_THIRD_AXIS: dict[str, Shape] = {"affixes": (AFFIX_COUNT,), "syllables": (None,)}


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
    ids = {name: ids_input(name, *_THIRD_AXIS.get(name, ())) for name in sizes}
    embed = word_layer(sizes) if word_layer else _word_layer(settings, sizes)
    words = named(embed, "word_layer")(ids.get("affixes", ids))
    if isinstance(embed, WordRepresentation):
        embed.initialize_by_frequency(training_ids)

    mask = word_mask()
    encode = encoder() if encoder else _encoder(settings)
    states = named(encode, "encoder")(words, mask=mask)

    more_inputs, outputs = decoder.connect(states, mask, attention() if attention else None)
    return keras.Model({**ids, "mask": mask, **more_inputs}, outputs, name="korean_parser")


def _word_layer(settings: Settings, sizes: dict[str, int]) -> Layer:
    options: dict[str, Any] = {
        "width": settings.embedding_width,
        "units": 2 * settings.encoder_units,
        "dropout": settings.feature_dropout,
        "rare_dropout": settings.rare_dropout,
    }
    if settings.features == "syllables":
        return WordRepresentation(sizes, **options)
    # The mask is an input of its own, so that the export can do without it.
    return AffixEmbedding(sizes["affixes"], **options, mask_zero=False)


def _encoder(settings: Settings) -> Layer:
    return BiLSTMEncoder(
        settings.encoder_units, settings.encoder_depth, settings.dropout, settings.residual
    )
