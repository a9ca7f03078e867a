from typing import Any

import keras
from keras import ops

from parsing_core.layers.base import Shape, Tensor, words_at


@keras.saving.register_keras_serializable(package="korean_parser")
class LabelScorer(keras.layers.Layer):
    """Score the labels of arcs, from the end that points and the word that it points at.

        scores = W [s, t, s * t] + b, where s and t are views of the source and of its target

    Each view has `units`, and training drops half the share `dropout`. `sources` are the decoder's
    states or the words themselves, (sentences, arcs, features), and the result is (sentences, arcs,
    labels). `pointed` has each source's target among `words`. Where it is negative or None, the
    best of the logits `pointer` is taken. If both are None, source i has target i.
    """

    def __init__(self, labels: int, units: int = 64, dropout: float = 0.33, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.labels, self.units, self.dropout = labels, units, dropout
        self.source = keras.layers.Dense(units, "leaky_relu", dtype=self.dtype_policy)
        self.target = keras.layers.Dense(units, "leaky_relu", dtype=self.dtype_policy)
        self.classify = keras.layers.Dense(labels, dtype=self.dtype_policy)
        self.drop = keras.layers.Dropout(dropout / 2, dtype=self.dtype_policy)

    def build(self, sources_shape: Shape, words_shape: Shape) -> None:
        self.source.build(sources_shape)
        self.target.build(words_shape)
        self.classify.build((None, None, 3 * self.units))

    def call(
        self,
        sources: Tensor,
        words: Tensor,
        pointed: Tensor,
        pointer: Tensor,
        training: bool = False,
    ) -> Tensor:
        if pointer is not None:
            likeliest = ops.top_k(pointer, 1)[1][..., 0]  # Keras's argmax needs ops that ONNX lacks
            pointed = likeliest if pointed is None else ops.where(pointed < 0, likeliest, pointed)
        targets = words if pointed is None else words_at(words, pointed)
        source, target = self.source(sources), self.target(targets)
        pair = ops.concatenate([source, target, source * target], axis=-1)
        return self.classify(self.drop(pair, training=training))

    def compute_mask(self, sources: Tensor, mask: Tensor = None) -> Tensor:
        return mask
