from collections.abc import Mapping, Sequence
from typing import Any

import keras
import numpy as np
from keras import ops

from korean_parser.layers.syllable_cnn import SyllableCNN
from parsing_core.layers.base import Shape, Tensor
from parsing_core.layers.rare_dropout import RareDropout
from parsing_core.vocabulary import PADDING

_MOSTLY_RARE = ("word", "first_two", "last_two")


@keras.saving.register_keras_serializable(package="korean_parser")
class WordRepresentation(keras.layers.Layer):
    """Eq. 7: a word's vector, from the word, a CNN over its syllables, and its two ends.

        w' = WI (W0·w ∘ CNN(Ws·s1, ..., Ws·sl) ∘ W1·s1 ∘ W2·s1,2 ∘ Wl-1·sl-1,l ∘ Wl·sl)

    Args:
        sizes: Each table's number of rows: `word` (W0), and any of `syllables` (Ws and the CNN),
            `first` (W1), `first_two` (W2), `last_two` (Wl-1) and `last` (Wl). Leave one out to
            switch it off. Another name, such as a POS tag's, adds a table.
        width: The length of a table's rows. A CNN gives twice as much.
        units: The length of w'.
        dropout: The share of whole parts that training drops, and again of their units.
        rare_dropout: The `rate` of `RareDropout`, for the tables of mostly rare strings.
        sequences: Other names in `sizes` that are read by a CNN of their own, as `syllables` is.
        vectors: The name and length of each ready vector to join to the parts.

    It takes an array for each name, and gives (sentences, words, units). Ids are (sentences,
    words), with a third axis for a CNN. Words whose `word` id is 0 are masked.

    Example:
        >>> layer = WordRepresentation({"word": 9, "syllables": 6, "last": 6}, units=8)
        >>> syllables = np.array([[[2, 3, 4], [5, 0, 0]]])
        >>> ids = {"word": np.array([[7, 8]]), "syllables": syllables, "last": np.array([[4, 5]])}
        >>> tuple(layer(ids).shape)
        (1, 2, 8)
    """

    def __init__(
        self,
        sizes: Mapping[str, int],
        width: int = 64,
        units: int = 256,
        dropout: float = 0.2,
        rare_dropout: float = 0.0,
        sequences: Sequence[str] = (),
        vectors: Mapping[str, int] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.sizes, self.width, self.units, self.dropout = dict(sizes), width, units, dropout
        self.vectors = dict(vectors or {})
        policy = self.dtype_policy

        def new_cnn(name: str) -> SyllableCNN:
            return SyllableCNN(sizes[name], width, 2 * width, dtype=policy)

        self.cnn = new_cnn("syllables") if "syllables" in sizes else None
        self.more_cnns = {name: new_cnn(name) for name in sorted(sequences)}
        self.tables = {
            name: keras.layers.Embedding(sizes[name], width, dtype=policy)
            for name in sorted(sizes)
            if name not in self._cnns()
        }
        self.forget_rare = {
            name: RareDropout(sizes[name], rare_dropout)
            for name in self.tables
            if name in _MOSTLY_RARE
        }
        self.drop_parts = keras.layers.Dropout(dropout, (None, None, 1), dtype=policy)
        self.drop_units = keras.layers.Dropout(dropout, dtype=policy)
        self.integrate = keras.layers.Dense(units, dtype=policy)  # WI

    def _cnns(self) -> dict[str, SyllableCNN]:
        return {"syllables": self.cnn, **self.more_cnns} if self.cnn else dict(self.more_cnns)

    def build(self, ids_shape: dict[str, Shape]) -> None:
        joined = len(self.tables) * self.width + sum(self.vectors.values())
        for cnn in self._cnns().values():
            cnn.build((None, None, None))
            joined += cnn.filters
        for table in self.tables.values():
            table.build((None, None))
        self.integrate.build((None, None, joined))

    def call(self, ids: dict[str, Tensor], training: bool = False) -> Tensor:
        ids = {**ids, **{n: f(ids[n], training=training) for n, f in self.forget_rare.items()}}
        parts = [cnn(ids[name]) for name, cnn in self._cnns().items()]  # each (B, N, 2 * width)
        parts += [table(ids[name]) for name, table in self.tables.items()]  # each (B, N, width)
        parts += [ops.cast(ids[name], self.compute_dtype) for name in sorted(self.vectors)]
        joined = ops.concatenate([self.drop_parts(p, training=training) for p in parts], axis=-1)
        return self.integrate(self.drop_units(joined, training=training))

    def initialize_by_frequency(self, ids: Mapping[str, np.ndarray]) -> None:
        """The paper's Bernoulli initialisation, from the ids of the training words.

        An entry of a string seen f times is ±0.2 with probability f / (f + 5), and otherwise 0.
        Rare strings, which training will hardly move, thus start with little noise.
        """
        random = np.random.default_rng(np.random.randint(2**31))  # follows set_random_seed
        of_cnns = {name: cnn.embedding for name, cnn in self._cnns().items()}
        for name, table in {**self.tables, **of_cnns}.items():
            counts = np.bincount(ids[name].ravel(), minlength=table.input_dim)[:, None]
            shape = (table.input_dim, self.width)
            kept = random.binomial(1, counts / (counts + 5), shape)
            table.set_weights([kept * random.choice([-0.2, 0.2], shape)])

    def compute_mask(self, ids: dict[str, Tensor], mask: Tensor = None) -> Tensor:
        return ops.not_equal(ids["word"], PADDING)
