from typing import Any

import keras

from parsing_core.layers.base import Shape, Tensor, words_at


@keras.saving.register_keras_serializable(package="korean_parser")
class StackDecoder(keras.layers.Layer):
    """Eq. 4: the decoder's state at each step, from the words around the top of the stack.

        d_i = LSTM(e_top + e_grandparent + e_sibling, d_i-1, c_i-1)

    `words` are the encoder's e. `context` has the three positions at each step, (sentences, steps,
    3), with -1 for a missing one. The layer gives every d_i, (sentences, steps, units), and then
    the last d_i and c_i, from which a later call goes on if it gets them as `state`.

    Example:
        >>> words = np.ones((1, 3, 8), "float32")
        >>> context = np.array([[[0, -1, -1], [2, 0, -1]]])  # the root is on top, and then word 2
        >>> steps, output, cell = StackDecoder(units=5)(words, context)
        >>> tuple(steps.shape), tuple(cell.shape)
        ((1, 2, 5), (1, 5))
    """

    def __init__(self, units: int = 256, dropout: float = 0.33, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units, self.dropout = units, dropout
        self.lstm = keras.layers.LSTM(
            units, return_sequences=True, return_state=True, dtype=self.dtype_policy
        )
        self.drop = keras.layers.Dropout(dropout, dtype=self.dtype_policy)

    def build(self, words_shape: Shape) -> None:
        self.lstm.build((None, None, words_shape[-1]))

    def call(
        self, words: Tensor, context: Tensor, state: Tensor = None, training: bool = False
    ) -> tuple[Tensor, Tensor, Tensor]:
        top, grandparent, sibling = (words_at(words, context[..., i]) for i in range(3))
        steps, output, cell = self.lstm(top + grandparent + sibling, initial_state=state)
        return self.drop(steps, training=training), output, cell

    def compute_mask(self, words: Tensor, mask: Tensor = None) -> None:
        return None  # a mask of words does not fit steps

    def compute_output_shape(self, words_shape: Shape, context_shape: Shape) -> tuple[Shape, ...]:
        state = (context_shape[0], self.units)
        return (*context_shape[:2], self.units), state, state
