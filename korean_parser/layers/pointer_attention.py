from typing import Any

import keras
from keras import ops

from parsing_core.layers.base import BLOCKED, Shape, Tensor, config_with


@keras.saving.register_keras_serializable(package="korean_parser")
class PointerAttention(keras.layers.Layer):
    """Eq. 6: multi-head attention from each decoder step over the words, used as a pointer.

    steps (sentences, steps, D), words (sentences, words, E) -> logits (sentences, steps, words)

    softmax(QKᵀ / √dK) V gives a vector for each head, whereas a pointer must name one word. So
    the heads' vectors refine the query, which then scores the same keys once more.
    Words that are masked, or not `allowed` (booleans shaped like the output), get no weight.
    """

    def __init__(self, units: int = 256, heads: int = 4, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if units % heads:
            raise ValueError(f"units ({units}) must be a multiple of heads ({heads})")
        self.units, self.heads = units, heads
        self.query = keras.layers.Dense(units, "elu", dtype=self.dtype_policy)
        self.key = keras.layers.Dense(units, "elu", dtype=self.dtype_policy)
        self.join_heads = keras.layers.Dense(units, dtype=self.dtype_policy)

    def build(self, steps_shape: Shape, words_shape: Shape) -> None:
        self.query.build(steps_shape)
        self.key.build(words_shape)
        self.join_heads.build((None, None, self.units))

    def call(
        self, steps: Tensor, words: Tensor, allowed: Tensor = None, words_mask: Tensor = None
    ) -> Tensor:
        if words_mask is not None:
            real = words_mask[:, None, :]
            allowed = real if allowed is None else ops.logical_and(allowed, real)

        def block(scores: Tensor) -> Tensor:
            return scores if allowed is None else ops.where(allowed, scores, BLOCKED)

        def scaled_products(q: Tensor, k: Tensor) -> Tensor:
            return ops.matmul(q, ops.swapaxes(k, 1, 2)) * q.shape[-1] ** -0.5  # (B, T, N)

        queries, keys = self.query(steps), self.key(words)
        heads = zip(*(ops.split(x, self.heads, axis=-1) for x in (queries, keys)), strict=True)
        # As in the paper, K and V are the same vectors.
        attended = [ops.matmul(ops.softmax(block(scaled_products(q, k))), k) for q, k in heads]
        refined = queries + self.join_heads(ops.concatenate(attended, axis=-1))
        return block(scaled_products(refined, keys))

    def compute_mask(self, steps: Tensor, mask: Tensor = None) -> Tensor:
        return mask

    def compute_output_shape(self, steps_shape: Shape, words_shape: Shape) -> Shape:
        return (*steps_shape[:2], words_shape[1])

    def get_config(self) -> dict[str, Any]:
        return config_with(self, "units", "heads")
