"""What every layer here shares."""

from collections.abc import Callable
from typing import Any

import keras

Tensor = Any  # each backend has a tensor type of its own
Shape = tuple[int | None, ...]
LayerMaker = Callable[..., keras.layers.Layer] | None  # makes a user's own layer, if there is one
BLOCKED = -1e4  # the score of a forbidden choice: finite, so that a padded row gives no NaN


def word_mask() -> keras.KerasTensor:
    """The input that marks real words. The export leaves it out, as it is never given padding."""
    return keras.Input((None,), dtype="bool", name="mask", optional=True)


def ids_input(name: str, *shape: int | None) -> keras.KerasTensor:
    """An input of integer ids, (sentences, positions, *shape)."""
    return keras.Input((None, *shape), dtype="int32", name=name)


def named(layer: keras.layers.Layer, name: str) -> keras.layers.Layer:
    """Give a layer, ours or a user's, the name by which its place in the network is found.

    Keras numbers unnamed layers anew in each process, so fine-tuning would copy none of them.
    """
    layer.name = name
    return layer


def config_with(layer: keras.layers.Layer, *arguments: str) -> dict[str, Any]:
    """A layer's config: Keras's own entries, and these constructor arguments."""
    own = {name: getattr(layer, name) for name in arguments}
    return {**keras.layers.Layer.get_config(layer), **own}


def passing_mask(layer: keras.layers.Layer) -> keras.layers.Layer:
    """Have one of Keras's recurrent layers hand its mask on. Other layers are left alone.

    Keras 3.16 obeys the mask but then drops it, with three warnings for each `Bidirectional`.
    """
    if isinstance(layer, keras.layers.Bidirectional):
        passing_mask(layer.forward_layer)
        passing_mask(layer.backward_layer)
    if isinstance(layer, keras.layers.Bidirectional | keras.layers.RNN):
        layer.supports_masking = True
    return layer
