"""What the two taggers share: their vocabularies, and filling in sentences."""

from abc import abstractmethod
from collections.abc import Sequence

from khasi_chunker.sentence import Sentence
from khasi_chunker.settings import Settings
from parsing_core.batching import Arrays
from parsing_core.runtime.method import Method
from parsing_core.runtime.network import Network
from parsing_core.vocabulary import Labels, Vocabulary


class Tagger(Method[Sentence]):
    """`saved` is what `to_dict` gave for a trained tagger. Without it, this one is new."""

    def __init__(self, settings: Settings, saved: dict[str, list[str]] | None = None) -> None:
        self.settings = settings
        saved = saved or {}
        self.affixes = Vocabulary(saved.get("affixes", ()))
        self.pos_inputs = Vocabulary(saved.get("pos_inputs", ()))
        self.pos = Labels(saved.get("pos", ()))
        self.labels = Labels(saved.get("labels", ()))
        self.pairs = Labels(saved.get("pairs", ()))  # the `POS.CHUNK` that training has seen

    def to_dict(self) -> dict[str, list[str]]:
        return {name: vocabulary.items for name, vocabulary in self.vocabularies.items()}

    @property
    def vocabularies(self) -> dict[str, Vocabulary]:
        return {name: v for name, v in vars(self).items() if isinstance(v, Vocabulary)}

    @abstractmethod
    def decode(self, network: Network, batch: Arrays) -> dict[str, list]:
        """For each word, padding too: its `tags`, their `confidence`, and `pos` if predicted."""

    def annotate(self, network: Network, batch: Arrays, sentences: Sequence[Sentence]) -> None:
        decoded = self.decode(network, batch)
        for row, sentence in enumerate(sentences):
            length = len(sentence)
            sentence.tags = decoded["tags"][row][:length]
            sentence.confidence = decoded["confidence"][row][:length]
            if "pos" in decoded and not sentence.pos:
                sentence.pos = decoded["pos"][row][:length]
