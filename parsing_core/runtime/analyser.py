"""What a parser and a chunker share: batches, a network, and the method of their preset."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import asdict
from itertools import chain
from typing import Any, NamedTuple

from parsing_core import InputError, PathLike, batching
from parsing_core.batching import Arrays, Example, WordRows, by_length, collate
from parsing_core.checks import MAX_SENTENCE_WORDS, checked_texts
from parsing_core.pretrained import Pretrained
from parsing_core.runtime import saving
from parsing_core.runtime.network import Model, Network, whole
from parsing_core.vocabulary import Vocabulary

Losses = Mapping[str, tuple[Any, float]]  # each output's loss and its weight
LayerMaker = Callable[..., Any] | None  # makes a user's own layer, if there is one


class OwnLayers(NamedTuple):
    word_layer: LayerMaker = None
    encoder: LayerMaker = None
    attention: LayerMaker = None


class Method[AnySentence: Sized](ABC):
    """What sets `paper` and `best` apart: the network, and what it is trained to give.

    Each is in its preset's decoding.py, which imports Keras only to build or to train.
    """

    @abstractmethod
    def build(self, training_inputs: Arrays, own: OwnLayers) -> Model: ...

    @abstractmethod
    def losses(self, model: Model) -> Losses: ...

    @abstractmethod
    def targets(self, sentences: Sequence[AnySentence]) -> Arrays:
        """The gold analysis as ids, with a row for each word."""

    @abstractmethod
    def decode(self, network: Network, batch: Arrays) -> Mapping[str, Any]:
        """Run the network, and give what its scores choose for each word."""

    def force(self, inputs: Arrays, targets: Arrays) -> Example:
        """A batch as the network trains on it. Teacher forcing shows it part of the answer."""
        return inputs, targets

    def parts(self, model: Model) -> dict[str, Model]:
        """The models that decoding runs. They share `model`'s weights."""
        return whole(model)

    def example(self, sentence: AnySentence, features: Arrays) -> Example:
        """What the network trains on for one sentence, whose ids are `features`."""
        inputs, targets = self.force(collate([features]), collate([self.targets([sentence])]))
        return (
            {name: array[0] for name, array in inputs.items()},
            {name: array[0] for name, array in targets.items()},
        )


class Analyser[AnySentence: Sized](ABC):
    """A `Parser` or a `Chunker`."""

    package: str  # the one that opens its saved folder
    window_words: int  # sorted by length together; this bounds the memory used
    batch_words: int
    threads = 1  # windows that are analysed side by side
    network: Network  # set by `load` or `train`

    def __init__(self, settings: Any, saved: saving.Description) -> None:
        """`saved` is the `description` of a trained one, and empty for a new one."""
        self.settings = settings
        self.pretrained = Pretrained(**saved["pretrained"]) if saved.get("pretrained") else None
        self.history: list[dict[str, float]] = []  # each epoch's logs, after `train`

    @property
    def model(self) -> Model:
        """Once its weights are changed, they are what runs and what is saved."""
        return self.network.model

    @property
    @abstractmethod
    def vocabularies(self) -> dict[str, Vocabulary]:
        """Every table of strings, both the inputs' and the outputs'."""

    @abstractmethod
    def learn(self, sentences: Sequence[AnySentence]) -> None:
        """Add the training sentences' strings to the vocabularies."""

    @abstractmethod
    def encode(self, sentences: Sequence[AnySentence]) -> Arrays:
        """The network's inputs, with a row for each word."""

    @abstractmethod
    def annotate(self, batch: Arrays, sentences: Sequence[AnySentence]) -> None:
        """Decode a batch of inputs, and write the result into its sentences."""

    @abstractmethod
    def split_texts(self, texts: Iterable[str]) -> Iterator[list[AnySentence]]:
        """The sentences of each running text, not yet analysed."""

    def inputs(self, sentences: Sequence[Any]) -> Arrays:
        """What `encode` gives, and any pretrained vectors."""
        arrays = self.encode(sentences)
        if self.pretrained:
            forms = [tuple(word.form for word in sentence) for sentence in sentences]
            arrays["pretrained"] = self.pretrained.vectors(forms)
        return arrays

    def description(self) -> saving.Description:
        """All that is saved beside the network, as plain values."""
        pretrained = self.pretrained and asdict(self.pretrained)
        return {"settings": asdict(self.settings), "pretrained": pretrained}

    def split(self, text: str) -> Iterator[AnySentence]:
        return iter(next(self.split_texts([text])))

    def save(self, folder: PathLike) -> None:
        saving.save(folder, self.description(), self.network)

    def analyse(self, sentences: Iterable[AnySentence]) -> Iterator[AnySentence]:
        """The same sentences, lazily and in order, with the analysis written into them."""
        given = batching.windows(map(check_length, sentences), len, self.window_words)
        # A network runs without Python's lock, so other threads read, encode and write meanwhile.
        return chain.from_iterable(batching.in_threads(self._analyse_window, given, self.threads))

    def _analyse_window(self, sentences: list[AnySentence]) -> list[AnySentence]:
        for batch, members in self.batches(sentences):
            self.annotate(batch, members)
        return sentences

    def analyse_texts(self, texts: Iterable[object]) -> Iterator[list[AnySentence]]:
        """Analyse many texts in shared batches, and give each text its own sentences back."""
        return batching.in_groups(self.analyse, self.split_texts(checked_texts(texts)))

    def batches(
        self, sentences: Sequence[AnySentence]
    ) -> Iterator[tuple[Arrays, list[AnySentence]]]:
        """Inputs for the network, each with the sentences that it holds."""
        lengths = [len(sentence) for sentence in sentences]
        rows = WordRows(self.inputs(sentences), lengths)
        for indices in by_length(lengths, self.batch_words, self.network.takes_padding):
            yield rows.batch(indices), [sentences[index] for index in indices]


def check_length[AnySentence: Sized](sentence: AnySentence) -> AnySentence:
    if not 0 < len(sentence) <= MAX_SENTENCE_WORDS:
        source = getattr(sentence, "source", "")
        where = f"{source}: " if source else ""
        raise InputError(
            f"{where}a sentence has {len(sentence):,} words, and must have 1 to "
            f"{MAX_SENTENCE_WORDS:,}; mark where sentences end, or read it with --input text"
        )
    return sentence
