"""Sentences and chunks: what readers produce, the chunker fills in and writers print."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from khasi_chunker.bio import chunk_spans

if TYPE_CHECKING:
    import pandas


class Word(NamedTuple):
    """`start` and `end` are character offsets into the text that was chunked."""

    form: str
    pos: str
    chunk: str
    start: int
    end: int


class Chunk(NamedTuple):
    """`words` are the chunk's positions in its sentence; `start` and `end` are offsets."""

    type: str
    text: str
    start: int
    end: int
    words: range


@dataclass(slots=True)
class Sentence:
    """Word forms, with a POS tag and a chunk tag each where these are known.

    For running text, `text` begins at offset `start` of the input, and `spans` places each word
    in `text`. `source` is the file and line that a sentence was read from.
    """

    forms: list[str]
    pos: list[str] | None = None
    tags: list[str] | None = None
    text: str = ""
    spans: Sequence[tuple[int, int]] = field(default=(), repr=False)
    start: int = 0
    source: str = field(default="", compare=False, repr=False)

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

    def without_annotation(self, keep_pos: bool = False) -> Sentence:
        return replace(self, pos=self.pos if keep_pos else None, tags=None)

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

    def to_html(self) -> str:
        from khasi_chunker.views.drawing import sentence_html  # which imports this module

        return sentence_html(self)

    def to_svg(self) -> str:
        from khasi_chunker.views.drawing import draw

        return draw(self)

    def to_frame(self) -> pandas.DataFrame:
        """One row a word."""
        import pandas

        return pandas.DataFrame(self.words)

    def _repr_html_(self) -> str:
        return self.to_html()

    def __str__(self) -> str:
        return self.to_brackets()
