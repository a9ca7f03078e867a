from typing import Any

import keras

from parsing_core.layers.base import Shape, Tensor, passing_mask


@keras.saving.register_keras_serializable(package="parsing_core")
class BiLSTMEncoder(keras.layers.Layer):
    """Each word in its context: a forward and a backward LSTM, joined (Jeon et al., Eq. 3).

        e_i = LSTM_fore(w_i, e_i-1, c_i-1) ∘ LSTM_back(w_i, e_i+1, c_i+1)

    `depth` such layers lie on top of one another, with `dropout` before each and after the last.
    If `residual`, a layer whose input is as wide as its output adds the two. Words, (sentences,
    words, features), become (sentences, words, 2 * units). A mask of right padding passes through.
    """

    def __init__(
        self,
        units: int = 128,
        depth: int = 2,
        dropout: float = 0.33,
        residual: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.units, self.residual = units, residual
        self.supports_masking = True
        self.lstms = [
            passing_mask(
                keras.layers.Bidirectional(
                    keras.layers.LSTM(units, return_sequences=True, dtype=self.dtype_policy),
                    dtype=self.dtype_policy,
                )
            )
            for _ in range(depth)
        ]
        self.drop = keras.layers.Dropout(dropout, dtype=self.dtype_policy)

    def build(self, words_shape: Shape) -> None:
        for lstm in self.lstms:
            lstm.build(words_shape)
            words_shape = self.compute_output_shape(words_shape)

    def call(self, words: Tensor, mask: Tensor = None, training: bool = False) -> Tensor:
        for lstm in self.lstms:
            words = self.drop(words, training=training)
            context = lstm(words, mask=mask)
            add = self.residual and words.shape[-1] == context.shape[-1]
            words = words + context if add else context
        return self.drop(words, training=training)

    def compute_output_shape(self, words_shape: Shape) -> Shape:
        return (*words_shape[:-1], 2 * self.units)
