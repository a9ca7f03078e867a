"""One view of a parse for both conventions: a node for each eojeol, whatever the tokens are."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from korean_parser.text.lemmas import plain, treebank_lemma
from korean_parser.word import Word
from parsing_core.errors import InputError

NOUN_TAGS = ("NN", "NP", "NR", "SL", "SH", "SN", "XSN")
PREDICATE_TAGS = ("VV", "VA", "VX", "VCP", "VCN", "XSV", "XSA")
_MARK_TAGS = ("SF", "SP", "SS", "SE", "SO", "_")
_LETTER = re.compile(r"[^\W_ㄱ-ㅣ]")
_MARKS = ".,?!…~^*/♡♥;:·\"'`“”‘’()[]<>《》〈〉「」『』"
_BRACKETS = dict(zip("([<《〈「『", ")]>》〉」』", strict=True))


@dataclass(eq=False)
class Eojeol:
    index: int
    words: list[Word]
    label: str = "_"
    head: "Eojeol | None" = None
    children: list["Eojeol"] = field(default_factory=list)

    @cached_property
    def text(self) -> str:
        return unicodedata.normalize("NFC", "".join(word.form for word in self.words))

    @cached_property
    def tags(self) -> list[str]:
        """Morpheme tags, without those of punctuation. An emoticon such as ㅠㅠ has none."""
        if not _LETTER.search(self.text):
            return []
        tags = [tag for word in self.words for tag in word.xpos.split("+")]
        return [tag for tag in tags if tag not in _MARK_TAGS]

    @property
    def last_word(self) -> Word:
        """The last token that is no punctuation."""
        return next((w for w in reversed(self.words) if _LETTER.search(w.form)), self.words[-1])

    @cached_property
    def letters(self) -> str:
        """The text without the punctuation around it."""
        return plain(self.text)

    @cached_property
    def lemma(self) -> str | None:
        """That of its first token with letters, if the model or the treebank gives lemmas."""
        first = next((w for w in self.words if _LETTER.search(w.form)), self.words[0])
        return treebank_lemma(first.lemma, first.xpos)

    @cached_property
    def is_predicate(self) -> bool:
        """A word that is its own lemma has no ending, whatever the tags say, unless it is -다."""
        has_ending = self.lemma != self.letters or self.letters.endswith("다")
        return has_ending and any(tag in PREDICATE_TAGS for tag in self.tags)

    @property
    def is_adjective(self) -> bool:
        """Nouns in -적 with the copula count too, as 감동적인."""
        return "VA" in self.tags or "XSA" in self.tags or self.tags[-3:-1] == ["XSN", "VCP"]

    @property
    def is_determiner(self) -> bool:
        return len(self.tags) == 1 and self.tags[0].startswith("MM")

    @property
    def is_noun(self) -> bool:
        tags = self.tags
        return bool(tags) and any(t.startswith(NOUN_TAGS) for t in tags) and not self.is_predicate

    @property
    def is_bare_noun(self) -> bool:
        """With no particle or comma, so that it can be the first part of a compound."""
        return self.is_noun and not self.tags[-1].startswith("J") and not self.text.endswith(",")


def eojeols(words: Sequence[Word]) -> list[Eojeol]:
    if not any(word.xpos[:1].isupper() for word in words):  # Kaist's are in lower case
        remedy = "parse the bare words with a model that predicts them, as ud and sejong do"
        raise InputError(f"clauses and phrases need Sejong's POS tags; {remedy}")
    nodes: list[Eojeol] = []
    node_of: dict[int | None, Eojeol] = {}
    for word in words:
        if not nodes or _begins_eojeol(word, nodes[-1].words[-1]):
            nodes.append(Eojeol(len(nodes), []))
        nodes[-1].words.append(word)
        node_of[word.id] = nodes[-1]
    for node in nodes:
        outward = [word for word in node.words if node_of.get(word.head) is not node]
        link = next((w for w in outward if w.label != "punct"), (outward or node.words)[0])
        node.label, node.head = link.label, node_of.get(link.head)
        if node.head:
            node.head.children.append(node)
    for node in nodes:
        _head_on_the_right(node)
    return nodes


def _head_on_the_right(first: Eojeol) -> None:
    """GSD hangs a compound on its first noun. Hang it on its last word instead, as KLUE does."""
    parts = [part for part in first.children if part.label == "flat" and part.index > first.index]
    if not (parts and first.is_bare_noun and parts[-1].tags):
        return
    last = parts[-1]
    last.label, last.head = first.label, first.head
    if first.head:
        first.head.children[first.head.children.index(first)] = last
    first.children.remove(last)
    moved, first.children = [first, *first.children], []
    for node in moved:
        node.head = last
    first.label = "flat"
    last.children = sorted([*moved, *last.children], key=lambda node: node.index)


def _begins_eojeol(word: Word, previous: Word) -> bool:
    """After a space, or where one is missing. Only punctuation parts the tokens of one eojeol."""
    if previous.end != word.start:
        return True
    last = previous.form[-1]
    return word.form[0].isalnum() and (last.isalnum() or last in ".,?!…~^;")


def without_marks(text: str) -> tuple[int, int]:
    """Where `text` starts and ends once stray punctuation is left off. Paired brackets stay."""
    start, end = len(text) - len(text.lstrip(_MARKS)), len(text.rstrip(_MARKS))
    if start >= end:
        return 0, len(text)
    for opening, closing in _BRACKETS.items():
        inner = text[start:end]
        if inner.count(opening) > inner.count(closing) and text[end : end + 1] == closing:
            end += 1
        elif inner.count(closing) > inner.count(opening) and text[:start].endswith(opening):
            start -= 1
    return start, end
