"""One view of a parse for both conventions: a node for each eojeol, whatever the tokens are."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from korean_parser.text.lemmas import plain, treebank_lemma
from korean_parser.word import Word
from parsing_core import InputError

NOUN_TAGS = ("NN", "NP", "NR", "SL", "SH", "SN", "XSN")
PREDICATE_TAGS = ("VV", "VA", "VX", "VCP", "VCN", "XSV", "XSA")
_MARK_TAGS = ("SF", "SP", "SS", "SE", "SO", "_")
_LETTER = re.compile(r"[^\W_ㄱ-ㅣㆍ]")
_MARKS = ".,?!…~^*/♡♥;:·\"'`“”‘’()[]<>《》〈〉「」『』"
_DATE = re.compile(
    r"(지난)?[\d.~]+(년|월|일|시|분|시\d+분)(\(.*)?|[이그전]날|당[일시]|[그올]해|지난[해달주]|이듬해"
    "|어제|오늘|내일|[작내]년|오[전후]|새벽|[초중하]순|이[후달]|최근|현재|요즘"
)
# Brackets, or a title or term in quotation marks that has a particle of its own: '반값 할인'을.
_ENCLOSED = re.compile(
    r"\([^()]{1,60}\)|(?<!\S)['\"`‘“<《〈「『][^'\"‘’“”<>]{1,40}(?<![다라냐자])['\"’”>》〉」』]"
    r"(?=[이가은는을를의도와과에]\s|에서|으?로)"
)
# How the forms of a verb begin, if not with its stem. Only a model without lemmas needs this.
_STARTS = {"되다": "안?[되된될됩됨돼됐]", "하다": "[하한할함합해했]", "말다": "[말마맙]"}
_STARTS |= {"아니다": "아[니닌닐닙님냐]", "안다": "안[다고아았은는을]"}
_ROLES = {"JKS": "nsubj", "JX": "nsubj", "JKO": "obj"}
_BRACKETED = re.compile(r"[(\[<《〈「『][^()\[\]<>《》〈〉「」『』]*[)\]>》〉」』]")
_NO_SPACE_BETWEEN = re.compile(r"(?:[^\W_ㆍ]|[.,?!…~^;])[^\W_ㆍ]")  # Unicode has ㆍ as a letter


@dataclass(eq=False)
class Eojeol:
    index: int
    words: list[Word]
    is_quoted: bool = False  # several words that count as one noun
    label: str = "_"
    head: "Eojeol | None" = None
    children: list["Eojeol"] = field(default_factory=list)

    @cached_property
    def text(self) -> str:
        return _text(self.words)[0]

    @cached_property
    def tags(self) -> list[str]:
        """Morpheme tags, without those of punctuation. An emoticon such as ㅠㅠ has none."""
        if not _LETTER.search(self.text):
            return []
        if self.is_quoted:
            return ["NNP", *(t for t in self.last_word.xpos.split("+") if t.startswith("J"))]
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

    def is_form_of(self, *lemmas: str) -> bool:
        if self.lemma:
            return self.lemma in lemmas
        return any(re.match(_STARTS.get(v, v.removesuffix("다")), self.letters) for v in lemmas)

    @property
    def ending(self) -> str:
        """Its last syllable before any particles: 지 in 좋지만은, but 만 in 좋지만."""
        has_particle = self.tags and self.tags[-1].startswith("J")
        return (has_particle and self.letters.rstrip("는은도가를만") or self.letters)[-1]

    @property
    def is_date(self) -> bool:
        return bool(_DATE.fullmatch(self.lemma or self.letters))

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
        return any(tag.startswith(NOUN_TAGS) for tag in self.tags) and not self.is_predicate

    @property
    def is_bare_noun(self) -> bool:
        """With no particle or comma, so that it can be the first part of a compound."""
        return self.is_noun and not self.tags[-1].startswith("J") and not self.text.endswith(",")


def eojeols(words: Sequence[Word]) -> list[Eojeol]:
    if not any(word.xpos[:1].isupper() for word in words):  # Kaist's are in lower case
        remedy = "parse the bare words with a model that predicts them, as ud and sejong do"
        raise InputError(f"clauses and phrases need Sejong's POS tags; {remedy}")
    text, starts = _text(words)
    enclosed = list(_ENCLOSED.finditer(text))
    nodes: list[Eojeol] = []
    node_of: dict[int | None, Eojeol] = {}
    for word, start in zip(words, starts, strict=True):
        within = next((match for match in enclosed if match.start() < start < match.end()), None)
        if not nodes or (not within and _begins_eojeol(word, nodes[-1].words[-1])):
            nodes.append(Eojeol(len(nodes), []))
        nodes[-1].words.append(word)
        nodes[-1].is_quoted |= within is not None and not within[0].startswith("(")
        node_of[word.id] = nodes[-1]
    for node in nodes:
        outward = [word for word in node.words if node_of.get(word.head) is not node]
        link = next((w for w in outward if w.label != "punct"), (outward or node.words)[0])
        node.label, node.head = link.label, node_of.get(link.head)
        if node.label == "appos":  # GSD's label for anything in quotation marks
            is_named = node.head and node.head.index < node.index  # as in 영화 '밀양'을
            node.label = "flat" if is_named else _ROLES.get("".join(node.tags[-1:]), "appos")
    _head_compounds_on_the_right(nodes)
    for node in nodes:
        if node.head:
            node.head.children.append(node)
    return nodes


def _text(words: Sequence[Word]) -> tuple[str, list[int]]:
    """The words in whole syllables, with a space wherever there was one, and where each starts."""
    text, starts, end = "", [], words[0].start
    for word in words:
        text += " " * (word.start != end)
        starts.append(len(text))
        text, end = text + unicodedata.normalize("NFC", word.form), word.end
    return text, starts


def _head_compounds_on_the_right(nodes: list[Eojeol]) -> None:
    """GSD hangs a compound on its first noun. Hang it on its last word instead, as KLUE does."""
    last_parts = {node.head: node for node in nodes if node.label == "flat"}
    for first, last in last_parts.items():
        if first and first.index < last.index and first.is_bare_noun and last.tags:
            last.label, last.head = first.label, first.head
            first.label = "flat"
            for node in [first, *(node for node in nodes if node.head is first)]:
                node.head = last


def _begins_eojeol(word: Word, previous: Word) -> bool:
    """After a space, or where one is missing. Only punctuation parts the tokens of one eojeol."""
    edge = previous.form[-1] + word.form[0]
    return previous.end != word.start or bool(_NO_SPACE_BETWEEN.match(edge))


def without_marks(text: str) -> tuple[int, int]:
    """Where `text` starts and ends once stray punctuation is left off. Paired brackets stay."""
    start, end = len(text) - len(text.lstrip(_MARKS)), len(text.rstrip(_MARKS))
    for pair in _BRACKETED.finditer(text):
        if start < pair.start() < end or start < pair.end() < end:
            start, end = min(start, pair.start()), max(end, pair.end())
    return (start, end) if start < end else (0, len(text))
