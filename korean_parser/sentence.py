"""Sentences: what readers produce, the parser fills in and writers print."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import TYPE_CHECKING, Self

from korean_parser.views import drawing, phrases
from korean_parser.views.clauses import Clause, find_clauses
from korean_parser.word import Word
from parsing_core.checks import checked_tokens
from parsing_core.svg import Glosses, Svg

if TYPE_CHECKING:
    import pandas

_RECORD = "id form head label upos xpos confidence start end lemma".split()
_values = attrgetter(*_RECORD)
_CONFIDENCE = re.compile(r"^Confidence=[\d.]+\|?|\|Confidence=[\d.]+")
_EMPTY_NODE = re.compile(r"\d+\.\d+\t")


@dataclass(slots=True)
class Sentence:
    """A list of words. `text` begins at offset `start` of the text that was parsed.

    `other_lines` keeps a treebank's comments, ranges and empty nodes, under the number of words
    that precede them. `source` is the file and line that the sentence was read from.
    """

    words: list[Word]
    text: str
    start: int = 0
    other_lines: dict[int, list[str]] | None = field(default=None, repr=False)
    source: str = field(default="", compare=False, repr=False)

    @classmethod
    def from_spans(cls, text: str, spans: Iterable[tuple[int, int]], start: int = 0) -> Self:
        """An unparsed sentence whose words are the given stretches of `text`."""
        words = [Word(i, text[a:b], start + a, start + b) for i, (a, b) in enumerate(spans, 1)]
        return cls(words, text, start)

    @classmethod
    def from_words(cls, words: list[Word], text: str = "", source: str = "") -> Self:
        """Give words their offsets: in `text` if they spell it, or else in their own spelling."""
        if "".join(text.split()) != "".join("".join(w.form for w in words).split()) or any(
            " " in word.form for word in words
        ):
            text = "".join(w.form if "SpaceAfter=No" in w.misc else w.form + " " for w in words)
            text = text.removesuffix(" ")
        position = 0
        for word in words:
            word.start = text.find(word.form, position)
            if word.start < 0:  # the text has a space inside this word
                return cls.from_words(words, "", source)
            position = word.end = word.start + len(word.form)
        return cls(words, text, source=source)

    @classmethod
    def from_tokens(cls, tokens: Iterable[str]) -> Self:
        return cls.from_words([Word(i, token) for i, token in enumerate(checked_tokens(tokens), 1)])

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[Word]:
        return iter(self.words)

    def __getitem__(self, index: int) -> Word:
        return self.words[index]

    def without_annotation(self, keep_xpos: bool = False) -> Self:
        """A copy with only what raw text would show: forms and offsets."""
        words = [
            Word(w.id, w.form, w.start, w.end, xpos=w.xpos if keep_xpos else "_") for w in self
        ]
        return type(self)(words, self.text, self.start, source=self.source)

    def forget_old_parse(self) -> None:
        """A treebank's enhanced graph and confidences go when its tree is replaced."""
        for lines in (self.other_lines or {}).values():
            lines[:] = [line for line in lines if not _EMPTY_NODE.match(line)]
        for word in self.words:
            word.deps = "_"
            if word.misc != "_":
                word.misc = _CONFIDENCE.sub("", word.misc) or "_"

    @property
    def clauses(self) -> list[Clause]:
        """Each predicate, with the arguments that the sentence states."""
        return find_clauses(self.words, self._text_between)

    @property
    def noun_phrases(self) -> list[phrases.Phrase]:
        return phrases.noun_phrases(self.words, self._text_between)

    def _text_between(self, start: int, end: int) -> str:
        return self.text[start - self.start : end - self.start]

    def to_conllu(self, sent_id: str | None = None, confidence: bool = False) -> str:
        """Unless a treebank gave it one, its id is `sent_id` or else made from its offset.

        With `confidence`, each parsed word's is added to MISC.
        """
        if self.other_lines is None:
            return _new_block(self.words, sent_id or f"s{self.start}", confidence)
        lines = list(self.other_lines.get(0, ()))
        for word in self.words:
            lines += [_row(word, word.misc, confidence), *self.other_lines.get(word.id, ())]
        return "\n".join(lines) + "\n\n"

    def to_svg(self) -> str:
        return draw(self)

    def to_records(self) -> list[dict[str, object]]:
        """One dictionary a word."""
        return [dict(zip(_RECORD, _values(word), strict=True)) for word in self.words]

    def to_frame(self) -> "pandas.DataFrame":
        """One row a word."""
        import pandas

        return pandas.DataFrame(self.to_records())

    _repr_svg_ = to_svg

    def __str__(self) -> str:
        return drawing.terminal_tree(self.words, self.text)


def draw(
    sentences: Sentence | Iterable[Sentence],
    titles: Iterable[str | None] = (),
    *,
    glosses: Glosses = None,
    marked: Iterable[Collection[int]] = (),
) -> Svg:
    """One picture, with the sentences one below another. Arrows run from head to dependent.

    `glosses` puts translations under the forms that it has. `marked` gives, for each sentence, the
    ids of words whose arcs are to be red.
    """
    sentences = [sentences] if isinstance(sentences, Sentence) else sentences
    return drawing.picture((s.words for s in sentences), titles, glosses or {}, marked)


def _new_block(words: Sequence[Word], sent_id: str, confidence: bool) -> str:
    rows, text = [], []
    starts = [word.start for word in words[1:]] + [-1]
    for word, next_start in zip(words, starts, strict=True):
        joined = word.end == next_start
        rows.append(_row(word, "SpaceAfter=No" if joined else word.misc, confidence))
        text.append(word.form if joined else word.form + " ")
    header = f"# sent_id = {sent_id}\n# text = {''.join(text).rstrip()}\n"
    return unicodedata.normalize("NFC", header + "\n".join(rows) + "\n\n")  # as UD requires


def _row(w: Word, misc: str, confidence: bool) -> str:
    if confidence and w.confidence is not None:
        misc = f"{misc}|Confidence={w.confidence}".removeprefix("_|")
    head = "_" if w.head is None else w.head
    return (
        f"{w.id}\t{w.form}\t{w.lemma}\t{w.upos}\t{w.xpos}\t{w.feats}\t"
        f"{head}\t{w.label}\t{w.deps}\t{misc}"
    )
