from typing import Any

import keras
from keras import ops

from parsing_core.layers.base import BLOCKED, Shape, Tensor

MAX_DISTANCE = 10  # longer arcs are told apart only by direction
DISTANCES = 2 * MAX_DISTANCE + 1


@keras.saving.register_keras_serializable(package="korean_parser")
class ArcScorer(keras.layers.Layer):
    """Score every word as the head of every word. The root is the word that picks itself.

        score(i, j) = (U child_i + u) · head_j / √units + distance(child_i)[j - i]

    The first term is the biaffine product of Dozat and Manning, over two views of the words.
    The second is the word's own preference for a head at that distance.

    Each view has `units`. The layer takes `words`, (sentences, words, features), and gives logits,
    (sentences, word, candidate head). Masked words are never heads.
    """

    def __init__(self, units: int = 128, dropout: float = 0.33, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units, self.dropout = units, dropout
        self.supports_masking = True
        policy = self.dtype_policy
        self.as_child = keras.layers.Dense(units, "leaky_relu", dtype=policy)
        self.as_head = keras.layers.Dense(units, "leaky_relu", dtype=policy)
        self.bilinear = keras.layers.Dense(units, kernel_initializer="zeros", dtype=policy)
        self.distance = keras.layers.Dense(DISTANCES, kernel_initializer="zeros", dtype=policy)
        self.drop = keras.layers.Dropout(dropout, dtype=policy)

    def build(self, words_shape: Shape) -> None:
        self.as_child.build(words_shape)
        self.as_head.build(words_shape)
        self.bilinear.build((None, None, self.units))
        self.distance.build((None, None, self.units))

    def call(self, words: Tensor, mask: Tensor = None, training: bool = False) -> Tensor:
        child = self.drop(self.as_child(words), training=training)
        head = self.drop(self.as_head(words), training=training)
        scores = ops.matmul(self.bilinear(child), ops.swapaxes(head, 1, 2)) * self.units**-0.5

        sentences, length = ops.shape(words)[:2]
        position = ops.arange(length, dtype="int32")
        offset = ops.clip(position[None, :] - position[:, None], -MAX_DISTANCE, MAX_DISTANCE)
        preferences = ops.reshape(self.distance(child), (sentences, length * DISTANCES))
        entry = position[:, None] * DISTANCES + offset + MAX_DISTANCE  # (N, N)
        scores += ops.take(preferences, entry, axis=1)
        return scores if mask is None else ops.where(mask[:, None, :], scores, BLOCKED)
