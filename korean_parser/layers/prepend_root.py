import keras
from keras import ops

from parsing_core.layers.base import Shape, Tensor


@keras.saving.register_keras_serializable(package="korean_parser")
class PrependRoot(keras.layers.Layer):
    """Put a learnt vector e0 before the words, for the artificial root that starts the stack.

    (sentences, words, features) -> (sentences, 1 + words, features); the mask grows to match.
    """

    def build(self, words_shape: Shape) -> None:
        self.root = self.add_weight((words_shape[-1],), "random_normal", name="root")

    def call(self, words: Tensor) -> Tensor:
        return ops.concatenate([ops.zeros_like(words[:, :1]) + self.root, words], axis=1)

    def compute_mask(self, words: Tensor, mask: Tensor = None) -> Tensor:
        return None if mask is None else ops.concatenate([mask[:, :1], mask], axis=1)

    def compute_output_shape(self, words_shape: Shape) -> Shape:
        sentences, words, features = words_shape
        return sentences, words and words + 1, features
