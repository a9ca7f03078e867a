"""One view of a parse for both conventions: a node for each eojeol, whatever the tokens are."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

from korean_parser.word import Word

NOUN_TAGS = ("NN", "NP", "NR", "SL", "SH", "SN", "XSN")
PREDICATE_TAGS = ("VV", "VA", "VX", "VCP", "VCN", "XSV", "XSA")
_MARK_TAGS = ("SF", "SP", "SS", "SE", "SO", "_")
_MARKS = ".,?!…~^*;:·\"'`“”‘’()[]<>《》〈〉「」『』"
_BRACKETS = dict(zip("([<《〈「『", ")]>》〉」』", strict=True))


@dataclass(eq=False)
class Eojeol:
    index: int
    words: list[Word]
    label: str = "_"
    head: "Eojeol | None" = None
    children: list["Eojeol"] = field(default_factory=list)

    @property
    def text(self) -> str:
        return unicodedata.normalize("NFC", "".join(word.form for word in self.words))

    @property
    def tags(self) -> list[str]:
        """Morpheme tags, without those of punctuation. An emoticon such as ㅠㅠ has none."""
        if not re.search(r"[^\W_ㄱ-ㅣ]", self.text):
            return []
        tags = [tag for word in self.words for tag in word.xpos.split("+")]
        return [tag for tag in tags if tag not in _MARK_TAGS]

    @property
    def is_predicate(self) -> bool:
        return any(tag in PREDICATE_TAGS for tag in self.tags)

    @property
    def is_noun(self) -> bool:
        tags = self.tags
        return bool(tags) and any(t.startswith(NOUN_TAGS) for t in tags) and not self.is_predicate

    @property
    def is_bare_noun(self) -> bool:
        """With no particle or comma, so that it can be the first part of a compound."""
        return self.is_noun and not self.tags[-1].startswith("J") and not self.text.endswith(",")


def eojeols(words: Sequence[Word]) -> list[Eojeol]:
    nodes: list[Eojeol] = []
    node_of: dict[int | None, Eojeol] = {}
    for word in words:
        previous = nodes[-1].words[-1] if nodes else None
        if not previous or previous.end != word.start or previous.form == ",":
            nodes.append(Eojeol(len(nodes), []))
        nodes[-1].words.append(word)
        node_of[word.id] = nodes[-1]
    for node in nodes:
        outward = [word for word in node.words if node_of.get(word.head) is not node]
        link = next((w for w in outward if w.label != "punct"), (outward or node.words)[0])
        node.label, node.head = link.label, node_of.get(link.head)
        if node.head:
            node.head.children.append(node)
    return nodes


def without_marks(text: str) -> tuple[int, int]:
    """Where `text` starts and ends once stray punctuation is left off. Paired brackets stay."""
    start, end = len(text) - len(text.lstrip(_MARKS)), len(text.rstrip(_MARKS))
    if start >= end:
        return 0, len(text)
    for opening, closing in _BRACKETS.items():
        inner = text[start:end]
        if inner.count(opening) > inner.count(closing) and text[end : end + 1] == closing:
            end += 1
    return start, end
