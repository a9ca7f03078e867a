"""What a parser and a chunker share: a method, its network, and the batching between them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence, Sized
from itertools import chain, islice
from typing import TYPE_CHECKING, Generic, TypeVar

from parsing_core.batching import Arrays, WordRows, by_length, windows
from parsing_core.checks import check_length, checked_texts
from parsing_core.files.text import PathLike
from parsing_core.runtime import saving
from parsing_core.runtime.method import Method
from parsing_core.runtime.network import Network

if TYPE_CHECKING:
    import keras

S = TypeVar("S", bound=Sized)  # either package's Sentence


class Analyser(ABC, Generic[S]):
    """Get one from `load` or `train`. It can be shared by threads, and pickled for workers."""

    window_words: int  # sorted by length together; this bounds the memory used
    batch_words: int
    network: Network  # set by `load` or `train`

    def __init__(self, method: Method[S]) -> None:
        self.method = method
        self.history: list[dict[str, float]] = []  # each epoch's logs, after `train`

    @property
    def model(self) -> keras.Model:
        return self.network.model

    @abstractmethod
    def split(self, text: str) -> Iterator[S]:
        """The sentences of running text, not yet analysed."""

    def split_texts(self, texts: Iterable[str]) -> Iterator[list[S]]:
        return (list(self.split(text)) for text in texts)

    @abstractmethod
    def description(self) -> saving.Description:
        """All that is saved beside the network, as plain values."""

    def calibrate(self, dev: Sequence[S]) -> None:  # noqa: B027
        """Called after training, with sentences that the network has not learnt."""

    def save(self, folder: PathLike) -> None:
        saving.save(folder, self.description(), self.network)

    def analyse(self, sentences: Iterable[S]) -> Iterator[S]:
        """The same sentences, lazily and in order, with the analysis written into them."""
        for window in windows(map(check_length, sentences), len, self.window_words):
            for batch, members in self.batches(window):
                self.method.annotate(self.network, batch, members)
            yield from window

    def analyse_texts(self, texts: Iterable[object]) -> Iterator[list[S]]:
        """Analyse many texts in shared batches, and give each text its own sentences back."""
        split_texts = self.split_texts(checked_texts(texts))
        for window in windows(split_texts, lambda text: sum(map(len, text)), self.window_words):
            results = self.analyse(chain.from_iterable(window))
            for sentences in window:
                yield list(islice(results, len(sentences)))

    def batches(self, sentences: Sequence[S]) -> Iterator[tuple[Arrays, list[S]]]:
        """Inputs for the network, each with the sentences that it holds."""
        lengths = [len(sentence) for sentence in sentences]
        rows = WordRows(self.method.encode(sentences), lengths)
        for indices in by_length(lengths, self.batch_words, self.network.takes_padding):
            yield rows.batch(indices), [sentences[index] for index in indices]
