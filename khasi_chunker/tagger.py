"""What the two kinds of network have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from khasi_chunker.sentence import Sentence
from khasi_chunker.settings import Settings
from parsing_core.batching import Arrays
from parsing_core.runtime.network import Network
from parsing_core.vocabulary import Labels, Vocabulary

if TYPE_CHECKING:
    import keras

    from parsing_core.training import Losses

LayerMaker = Callable[..., Any] | None
Tags = list[list[str]]  # for each sentence, for each word


class Tagger(ABC):
    """Owns a network's vocabularies, inputs, targets, loss and decoding."""

    def __init__(self, settings: Settings, saved: dict[str, list[str]] | None = None) -> None:
        saved = saved or {}
        self.settings = settings
        self.affixes = Vocabulary(saved.get("affixes", ()))
        self.pos_inputs = Vocabulary(saved.get("pos_inputs", ()))
        self.pos = Labels(saved.get("pos", ()))
        self.labels = Labels(saved.get("labels", ()))
        self.pairs = Labels(saved.get("pairs", ()))  # the `POS.CHUNK` that training has seen

    def to_dict(self) -> dict[str, list[str]]:
        return {name: v.items for name, v in vars(self).items() if isinstance(v, Vocabulary)}

    @abstractmethod
    def learn(self, sentences: Sequence[Sentence]) -> None:
        """Add these sentences' strings to the vocabularies."""

    @abstractmethod
    def encode(self, sentences: Sequence[Sentence]) -> Arrays:
        """The network's inputs, with a row for each word."""

    @abstractmethod
    def targets(self, sentence: Sentence) -> Arrays: ...

    @abstractmethod
    def build(self, word_layer: LayerMaker, encoder: LayerMaker) -> keras.Model: ...

    @abstractmethod
    def losses(self, model: keras.Model) -> Losses: ...

    @abstractmethod
    def decode(self, network: Network, batch: Arrays) -> tuple[Tags | None, Tags]:
        """The POS tags, if they are predicted, and the chunk tags. Padding is tagged too."""
