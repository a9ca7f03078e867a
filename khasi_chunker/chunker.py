"""A trained chunker: sentences in, the same sentences out with POS tags and chunks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from khasi_chunker.best.decoding import JointTagger
from khasi_chunker.paper.decoding import TransformedTagger
from khasi_chunker.paper.hmm import HmmTagger
from khasi_chunker.sentence import Sentence
from khasi_chunker.settings import Settings
from khasi_chunker.tagger import Tagger
from khasi_chunker.text.sentence_ends import split_sentences
from parsing_core.batching import WordRows, by_length, windows
from parsing_core.checks import analyse_texts, check_length, checked_tokens
from parsing_core.errors import InputError
from parsing_core.files.text import PathLike
from parsing_core.runtime import saving
from parsing_core.runtime.network import Network
from parsing_core.schedule import Schedule

if TYPE_CHECKING:
    import keras

PACKAGE = "khasi_chunker"
WINDOW_WORDS = 60_000  # sorted by length together; this bounds the memory used
BATCH_WORDS = 2000
TAGGERS: dict[str, type[Tagger]] = {"joint": JointTagger, "transformed": TransformedTagger}


class Chunker:
    """Get one from `load` or `train`. It can be shared by threads, and pickled for workers.

    A network that reads POS tags comes with `pos_tagger`, for input that has none.
    """

    def __init__(self, tagger: Tagger, network: Network, pos_tagger: HmmTagger | None) -> None:
        self.tagger, self.network, self.pos_tagger = tagger, network, pos_tagger
        self.settings = tagger.settings
        self.history: list[dict[str, float]] = []  # each epoch's logs, after `train`

    @property
    def model(self) -> keras.Model:
        return self.network.model

    def chunk(self, text: str) -> list[Sentence]:
        """Split running text into sentences and words, and chunk them."""
        return next(self.chunk_many([text]))

    def chunk_many(self, texts: Iterable[str | None]) -> Iterator[list[Sentence]]:
        """One list for each text, in order, lazily. Blank, None and NaN give an empty list."""
        return analyse_texts(
            texts, lambda t: split_sentences([t]), self.chunk_sentences, WINDOW_WORDS
        )

    def chunk_tokens(self, tokens: Sequence[str], pos: Sequence[str] | None = None) -> Sentence:
        """Chunk one sentence that is already split into words."""
        if pos is not None and len(pos) != len(tokens):
            raise InputError(f"{len(tokens)} words have {len(pos)} POS tags; give one for each")
        sentence = Sentence(list(checked_tokens(tokens)), None if pos is None else list(pos))
        return next(self.chunk_sentences([sentence]))

    def chunk_sentences(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """Replace chunk tags in place, and predict POS tags for sentences that have none."""
        for window in windows(map(check_length, sentences), len, WINDOW_WORDS):
            if self.pos_tagger:
                for sentence in window:
                    sentence.pos = sentence.pos or self.pos_tagger.tag(sentence.forms)
            lengths = [len(sentence.forms) for sentence in window]
            rows = WordRows(self.tagger.encode(window), lengths)
            for batch in by_length(lengths, BATCH_WORDS, self.network.takes_padding):
                pos, tags = self.tagger.decode(self.network, rows.batch(batch))
                for row, index in enumerate(batch):
                    sentence, length = window[index], lengths[index]
                    sentence.tags = tags[row][:length]
                    if pos and not sentence.pos:
                        sentence.pos = pos[row][:length]
            yield from window

    def save(self, folder: PathLike) -> None:
        description = {
            "settings": asdict(self.settings),
            "vocabularies": self.tagger.to_dict(),
            "pos_tagger": self.pos_tagger.hmm.to_dict() if self.pos_tagger else None,
        }
        saving.save(folder, description, self.network, export=True)


def load(model: PathLike = "khasi", threads: int = 1) -> Chunker:
    """Open the shipped model, `khasi`, or a folder that `train` wrote."""
    description, network = saving.load(model, PACKAGE, threads)
    saved = description["settings"]
    settings = Settings(**{**saved, "schedule": Schedule(**saved["schedule"])})
    pos_tagger = None
    if description["pos_tagger"]:
        pos_tagger = HmmTagger(use_capitals=settings.use_capitals)
        pos_tagger.hmm.add(description["pos_tagger"])
    tagger = TAGGERS[settings.tagger](settings, description["vocabularies"])
    return Chunker(tagger, network, pos_tagger)
