from typing import Any

import keras
from keras import ops

from parsing_core.layers.base import Shape, Tensor, passing_mask
from parsing_core.vocabulary import PADDING


@keras.saving.register_keras_serializable(package="khasi_chunker")
class BiGRUTagger(keras.layers.Layer):
    """Tham's network: an embedding, a GRU in each direction (Fig. 3) and a score for each label.

        u = σ(W_u [h_t-1, x_t])              the update gate (Eqs. 3 to 6)
        r = σ(W_r [h_t-1, x_t])              the reset gate
        ĥ = tanh(W_h [r * h_t-1, x_t])       the candidate
        h_t = (1 - u) * h_t-1 + u * ĥ

    Keras's GRU differs twice: its update gate is 1 - u, and it applies the reset gate after the
    matrix and not before, as cuDNN needs.

    It takes ids below `symbols`, (sentences, words), and gives logits, (sentences, words, labels).
    Without a `mask`, the id 0 is padding. x_t has `width`, and each direction's h_t has `units`.
    If it is not `bidirectional`, there is only the forward GRU of the paper's Table 1. Your own
    `embedding` or `encoder` takes the place of the embedding or of the GRUs.
    """

    def __init__(
        self,
        symbols: int,
        labels: int,
        units: int = 256,
        bidirectional: bool = True,
        width: int = 64,
        dropout: float = 0.0,
        embedding: keras.layers.Layer | None = None,
        encoder: keras.layers.Layer | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.symbols, self.labels, self.units = symbols, labels, units
        self.bidirectional, self.width, self.dropout = bidirectional, width, dropout
        policy = self.dtype_policy
        self.embedding = embedding or keras.layers.Embedding(symbols, width, dtype=policy)
        if encoder is None:
            gru = keras.layers.GRU(units, return_sequences=True, dtype=policy)
            encoder = keras.layers.Bidirectional(gru, dtype=policy) if bidirectional else gru
        self.encoder = passing_mask(encoder)
        self.drop = keras.layers.Dropout(dropout, dtype=policy)
        self.classify = keras.layers.Dense(labels, dtype=policy)

    def build(self, ids_shape: Shape) -> None:
        ids, mask = keras.KerasTensor(ids_shape, "int32"), keras.KerasTensor(ids_shape, "bool")
        self.classify(self.encoder(self.embedding(ids), mask=mask))

    def call(self, ids: Tensor, mask: Tensor = None, training: bool = False) -> Tensor:
        states = self.encoder(self.embedding(ids), mask=self.compute_mask(ids, mask))
        return self.classify(self.drop(states, training=training))

    def compute_mask(self, ids: Tensor, mask: Tensor = None) -> Tensor:
        return ops.not_equal(ids, PADDING) if mask is None else mask

    def compute_output_shape(self, ids_shape: Shape) -> Shape:
        return (*ids_shape, self.labels)

    def get_config(self) -> dict[str, Any]:
        plain = ("symbols", "labels", "units", "bidirectional", "width", "dropout")
        config = {**super().get_config(), **{name: getattr(self, name) for name in plain}}
        parts = {"embedding": self.embedding, "encoder": self.encoder}
        return {**config, **keras.saving.serialize_keras_object(parts)}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "BiGRUTagger":
        parts = {name: config[name] for name in ("embedding", "encoder")}
        return cls(**{**config, **keras.saving.deserialize_keras_object(parts)})
