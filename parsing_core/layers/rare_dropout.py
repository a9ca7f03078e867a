from typing import Any

import keras
from keras import ops

from parsing_core.layers.base import Tensor
from parsing_core.vocabulary import UNKNOWN

SHRINK = 64  # the most by which a word's vocabulary is made smaller


@keras.saving.register_keras_serializable(package="parsing_core")
class RareDropout(keras.layers.Layer):
    """In training, read some words, (sentences, words, ...), as if the vocabulary were smaller.

        id -> unknown, if id > rows / 64^u, with u drawn from 0 to 1 for the word

    Ordinary dropout leaves some rare feature standing, by which the network recognises the
    training sentence. This takes a word's rare features together, as a new word would.
    Ids run from the commonest string to the rarest, and `rate` is the share of words that draw.

    Example:
        >>> ids = RareDropout(rows=1000, rate=1.0)(np.array([[0, 2, 1000]]), training=True)
        >>> ops.convert_to_numpy(ids).tolist()
        [[0, 2, 1]]
    """

    def __init__(self, rows: int, rate: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.rows, self.rate = rows, rate
        self.seed = keras.random.SeedGenerator()

    def call(self, ids: Tensor, training: bool = False) -> Tensor:
        ids = ops.cast(ids, "int32")
        if not (training and self.rate):
            return ids
        one_a_word = (*ops.shape(ids)[:2], *[1] * (len(ids.shape) - 2))
        draw = keras.random.uniform(one_a_word, dtype="float32", seed=self.seed)
        cutoff = self.rows * ops.power(float(SHRINK), ops.minimum(draw / self.rate - 1, 0))
        return ops.where(ops.cast(ids, "float32") > cutoff, ops.minimum(ids, UNKNOWN), ids)
