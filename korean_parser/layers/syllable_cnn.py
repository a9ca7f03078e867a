from typing import Any

import keras
from keras import ops

from parsing_core.layers.base import Shape, Tensor
from parsing_core.vocabulary import PADDING


@keras.saving.register_keras_serializable(package="korean_parser")
class SyllableCNN(keras.layers.Layer):
    """CNN(Ws·s1, ..., Ws·sl) of Eq. 7: a word of any length becomes one vector.

        vector = max over k of ReLU(W [Ws·s(k-1), Ws·sk, Ws·s(k+1)] + b)

    Ws has a row of `width` for each of the `syllables`, and a filter sees `window` of them. Ids,
    (sentences, words, syllables), become (sentences, words, filters). The id 0 is padding: it
    changes no word's vector, and a word made only of it is masked.

    Example:
        >>> ids = np.array([[[2, 3, 4], [5, 0, 0]]])  # two words, of three syllables and of one
        >>> tuple(SyllableCNN(syllables=6, filters=8)(ids).shape)
        (1, 2, 8)
    """

    def __init__(
        self, syllables: int, width: int = 64, filters: int = 128, window: int = 3, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.syllables, self.width, self.filters, self.window = syllables, width, filters, window
        self.embedding = keras.layers.Embedding(syllables, width, dtype=self.dtype_policy)  # Ws
        self.convolution = keras.layers.Conv2D(
            filters, (1, window), padding="same", activation="relu", dtype=self.dtype_policy
        )

    def build(self, ids_shape: Shape) -> None:
        self.embedding.build(ids_shape)
        self.convolution.build((*ids_shape, self.width))

    def call(self, ids: Tensor) -> Tensor:
        real = ops.cast(ops.not_equal(ids, PADDING), self.compute_dtype)[..., None]
        windows = self.convolution(self.embedding(ids) * real)  # (B, N, syllables, filters)
        return ops.max(windows * real, axis=2)  # after the ReLU, a zero never wins

    def compute_mask(self, ids: Tensor, mask: Tensor = None) -> Tensor:
        return ops.any(ops.not_equal(ids, PADDING), axis=-1)
