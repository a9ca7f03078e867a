import keras
from keras import ops

from parsing_core.layers.base import Shape, Tensor


@keras.saving.register_keras_serializable(package="korean_parser")
class PrependRoot(keras.layers.Layer):
    """Put a learnt vector before the words, for the artificial root that starts the stack.

        e_1, ..., e_n -> e_0, e_1, ..., e_n, as Eq. 1 has them

    (sentences, words, features) becomes (sentences, 1 + words, features), and a mask grows too.
    """

    def build(self, words_shape: Shape) -> None:
        self.root = self.add_weight((words_shape[-1],), "random_normal", name="root")

    def call(self, words: Tensor) -> Tensor:
        roots = ops.zeros_like(words[:, :1]) + self.root  # one for each sentence
        return ops.concatenate([roots, words], axis=1)

    def compute_mask(self, words: Tensor, mask: Tensor = None) -> Tensor:
        return None if mask is None else ops.concatenate([mask[:, :1], mask], axis=1)
