"""What every layer here shares. Keras itself saves a layer's arguments, if they are plain."""

from typing import Any

import keras
from keras import ops

Tensor = Any  # each backend has a tensor type of its own
Shape = tuple[int | None, ...]
BLOCKED = -1e4  # the score of a forbidden choice: finite, so that a padded row gives no NaN


def word_mask() -> keras.KerasTensor:
    """The input that marks real words. The ONNX file lacks it, as it never gets padding."""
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


def words_at(words: Tensor, positions: Tensor) -> Tensor:
    """words (B, N, E) at positions (B, T) -> (B, T, E). A negative position gives zeros.

    A product with one-hot rows, not a gather: it gives those zeros, its gradient is one more
    product where a gather's is a scatter, and it exports with every size left open.
    """
    everywhere = ops.arange(ops.shape(words)[1], dtype="int32")
    chosen = ops.equal(ops.expand_dims(ops.cast(positions, "int32"), -1), everywhere)  # (B, T, N)
    return ops.matmul(ops.cast(chosen, words.dtype), words)


def pretrained_words(inputs: dict[str, Tensor], width: int, units: int) -> Tensor:
    """Add an input for an encoder's vectors, (B, N, width), and bring them to (B, N, units)."""
    vectors = inputs["pretrained"] = keras.Input((None, width), dtype="float16", name="pretrained")
    vectors = keras.layers.Dropout(0.3)(ops.cast(vectors, "float32"))
    vectors = keras.layers.Dense(units, name="pretrained_dense")(vectors)
    return keras.layers.LayerNormalization(name="pretrained_norm")(vectors)
