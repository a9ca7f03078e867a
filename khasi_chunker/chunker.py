"""A trained chunker: sentences in, the same sentences out with POS tags and chunks."""

from collections.abc import Iterable, Iterator, Sequence

from khasi_chunker.best.decoding import JointTagger
from khasi_chunker.features import Tables
from khasi_chunker.formats.standoff import khasi_meanings
from khasi_chunker.paper.decoding import TransformedTagger
from khasi_chunker.paper.hmm import HmmTagger
from khasi_chunker.sentence import Sentence, split_sentences
from khasi_chunker.settings import Settings
from parsing_core import InputError, PathLike
from parsing_core.batching import Arrays
from parsing_core.checks import checked_tokens
from parsing_core.runtime import saving
from parsing_core.runtime.analyser import Analyser
from parsing_core.runtime.network import Network
from parsing_core.vocabulary import Vocabulary


class Chunker(Analyser[Sentence]):
    """Get one from `load` or `train`. It can be shared by threads, and pickled for workers.

    A network that reads POS tags comes with `pos_tagger`, for input that has none.
    """

    package = "khasi_chunker"
    window_words = 60_000
    batch_words = 2000

    def __init__(self, settings: Settings, saved: saving.Description | None = None) -> None:
        super().__init__(settings, saved or {})
        self.meanings: dict[str, str] = dict(saved["meanings"]) if saved else {}
        self.tables = Tables(saved["vocabularies"] if saved else {})
        self.tagger: TransformedTagger | JointTagger
        if settings.tagger == "transformed":
            self.tagger = TransformedTagger(settings, self.tables)
        else:
            self.tagger = JointTagger(settings, self.tables)
        self.pos_tagger = None
        if "pos" in settings.features:
            self.pos_tagger = HmmTagger((), settings.use_capitals, settings.folding)
            if saved:
                self.pos_tagger.hmm.add(saved["pos_tagger"])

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

    def split_texts(self, texts: Iterable[str]) -> Iterator[list[Sentence]]:
        return (list(split_sentences([text])) for text in texts)

    @property
    def vocabularies(self) -> dict[str, Vocabulary]:
        return vars(self.tables)

    def learn(self, sentences: Sequence[Sentence]) -> None:
        self.tagger.learn(sentences)
        for sentence in sentences:
            self.meanings.update(sentence.meanings)
        if self.pos_tagger:
            self.pos_tagger.learn(sentences)

    def encode(self, sentences: Sequence[Sentence]) -> Arrays:
        return self.tagger.encode(sentences)

    def annotate(self, batch: Arrays, sentences: Sequence[Sentence]) -> None:
        decoded = self.tagger.decode(self.network, batch)
        for row, sentence in enumerate(sentences):
            length = len(sentence)
            sentence.tags = decoded["tags"][row][:length]
            sentence.confidence = decoded["confidence"][row][:length]
            if "pos" in decoded and not sentence.pos:
                sentence.pos = decoded["pos"][row][:length]

    def batches(self, sentences: Sequence[Sentence]) -> Iterator[tuple[Arrays, list[Sentence]]]:
        if self.pos_tagger:
            for sentence in sentences:
                sentence.pos = sentence.pos or self.pos_tagger.tag(sentence.forms)
        return super().batches(sentences)

    def description(self) -> saving.Description:
        return super().description() | {
            "meanings": self.meanings,
            "vocabularies": {name: table.items for name, table in self.vocabularies.items()},
            "pos_tagger": self.pos_tagger.hmm.to_dict() if self.pos_tagger else None,
        }


def load(model: PathLike = "khasi", threads: int = 1) -> Chunker:
    """Open the shipped model, `khasi`, or a folder that `train` wrote."""
    saved, files = saving.load(model, Chunker.package)
    if "meanings" not in saved:  # up to format 3, every model had Khasi's letters and meanings
        tags = [*saved["vocabularies"]["pos"], *saved["vocabularies"]["labels"]]
        saved["meanings"] = {tag: text for tag, text in khasi_meanings().items() if tag in tags}
        saved["settings"]["folding"] = ["ïi", "ñn"]
    chunker = Chunker(Settings.from_dict(saved["settings"]), saved)
    chunker.network = Network(chunker.package, files=files)
    chunker.threads = threads
    return chunker
