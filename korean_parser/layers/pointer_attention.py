from typing import Any

import keras
from keras import ops

from parsing_core.layers.base import BLOCKED, Shape, Tensor


@keras.saving.register_keras_serializable(package="korean_parser")
class PointerAttention(keras.layers.Layer):
    """Eq. 6: multi-head attention from each decoder step over the words, used as a pointer.

        Attention(Q, K, V) = softmax(QKᵀ / √dK) V

    That gives a vector for each head, whereas a pointer must name one word. So the heads' vectors
    refine the query, which then scores the same keys once more.

    A query or key has `units` in all, so dK = units / heads. The layer takes the decoder's `steps`
    d and the encoder's `words` e, and gives logits, (sentences, steps, words). A word gets no
    weight if it is masked, or not `allowed`. `keys` is `layer.key(words)`, if that is at hand.

    Example:
        >>> steps, words = np.ones((1, 1, 6), "float32"), np.ones((1, 3, 8), "float32")
        >>> allowed = np.array([[[False, True, True]]])
        >>> logits = PointerAttention(units=8, heads=2)(steps, words, allowed)
        >>> ops.convert_to_numpy(ops.softmax(logits)).round(2).tolist()
        [[[0.0, 0.5, 0.5]]]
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
        self,
        steps: Tensor,
        words: Tensor,
        allowed: Tensor = None,
        words_mask: Tensor = None,
        keys: Tensor = None,
    ) -> Tensor:
        if words_mask is not None:
            real = words_mask[:, None, :]
            allowed = real if allowed is None else ops.logical_and(allowed, real)

        # Q comes from the decoder. K comes from the words and, as in the paper, is V as well.
        queries = self.query(steps)  # (B, T, units)
        if keys is None:
            keys = self.key(words)  # (B, N, units)

        # Each head works with its own slice of Q and K.
        attended = []
        head_queries = ops.split(queries, self.heads, axis=-1)  # each (B, T, dK)
        head_keys = ops.split(keys, self.heads, axis=-1)  # each (B, N, dK)
        for q, k in zip(head_queries, head_keys, strict=True):
            scores = _scaled_products(q, k, allowed)  # QKᵀ / √dK: (B, T, N)
            weights = ops.softmax(scores)  # (B, T, N)
            attended.append(ops.matmul(weights, k))  # times V: (B, T, dK)

        # Our step beyond Eq. 6, from the heads' vectors to one choice.
        refined = queries + self.join_heads(ops.concatenate(attended, axis=-1))  # (B, T, units)
        return _scaled_products(refined, keys, allowed)  # (B, T, N)

    def compute_mask(self, steps: Tensor, mask: Tensor = None) -> Tensor:
        return mask


def _scaled_products(queries: Tensor, keys: Tensor, allowed: Tensor) -> Tensor:
    scores = ops.matmul(queries, ops.swapaxes(keys, 1, 2)) * queries.shape[-1] ** -0.5
    return scores if allowed is None else ops.where(allowed, scores, BLOCKED)
