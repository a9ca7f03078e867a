from typing import Any

import keras
from keras import ops

from parsing_core.layers.base import Shape, Tensor
from parsing_core.layers.rare_dropout import RareDropout
from parsing_core.vocabulary import PADDING


@keras.saving.register_keras_serializable(package="parsing_core")
class AffixEmbedding(keras.layers.Layer):
    """One vector a word, from the embeddings of its form, prefixes, suffixes and shape.

        vector = LayerNorm(W [table[f1], ..., table[fk]] + b)

    All features share one table of `rows` by `width`. Ids, (sentences, words, features), become
    (sentences, words, units). Training drops the share `dropout` of whole features, and again of
    their units, so that the model manages without any one. `rare_dropout` is `RareDropout`'s rate.
    With `mask_zero`, a word whose ids are all 0 is masked.
    """

    def __init__(
        self,
        rows: int,
        width: int = 48,
        units: int = 256,
        dropout: float = 0.2,
        rare_dropout: float = 0.0,
        mask_zero: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.rows, self.width, self.units, self.mask_zero = rows, width, units, mask_zero
        self.project = keras.layers.Dense(units, dtype=self.dtype_policy)
        self.normalize = keras.layers.LayerNormalization(dtype=self.dtype_policy)
        self.forget_rare = RareDropout(rows, rare_dropout)
        self.drop_features = keras.layers.Dropout(
            dropout, (None, None, None, 1), dtype=self.dtype_policy
        )
        self.drop_units = keras.layers.Dropout(dropout, dtype=self.dtype_policy)

    def build(self, ids_shape: Shape) -> None:
        self.features = int(ids_shape[-1] or 0)
        initializer = keras.initializers.RandomNormal(stddev=0.05)
        self.table = self.add_weight((self.rows, self.width), initializer, name="table")
        self.project.build((None, None, self.features * self.width))
        self.normalize.build((None, None, self.units))

    def call(self, ids: Tensor, training: bool = False) -> Tensor:
        ids = self.forget_rare(ids, training=training)
        vectors = ops.take(self.table, ids, axis=0)  # (B, N, features, width)
        vectors = self.drop_features(vectors, training=training)
        joined = ops.reshape(vectors, (*ops.shape(ids)[:2], self.features * self.width))
        return self.normalize(self.project(self.drop_units(joined, training=training)))

    def compute_mask(self, ids: Tensor, mask: Tensor = None) -> Tensor:
        return ops.any(ops.not_equal(ids, PADDING), axis=-1) if self.mask_zero else None

    def save_own_variables(self, store: Any) -> None:
        """In half precision if that loses nothing, as for the shipped models' rounded tables."""
        table = ops.convert_to_numpy(self.table)
        store["0"] = table.astype("float16") if (table.astype("float16") == table).all() else table
