"""Words and sentences: what readers produce, the parser fills in and writers print."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from parsing_core.checks import checked_tokens

if TYPE_CHECKING:
    import pandas

    from korean_parser.views.phrases import Clause, Phrase


@dataclass(slots=True)
class Word:
    """One node of a tree. `id` counts from 1, and `head` is another word's id, or 0 for the root.

    `start` and `end` are character offsets into the text that was parsed. `confidence` is the
    probability that the model gave to this head. As in CoNLL-U, `_` means unspecified.
    """

    id: int
    form: str
    start: int = 0
    end: int = 0
    head: int | None = None
    label: str = "_"
    upos: str = "_"
    xpos: str = "_"
    confidence: float | None = None
    lemma: str = "_"
    feats: str = "_"
    deps: str = "_"
    misc: str = "_"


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
    def from_spans(cls, text: str, spans: Iterable[tuple[int, int]], start: int = 0) -> Sentence:
        """An unparsed sentence whose words are the given stretches of `text`."""
        words = [Word(i, text[a:b], start + a, start + b) for i, (a, b) in enumerate(spans, 1)]
        return cls(words, text, start)

    @classmethod
    def from_words(cls, words: list[Word], text: str = "", source: str = "") -> Sentence:
        """Give words their offsets: in `text` if they spell it, or else in their own spelling."""
        if "".join(text.split()) != "".join("".join(w.form for w in words).split()) or any(
            " " in word.form for word in words
        ):
            text = "".join(w.form + " " * ("SpaceAfter=No" not in w.misc) for w in words)
            text = text.removesuffix(" ")
        position = 0
        for word in words:
            word.start = text.find(word.form, position)
            if word.start < 0:  # the text has a space inside this word
                return cls.from_words(words, "", source)
            position = word.end = word.start + len(word.form)
        return cls(words, text, source=source)

    @classmethod
    def from_tokens(cls, tokens: Sequence[str]) -> Sentence:
        return cls.from_words([Word(i, token) for i, token in enumerate(checked_tokens(tokens), 1)])

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[Word]:
        return iter(self.words)

    def __getitem__(self, index: int) -> Word:
        return self.words[index]

    def without_annotation(self, keep_xpos: bool = False) -> Sentence:
        """A copy with only what raw text would show: forms and offsets."""
        words = [
            Word(w.id, w.form, w.start, w.end, xpos=w.xpos if keep_xpos else "_") for w in self
        ]
        return Sentence(words, self.text, self.start, source=self.source)

    # The modules below import this one, so they are imported on use.

    @property
    def clauses(self) -> list[Clause]:
        """Each predicate, with its subject and object where the sentence states them."""
        from korean_parser.views.phrases import clauses

        return clauses(self)

    @property
    def noun_phrases(self) -> list[Phrase]:
        from korean_parser.views.phrases import noun_phrases

        return noun_phrases(self)

    def to_conllu(self, sent_id: str | None = None) -> str:
        """Unless a treebank gave it one, its id is `sent_id` or else made from its offset."""
        from korean_parser.formats.conllu import to_conllu

        return to_conllu(self, sent_id or f"s{self.start}")

    def to_svg(self) -> str:
        from korean_parser.views.drawing import draw

        return draw(self)

    def to_records(self) -> list[dict[str, object]]:
        """One dictionary a word."""
        return [
            {
                "id": w.id,
                "form": w.form,
                "head": w.head,
                "label": w.label,
                "upos": w.upos,
                "xpos": w.xpos,
                "confidence": w.confidence,
                "start": w.start,
                "end": w.end,
            }
            for w in self.words
        ]

    def to_frame(self) -> pandas.DataFrame:
        """One row a word."""
        import pandas

        return pandas.DataFrame(self.to_records())

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __str__(self) -> str:
        from korean_parser.views.drawing import terminal_tree

        return terminal_tree(self)
