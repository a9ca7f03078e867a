"""The loss of a choice that is made for each word."""

from collections.abc import Mapping

import keras
from keras import ops

from parsing_core.layers.base import Tensor
from parsing_core.vocabulary import IGNORED

Losses = Mapping[str, tuple[keras.losses.Loss, float]]  # each output's loss and its weight


@keras.saving.register_keras_serializable(package="parsing_core")
class WordLoss(keras.losses.Loss):
    """Cross-entropy of logits, averaged over the targets that are not padding (-1)."""

    def call(self, targets: Tensor, logits: Tensor) -> Tensor:
        counted = ops.cast(ops.not_equal(targets, IGNORED), logits.dtype)
        classes = ops.cast(ops.maximum(targets, 0), "int32")
        losses = ops.sparse_categorical_crossentropy(classes, logits, from_logits=True)
        return ops.sum(losses * counted) / ops.maximum(ops.sum(counted), 1.0)
