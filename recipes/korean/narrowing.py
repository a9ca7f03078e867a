"""Make a faster parser out of a trained one, by keeping some of its units. It must then go on."""

from dataclasses import replace

import numpy as np

from korean_parser import Parser, Sentence
from parsing_core.runtime.analyser import OwnLayers
from parsing_core.runtime.network import Network

KEPT_TAGS = 150  # the commonest; training adds those that its own sentences need


def narrowed(wide: Parser, units: int) -> Parser:
    settings = replace(wide.settings, encoder_units=units, arc_units=units)
    description = wide.description()
    tags = description["scheme"]["tags"]
    tags["xpos"] = tags["xpos"][:KEPT_TAGS]
    narrow = Parser(settings, description)
    model = narrow.decoder.build(narrow.encode([Sentence.from_tokens(["가"])]), OwnLayers())
    for layer in model.layers:
        if layer.weights:
            pairs = zip(wide.model.get_layer(layer.name).get_weights(), layer.weights, strict=True)
            layer.set_weights(
                [_cut(old, new.shape, wide.settings.encoder_units) for old, new in pairs]
            )
    narrow.network = Network(narrow.package, model=model)
    return narrow


def _cut(weight: np.ndarray, shape: tuple[int, ...], block: int) -> np.ndarray:
    """An axis may join several blocks, as two directions or four gates. Each keeps its start."""
    for axis, (old, new) in enumerate(zip(weight.shape, shape, strict=True)):
        blocks = 1 if old % block or old == new else old // block
        kept = np.arange(old).reshape(blocks, -1)[:, : new // blocks]
        weight = weight.take(kept.ravel(), axis)
    return weight
