from typing import Any

import keras
import numpy as np
from keras import ops
from numpy.typing import NDArray

from khasi_chunker.viterbi import viterbi
from parsing_core.layers.base import Shape, Tensor, config_with


@keras.saving.register_keras_serializable(package="khasi_chunker")
class CRF(keras.layers.Layer):
    """A linear-chain conditional random field over a tagger's scores.

    A sequence scores the sum of its tags' emissions and of the transitions between neighbours.
    The layer owns the transitions; emissions (sentences, words, tags) and their mask pass through.

        crf = CRF()
        model = keras.Model(ids, crf(keras.layers.Dense(tags)(states)))
        model.compile("adam", CRFLoss(crf))  # targets: tag ids, padded on the right with -1
        paths = crf.decode(model.predict(ids), lengths)
    """

    def __init__(self, return_transitions: bool = False, **kwargs: Any) -> None:
        # Sums over whole sentences are too large for half precision.
        super().__init__(**{**kwargs, "dtype": "float32"})
        self.return_transitions = return_transitions

    def build(self, emissions_shape: Shape) -> None:
        tags = emissions_shape[-1]
        self.transitions = self.add_weight((tags, tags), "zeros", name="transitions")  # from, to

    def call(self, emissions: Tensor) -> Tensor:
        return (emissions, self.transitions * 1) if self.return_transitions else emissions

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

    def decode(self, emissions: Tensor, lengths: NDArray | None = None) -> NDArray:
        """The best tag ids for each sentence, with -1 beyond its length."""
        scores, transitions = map(ops.convert_to_numpy, (emissions, self.transitions))
        lengths = np.full(len(scores), scores.shape[1]) if lengths is None else np.asarray(lengths)
        return viterbi(scores, transitions, lengths)

    def compute_mask(self, emissions: Tensor, mask: Tensor = None) -> Tensor:
        return (mask, None) if self.return_transitions else mask

    def get_config(self) -> dict[str, Any]:
        return config_with(self, "return_transitions")


@keras.saving.register_keras_serializable(package="khasi_chunker")
class CRFLoss(keras.losses.Loss):
    """Negative log-likelihood per word under a CRF layer.

    Keras cannot save the link to the layer, so compile a reloaded model again to train it further.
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
