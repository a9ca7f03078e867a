from typing import Any

import keras
import numpy as np
from keras import ops

from khasi_chunker.bio import viterbi
from parsing_core.layers.base import Shape, Tensor


@keras.saving.register_keras_serializable(package="khasi_chunker")
class CRF(keras.layers.Layer):
    """A linear-chain conditional random field over a tagger's scores.

        P(tags) ∝ exp(Σ emissions[t, tag_t] + Σ transitions[tag_t-1, tag_t])

    The layer owns the transitions. `CRFLoss` trains them, and `decode` finds the best tags. It
    hands on the emissions, (sentences, words, tags), as they are. With `return_transitions`, the
    transitions are a second output, so that an export carries them.

    Example:
        >>> crf, emissions = CRF(), np.array([[[0, 2], [1, 0]]], "float32")
        >>> _ = crf(emissions)
        >>> crf.decode(emissions).tolist()
        [[1, 0]]
        >>> crf.set_weights([np.array([[0, 0], [-9, 0]])])  # now tag 0 can hardly follow tag 1
        >>> crf.decode(emissions).tolist()
        [[1, 1]]
    """

    def __init__(self, return_transitions: bool = False, **kwargs: Any) -> None:
        # Sums over whole sentences are too large for half precision.
        super().__init__(**{**kwargs, "dtype": "float32"})
        self.return_transitions = return_transitions
        # TensorFlow's XLA, the default on a GPU, has no gradient for a loop of open length.
        self.supports_jit = keras.backend.backend() != "tensorflow"

    def build(self, emissions_shape: Shape) -> None:
        tags = emissions_shape[-1]
        self.transitions = self.add_weight((tags, tags), "zeros", name="transitions")  # from, to

    def call(self, emissions: Tensor) -> Tensor:
        if not self.return_transitions:
            return emissions
        return emissions, ops.convert_to_tensor(self.transitions)  # an output cannot be a variable

    def log_likelihood(self, tags: Tensor, emissions: Tensor) -> Tensor:
        """log P(tags) for each sentence; 0 for one that is all padding."""
        chosen = ops.one_hot(ops.cast(tags, "int32"), emissions.shape[-1])  # zeros for padding
        moves = ops.matmul(chosen[:, :-1], self.transitions) * chosen[:, 1:]
        score = ops.sum(chosen * emissions, axis=(1, 2)) + ops.sum(moves, axis=(1, 2))
        real = ops.sum(chosen, axis=-1)
        return score - self._log_partition(emissions, real > 0) * real[:, 0]

    def _log_partition(self, emissions: Tensor, real: Tensor) -> Tensor:
        """The forward algorithm: log of the summed exp(score) of all tag sequences."""
        emissions, real = ops.swapaxes(emissions, 0, 1), ops.swapaxes(real, 0, 1)  # words first
        odds = ops.exp(self.transitions)

        def step(word: Tensor, alpha: Tensor) -> Tensor:
            peak = ops.stop_gradient(ops.max(alpha, axis=-1, keepdims=True))
            arrived = ops.log(ops.matmul(ops.exp(alpha - peak), odds)) + peak
            return ops.where(real[word][:, None], arrived + emissions[word], alpha)

        alpha = ops.fori_loop(1, ops.shape(emissions)[0], step, emissions[0])
        return ops.logsumexp(alpha, axis=-1)

    def decode(self, emissions: Tensor, lengths: np.ndarray | None = None) -> np.ndarray:
        """The best tag ids for each sentence, with -1 beyond its length."""
        scores, transitions = map(ops.convert_to_numpy, (emissions, self.transitions))
        lengths = np.full(len(scores), scores.shape[1]) if lengths is None else np.asarray(lengths)
        return viterbi(scores, transitions, lengths)

    def compute_mask(self, emissions: Tensor, mask: Tensor = None) -> Tensor:
        return (mask, None) if self.return_transitions else mask


@keras.saving.register_keras_serializable(package="khasi_chunker")
class CRFLoss(keras.losses.Loss):
    """Negative log-likelihood per word under a CRF layer.

        loss = -Σ log P(tags) / words

    Tags are ids, (sentences, words), padded on the right with -1. Keras cannot save the link to
    `crf`, so compile a reloaded model again to train it.

    Example:
        >>> ids, crf = keras.Input((None,), dtype="int32"), CRF()
        >>> model = keras.Model(ids, crf(keras.layers.Embedding(5, 2, "zeros")(ids)))
        >>> model.compile("adam", CRFLoss(crf))
        >>> loss = model.train_on_batch(np.array([[2, 3, 0]]), np.array([[0, 1, -1]]))
        >>> round(float(loss), 3)  # log 2, as the two tags start out equally likely
        0.693
    """

    def __init__(self, crf: CRF | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        # Not the layer itself, whose weights Keras would then look for here as well.
        self.log_likelihood = crf.log_likelihood if crf else None

    def call(self, tags: Tensor, emissions: Tensor) -> Tensor:
        if self.log_likelihood is None:
            raise ValueError("this loss has no CRF; compile with CRFLoss(model.get_layer(NAME))")
        words = ops.sum(ops.cast(ops.greater_equal(tags, 0), "float32"))
        return -ops.sum(self.log_likelihood(tags, emissions)) / ops.maximum(words, 1.0)
