"""Noun phrases, read off a tree, and their bare forms: 방이, 방은 and 방에서는 all count as 방."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile

from korean_parser.text.lemmas import plain, treebank_lemma
from korean_parser.views.eojeols import NOUN_TAGS, Eojeol, eojeols, without_marks
from korean_parser.views.predicates import predicates
from korean_parser.word import Word

Typed = Callable[[int, int], str]  # the text between two offsets
_COMPOUND_LABELS = ("NP", "compound", "flat", "nummod", "nmod")
_CONJUNCT_LABELS = ("NP_CNJ", "conj")
_PARTICLE = re.compile(
    "(?<=.)(?:으?로(?:부터|서|써)?|(?:에게|한테|께)서?|에서|보다|처럼|만큼|같이|하고|까지|부터|마저"
    "|조차|마다|밖에|대로|이?라[고도]|이?[나랑란]|[이가을를의에엔와과은는도만뿐])$"
)
_COPULA = re.compile(
    r"(?<=.)(?:입니|이었|이에|이라|이다|이고|이며|이지|이네|이어|이죠|였|예요|인데).*|(?<=.)[인임다]$"
)


@dataclass(frozen=True)
class Phrase:
    """`text` is as typed, at offsets `start` to `end`. `bare` is the same without particles."""

    text: str
    bare: str
    start: int
    end: int

    def __str__(self) -> str:
        return self.text


class Nouns:
    """A sentence's compounds. GSD heads these on the left, and KLUE on the right."""

    def __init__(self, nodes: list[Eojeol]) -> None:
        self.nodes = nodes
        self.runs: list[list[Eojeol]] = []
        for node in filter(_is_nominal, nodes):
            between = nodes[self.runs[-1][-1].index + 1 : node.index] if self.runs else []
            if self.runs and _continues(self.runs[-1], between, node):
                self.runs[-1] += [*between, node]
            else:
                self.runs.append([node])
        self._run_of = {node: run for run in self.runs for node in run}

    def compound(self, node: Eojeol) -> list[Eojeol]:
        return self._run_of.get(node, [node])

    def argument(self, node: Eojeol, before: int) -> list[Eojeol]:
        """A noun with its compound, conjuncts and possessors, all in front of index `before`."""
        members = list(self.compound(node))
        for member in members:  # grows as conjuncts are found
            for child in member.children:
                if child.label in _CONJUNCT_LABELS and child.is_noun and child not in members:
                    members += self.compound(child)
        inside = sorted(m.index for m in members if m is node or m.index < before)
        return self.with_modifiers(self.nodes[inside[0] : inside[-1] + 1], describing=False)

    def with_modifiers(self, words: list[Eojeol], describing: bool) -> list[Eojeol]:
        """Add possessors, and with `describing` also determiners and plain adjectives."""
        while words[0].index:
            modifier = self.compound(self.nodes[words[0].index - 1])
            if modifier[-1] in words or not _modifies(modifier, words, describing):
                break
            words = modifier + words
        return words


def noun_phrases(words: Sequence[Word], typed: Typed) -> list[Phrase]:
    """Nouns with their determiners, adjectives and possessors, but without relative clauses."""
    nodes = eojeols(words)
    nouns = Nouns(nodes)
    taken = {node for predicate in predicates(nodes) for node in predicate[1:]}
    phrases = []
    for run in reversed(nouns.runs):
        if run[-1] not in taken:
            members = nouns.with_modifiers(run, describing=True)
            taken.update(members)
            if len(members) > 1 or members[0].tags[0] != "NNB":  # 것 or 등 alone names nothing
                phrases.append(noun_phrase(typed, members))
    return phrases[::-1]


def phrase(typed: Typed, nodes: list[Eojeol]) -> Phrase:
    start, end = nodes[0].words[0].start, nodes[-1].words[-1].end
    text = typed(start, end)
    first, after = without_marks(text)
    bare = " ".join(unicodedata.normalize("NFC", text[first:after]).split())
    return Phrase(text[first:after], bare, start + first, start + after)


def noun_phrase(typed: Typed, nodes: list[Eojeol]) -> Phrase:
    whole, last = phrase(typed, nodes), nodes[-1].last_word
    form, lemma = plain(last.form), treebank_lemma(last.lemma, last.xpos)
    is_noun = last.xpos.startswith(NOUN_TAGS) and not re.search("ET|XS[VA]", last.xpos)
    if lemma and is_noun and whole.bare.endswith(form):
        bare = whole.bare.removesuffix(form) + lemma
    else:
        *front, word = whole.bare.split(" ")
        bare = " ".join([*front, without_particles(word, nodes[-1].tags)])
    bare = re.sub("['\"`‘’“”]", "", bare) if any(node.is_quoted for node in nodes) else bare
    return Phrase(whole.text, bare[slice(*without_marks(bare))], whole.start, whole.end)


def _is_nominal(node: Eojeol) -> bool:
    """A noun, or one that carries the copula, as in 호텔입니다."""
    return node.is_noun or ("VCP" in node.tags and node.tags[0] in ("NNG", "NNP"))


def _continues(run: list[Eojeol], between: list[Eojeol], node: Eojeol) -> bool:
    last = run[-1]
    # Only a determiner may stand inside a compound, as in 클린턴 전 장관 or 학생 한 명.
    if not last.is_bare_noun or not all(other.is_determiner for other in between):
        return False
    # A time ends a phrase, though it has no particle: 방학 때, or 3일 in 3일 용의자를 잡았다.
    if last.letters.endswith("때") or (last.is_date and not node.is_date):
        return False
    leftward = node.label == "flat" and node.head in run
    rightward = last.label in _COMPOUND_LABELS and last.head and last.head.index >= node.index
    return bool(leftward or rightward)


def _modifies(modifier: list[Eojeol], words: list[Eojeol], describing: bool) -> bool:
    last = modifier[-1]
    if not last.tags:
        return False
    is_attached = any(node.head in words for node in modifier)
    if last.tags[-1] == "JKG":
        return True
    if words[0].tags[:1] == ["NNB"]:  # 것, 명 or 편 is nothing without the word before it
        return last.is_determiner or (last.tags[-1] == "ETM" and not describing)
    if last.tags[-1] == "JC":  # as 감독과 in 감독과 배우들의 노력
        possessor = next((node for node in words if node.tags[-1:] == ["JKG"]), None)
        if possessor:
            return last.head in words[: words.index(possessor) + 1] or possessor.head in modifier
    is_adjective = last.is_adjective and last.tags[-1] == "ETM" and not last.children
    return describing and is_attached and (is_adjective or last.is_determiner)


def without_particles(word: str, tags: Sequence[str]) -> str:
    """`word` is in NFC, and `tags` are its morphemes' tags. They tell 고양이 from 방이.

    This serves where no lemma does: a model that predicts none, or a verb made a noun, as 먹기가.
    """
    if "VCP" in tags and "ETN" not in tags:
        return _COPULA.sub("", word)
    for _ in takewhile(lambda tag: tag.startswith("J"), reversed(tags)):
        word = _PARTICLE.sub("", word)
    return word
