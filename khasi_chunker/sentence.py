"""Sentences: what readers produce, the chunker fills in and writers print."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Self

from khasi_chunker import drawing
from khasi_chunker.bio import chunk_spans
from khasi_chunker.text import sentence_ends, word_spans
from khasi_chunker.word import Chunk, Word
from parsing_core.running_text import sentence_texts, short_pieces
from parsing_core.svg import Glosses, Svg

if TYPE_CHECKING:
    import pandas


@dataclass(slots=True)
class Sentence:
    """Word forms, with a POS tag and a chunk tag each where these are known.

    For running text, `text` begins at offset `start` of the input, and `spans` places each word
    in `text`. `source` is the file and line that a sentence was read from. `confidence` is
    the probability that the model gave to each word's chunk tag. `meanings` is its corpus's list
    of tags, with what each means.
    """

    forms: list[str]
    pos: list[str] | None = None
    tags: list[str] | None = None
    text: str = ""
    spans: Sequence[tuple[int, int]] = field(default=(), repr=False)
    start: int = 0
    source: str = field(default="", compare=False, repr=False)
    confidence: list[float] | None = field(default=None, compare=False, repr=False)
    meanings: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)

    def __post_init__(self) -> None:
        self.text = self.text or " ".join(self.forms)

    def __len__(self) -> int:
        return len(self.forms)

    def __iter__(self) -> Iterator[Word]:
        return iter(self.words)

    @property
    def words(self) -> list[Word]:
        """A tag that is not known is `_`."""
        return [
            Word(form, pos, tag, self.start + start, self.start + end)
            for (form, pos, tag), (start, end) in zip(self._rows(), self._spans(), strict=True)
        ]

    @property
    def chunks(self) -> list[Chunk]:
        spans, chunks = self._spans(), []
        for kind, first, after in chunk_spans(self.tags or []):
            start, end = spans[first][0], spans[after - 1][1]
            text = self.text[start:end]
            chunks.append(
                Chunk(kind, text, self.start + start, self.start + end, range(first, after))
            )
        return chunks

    def _rows(self) -> Iterator[tuple[str, str, str]]:
        unknown = ["_"] * len(self)
        return zip(self.forms, self.pos or unknown, self.tags or unknown, strict=True)

    def _spans(self) -> Sequence[tuple[int, int]]:
        if self.spans:
            return self.spans
        spans, start = [], 0
        for form in self.forms:
            spans.append((start, start + len(form)))
            start += len(form) + 1
        return spans

    def without_annotation(self, keep_pos: bool = False) -> Self:
        return replace(self, pos=self.pos if keep_pos else None, tags=None, confidence=None)

    def to_brackets(self) -> str:
        items = list(self.forms)
        for kind, first, after in chunk_spans(self.tags or []):
            items[first] = f"[{kind} {items[first]}"
            items[after - 1] += "]"
        return " ".join(items)

    def to_inline(self) -> str:
        """The paper's `word/POS/CHUNK`."""
        return " ".join(map("/".join, self._rows()))

    def to_conll(self) -> str:
        """A line for each word, and the blank line that ends the sentence."""
        return "\n".join(map("\t".join, self._rows())) + "\n\n"

    def to_html(self, title: str | None = None) -> str:
        return drawing.html(self.words, title)

    def to_svg(self) -> str:
        return draw(self)

    def to_frame(self) -> "pandas.DataFrame":
        """One row a word."""
        import pandas

        return pandas.DataFrame(self.words)

    _repr_html_ = to_html
    __str__ = to_brackets


def split_sentences(chunks: Iterable[str]) -> Iterator[Sentence]:
    """Unchunked sentences of the joined chunks, with offsets into the text as given."""
    for offset, whole in sentence_texts(chunks, sentence_ends):
        for text, spans, start in short_pieces(whole, word_spans(whole), offset):
            yield Sentence([text[a:b] for a, b in spans], None, None, text, spans, start)


def draw(
    sentences: Sentence | Iterable[Sentence],
    titles: Iterable[str | None] = (),
    *,
    glosses: Glosses = None,
) -> Svg:
    """One picture of the sentences. `glosses` puts translations under the forms that it has."""
    sentences = [sentences] if isinstance(sentences, Sentence) else sentences
    return drawing.picture((s.words for s in sentences), titles, glosses or {})


def column(sentences: Iterable[Sentence], name: str) -> list[str]:
    """Every word's `pos` or `tags`. One that is not known is `_`, which is in no vocabulary."""
    return [tag for s in sentences for tag in getattr(s, name) or "_" * len(s)]
