"""A trained chunker: sentences in, the same sentences out with POS tags and chunks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict

from khasi_chunker.best.decoding import JointTagger
from khasi_chunker.paper.decoding import TransformedTagger
from khasi_chunker.paper.hmm import HmmTagger
from khasi_chunker.sentence import Sentence, split_sentences
from khasi_chunker.settings import Settings
from khasi_chunker.tagger import Tagger
from parsing_core.batching import Arrays
from parsing_core.checks import checked_tokens
from parsing_core.errors import InputError
from parsing_core.files.text import PathLike
from parsing_core.runtime import saving
from parsing_core.runtime.analyser import Analyser
from parsing_core.schedule import Schedule

PACKAGE = "khasi_chunker"
TAGGERS: dict[str, type[Tagger]] = {"best": JointTagger, "paper": TransformedTagger}


class Chunker(Analyser[Sentence]):
    """Get one from `load` or `train`. It can be shared by threads, and pickled for workers.

    A network that reads POS tags comes with `pos_tagger`, for input that has none.
    """

    window_words = 60_000
    batch_words = 2000

    def __init__(self, tagger: Tagger, pos_tagger: HmmTagger | None) -> None:
        super().__init__(tagger)
        self.tagger, self.pos_tagger, self.settings = tagger, pos_tagger, tagger.settings

    def chunk(self, text: str) -> list[Sentence]:
        """Split running text into sentences and words, and chunk them."""
        return next(self.chunk_many([text]))

    def chunk_many(self, texts: Iterable[str | None]) -> Iterator[list[Sentence]]:
        """One list for each text, in order, lazily. Blank, None and NaN give an empty list."""
        return self.analyse_texts(texts)

    def chunk_tokens(self, tokens: Iterable[str], pos: Iterable[str] | None = None) -> Sentence:
        """Chunk one sentence that is already split into words."""
        sentence = Sentence(checked_tokens(tokens), None if pos is None else checked_tokens(pos))
        if sentence.pos is not None and len(sentence.pos) != len(sentence):
            problem = f"{len(sentence)} words have {len(sentence.pos)} POS tags"
            raise InputError(f"{problem}; give one for each")
        return next(self.analyse([sentence]))

    def chunk_sentences(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """Replace chunk tags in place, and predict POS tags for sentences that have none."""
        return self.analyse(sentences)

    def split(self, text: str) -> Iterator[Sentence]:
        return split_sentences([text])

    def batches(self, sentences: Sequence[Sentence]) -> Iterator[tuple[Arrays, list[Sentence]]]:
        if self.pos_tagger:
            for sentence in sentences:
                sentence.pos = sentence.pos or self.pos_tagger.tag(sentence.forms)
        return super().batches(sentences)

    def description(self) -> saving.Description:
        return {
            "settings": asdict(self.settings),
            "vocabularies": self.tagger.to_dict(),
            "pos_tagger": self.pos_tagger.hmm.to_dict() if self.pos_tagger else None,
        }


def load(model: PathLike = "khasi", threads: int = 1) -> Chunker:
    """Open the shipped model, `khasi`, or a folder that `train` wrote."""
    saved = saving.load(model, PACKAGE)
    values = saved.description["settings"]
    settings = Settings(**{**values, "schedule": Schedule(**values["schedule"])})
    pos_tagger = None
    if saved.description["pos_tagger"]:
        pos_tagger = HmmTagger(use_capitals=settings.use_capitals)
        pos_tagger.hmm.add(saved.description["pos_tagger"])
    tagger = TAGGERS[settings.preset](settings, saved.description["vocabularies"])
    chunker = Chunker(tagger, pos_tagger)
    chunker.network = saved.network(tagger.network_module, threads)
    return chunker
