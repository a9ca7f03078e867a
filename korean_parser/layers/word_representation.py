from collections.abc import Mapping
from typing import Any

import keras
import numpy as np
from keras import ops
from numpy.typing import NDArray

from korean_parser.layers.syllable_cnn import SyllableCNN
from parsing_core.layers.base import Shape, Tensor, config_with
from parsing_core.layers.rare_dropout import RareDropout
from parsing_core.vocabulary import PADDING

_MOSTLY_RARE = ("word", "first_two", "last_two")


@keras.saving.register_keras_serializable(package="korean_parser")
class WordRepresentation(keras.layers.Layer):
    """Eq. 7: a word's vector, from the word, a CNN over its syllables, and its two ends.

        w' = WI (W0·w ∘ CNN(Ws·s1, ..., Ws·sl) ∘ W1·s1 ∘ W2·s1,2 ∘ Wl-1·sl-1,l ∘ Wl·sl)

    A dictionary of ids -> (sentences, words, units); words whose `word` id is 0 are masked.

    `sizes` gives each table's number of rows: `word` (W0), `syllables` (Ws) and any of `first`
    (W1), `first_two` (W2), `last_two` (Wl-1) and `last` (Wl). Leave one out to switch it off.
    Another name, such as a POS tag's, adds a table. Ids are (sentences, words), except that
    `syllables` has a third axis.
    """

    def __init__(
        self,
        sizes: Mapping[str, int],
        width: int = 64,
        units: int = 256,
        dropout: float = 0.2,
        rare_dropout: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.sizes, self.width, self.units, self.dropout = dict(sizes), width, units, dropout
        self.rare_dropout = rare_dropout
        policy = self.dtype_policy
        self.cnn = SyllableCNN(sizes["syllables"], width, 2 * width, dtype=policy)
        self.tables = {
            name: keras.layers.Embedding(sizes[name], width, dtype=policy)
            for name in sorted(sizes)
            if name != "syllables"
        }
        self.forget_rare = {
            name: RareDropout(sizes[name], rare_dropout)
            for name in self.tables
            if name in _MOSTLY_RARE
        }
        self.drop_parts = keras.layers.Dropout(dropout, (None, None, 1), dtype=policy)
        self.drop_units = keras.layers.Dropout(dropout, dtype=policy)
        self.integrate = keras.layers.Dense(units, dtype=policy)  # WI

    def build(self, ids_shape: dict[str, Shape]) -> None:
        self.cnn.build((None, None, None))
        for table in self.tables.values():
            table.build((None, None))
        self.integrate.build((None, None, self.cnn.filters + len(self.tables) * self.width))

    def call(self, ids: dict[str, Tensor], training: bool = False) -> Tensor:
        ids = {**ids, **{n: f(ids[n], training=training) for n, f in self.forget_rare.items()}}
        parts = [self.cnn(ids["syllables"]), *(t(ids[name]) for name, t in self.tables.items())]
        kept = [self.drop_parts(part, training=training) for part in parts]
        return self.integrate(self.drop_units(ops.concatenate(kept, axis=-1), training=training))

    def initialize_by_frequency(self, ids: Mapping[str, NDArray]) -> None:
        """The paper's Bernoulli initialisation, from the ids of the training words.

        An entry of a string seen f times is ±0.2 with probability f / (f + 5), and otherwise 0.
        Rare strings, which training will hardly move, thus start with little noise.
        """
        random = np.random.default_rng(np.random.randint(2**31))  # follows set_random_seed
        for name, table in {**self.tables, "syllables": self.cnn.embedding}.items():
            counts = np.bincount(ids[name].ravel(), minlength=table.input_dim)[:, None]
            shape = (table.input_dim, self.width)
            kept = random.binomial(1, counts / (counts + 5), shape)
            table.set_weights([kept * random.choice([-0.2, 0.2], shape)])

    def compute_mask(self, ids: dict[str, Tensor], mask: Tensor = None) -> Tensor:
        return ops.not_equal(ids["word"], PADDING)

    def compute_output_shape(self, ids_shape: dict[str, Shape]) -> Shape:
        return (*ids_shape["word"], self.units)

    def get_config(self) -> dict[str, Any]:
        return config_with(self, "sizes", "width", "units", "dropout", "rare_dropout")
