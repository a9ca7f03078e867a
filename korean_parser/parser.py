"""A trained parser: sentences in, the same sentences out with heads, labels and tags."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np

from korean_parser.best.decoding import HeadSelection
from korean_parser.features import FEATURES, Features
from korean_parser.paper.decoding import StackPointer, Step
from korean_parser.scheme import Scheme
from korean_parser.sentence import Sentence
from korean_parser.settings import Settings
from korean_parser.text.sentence_ends import split_sentences
from parsing_core.batching import Arrays, WordRows, by_length, windows
from parsing_core.checks import analyse_texts, check_length
from parsing_core.errors import InputError
from parsing_core.files.text import PathLike
from parsing_core.runtime import saving
from parsing_core.runtime.network import Network
from parsing_core.schedule import Schedule
from parsing_core.vocabulary import Vocabulary

if TYPE_CHECKING:
    import keras

PACKAGE = "korean_parser"
WINDOW_WORDS = 30_000  # sorted by length together; this bounds the memory used
BATCH_WORDS = 1200
Decoder = HeadSelection | StackPointer
DECODERS: dict[str, type[Decoder]] = {
    "head-selection": HeadSelection,
    "stack-pointer": StackPointer,
}


class Parser:
    """Get one from `load` or `train`. It can be shared by threads, and pickled for workers."""

    def __init__(self, features: Features, decoder: Decoder, network: Network) -> None:
        self.features, self.decoder, self.network = features, decoder, network
        self.settings, self.scheme = decoder.settings, decoder.scheme
        self.history: list[dict[str, float]] = []  # each epoch's logs, after `train`

    @property
    def model(self) -> keras.Model:
        return self.network.model

    def parse(self, text: str) -> list[Sentence]:
        """Split running text into sentences and words, and parse them."""
        return next(self.parse_many([text]))

    def parse_many(self, texts: Iterable[str | None]) -> Iterator[list[Sentence]]:
        """One list for each text, in order, lazily. Blank, None and NaN give an empty list."""
        return analyse_texts(texts, self.split, self.parse_sentences, WINDOW_WORDS)

    def parse_tokens(self, tokens: Sequence[str]) -> Sentence:
        """Parse one sentence that is already split into words."""
        return next(self.parse_sentences([Sentence.from_tokens(tokens)]))

    def split(self, text: str) -> Iterator[Sentence]:
        """Unparsed sentences, with tokens as this model's treebank has them."""
        return split_sentences([text], self.scheme.tokenizer)

    def parse_sentences(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """Replace heads and labels in place, and fill the POS fields that are `_`."""
        for window in windows(map(check_length, sentences), len, WINDOW_WORDS):
            lengths = [len(sentence.words) for sentence in window]
            rows = WordRows(self.features.encode(window), lengths)
            for batch in by_length(lengths, BATCH_WORDS, self.network.takes_padding):
                parses = self.decoder.decode(self.network, rows.batch(batch))
                self._fill([window[index] for index in batch], parses)
            yield from window

    def trace(self, sentence: str | Sentence) -> list[Step]:
        """The stack, pointer distribution and action at each step of a `paper` model."""
        if not isinstance(self.decoder, StackPointer):
            raise InputError("only a stack-pointer model has steps; train one with preset 'paper'")
        sentences = list(self.split(sentence)) if isinstance(sentence, str) else [sentence]
        if len(sentences) != 1:
            raise InputError(f"the text has {len(sentences)} sentences; trace one at a time")
        rows = WordRows(self.features.encode(sentences), [len(check_length(sentences[0]))])
        return self.decoder.trace(self.network, rows.batch([0]))

    def save(self, folder: PathLike) -> None:
        description = {
            "settings": asdict(self.settings),
            "scheme": self.scheme.to_dict(),
            "vocabularies": {name: v.items for name, v in self.features.vocabularies.items()},
        }
        saving.save(folder, description, self.network, export=self.decoder.exportable)

    def _fill(self, sentences: list[Sentence], parses: Arrays) -> None:
        heads = parses["heads"]
        columns = (
            np.where(heads == np.arange(heads.shape[1]), 0, heads + 1).tolist(),
            self.scheme.labels.names(parses["labels"]),
            parses["confidence"].astype(float).round(3).tolist(),
            *(
                tags.names(parses[name]) if name in parses else np.full(heads.shape, "_").tolist()
                for name, tags in self.scheme.tags.items()
            ),
        )
        for sentence, *rows in zip(sentences, *columns, strict=True):
            for word, head, label, confidence, upos, xpos in zip(
                sentence.words, *rows, strict=False
            ):
                word.head, word.label, word.confidence = head, label, confidence
                if word.upos == "_":
                    word.upos = upos
                if word.xpos == "_":
                    word.xpos = xpos


def load(model: PathLike = "ud", threads: int = 1) -> Parser:
    """Open a shipped model (`ud`, `sejong` or `paper-demo`), or a folder that `train` wrote."""
    description, network = saving.load(model, PACKAGE, threads)
    saved: dict[str, Any] = description["settings"]
    settings = Settings(
        **{**saved, "parts": tuple(saved["parts"]), "schedule": Schedule(**saved["schedule"])}
    )
    vocabularies = {name: Vocabulary(items) for name, items in description["vocabularies"].items()}
    features = FEATURES[settings.features](settings, vocabularies)
    decoder = DECODERS[settings.decoder](settings, Scheme.from_dict(description["scheme"]))
    return Parser(features, decoder, network)
