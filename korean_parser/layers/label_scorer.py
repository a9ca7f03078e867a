from typing import Any

import keras
from keras import ops

from korean_parser.layers.lookup import words_at
from parsing_core.layers.base import Shape, Tensor, config_with


@keras.saving.register_keras_serializable(package="korean_parser")
class LabelScorer(keras.layers.Layer):
    """Score the labels of arcs, from the end that points and the word that it points at.

    sources (sentences, T, D), words (sentences, words, E), pointed (sentences, T),
    pointer logits (sentences, T, words) -> logits (sentences, T, labels)

    Where `pointed` is negative, or None, the pointer's likeliest word is taken.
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
        likeliest = ops.top_k(pointer, 1)[1][..., 0]  # Keras builds argmax from ops that ONNX lacks
        pointed = likeliest if pointed is None else ops.where(pointed < 0, likeliest, pointed)
        source, target = self.source(sources), self.target(words_at(words, pointed))
        pair = ops.concatenate([source, target, source * target], axis=-1)
        return self.classify(self.drop(pair, training=training))

    def compute_mask(self, sources: Tensor, mask: Tensor = None) -> Tensor:
        return mask

    def compute_output_shape(self, sources_shape: Shape) -> Shape:
        return (*sources_shape[:2], self.labels)

    def get_config(self) -> dict[str, Any]:
        return config_with(self, "labels", "units", "dropout")
