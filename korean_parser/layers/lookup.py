from keras import ops

from parsing_core.layers.base import Tensor


def words_at(words: Tensor, positions: Tensor) -> Tensor:
    """words (B, N, E) at positions (B, T) -> (B, T, E). A negative position gives zeros.

    A product with one-hot rows, not a gather: it gives those zeros, its gradient is one more
    product where a gather's is a scatter, and it exports with every size left open.
    """
    everywhere = ops.arange(ops.shape(words)[1], dtype="int32")
    chosen = ops.equal(ops.expand_dims(ops.cast(positions, "int32"), -1), everywhere)  # (B, T, N)
    return ops.matmul(ops.cast(chosen, words.dtype), words)
