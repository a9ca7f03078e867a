"""Answers read off a tree: who did what, and the noun phrases."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from korean_parser.views.eojeols import Eojeol, eojeols, without_marks
from korean_parser.views.particles import without_particles
from korean_parser.word import Word
from parsing_core.errors import InputError

Typed = Callable[[int, int], str]  # the text between two offsets
_COMPOUND_LABELS = ("NP", "compound", "flat", "nummod", "nmod")
_CONJUNCT_LABELS = ("NP_CNJ", "conj")
# What adds only a mood to the verb before it: can, seems, will, is doing.
_MODAL = re.compile(
    r"수(?:[가는도]|밖에)? [있없]|(?:것|거|듯)[만도]? [같싶]|것[이입]|겁니|거[다야예]|건데|중[이입]"
)
_NEGATIONS = ("안", "못")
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


@dataclass(frozen=True)
class Clause:
    """A subject or object that the sentence does not attach to this predicate is None."""

    predicate: Phrase
    subject: Phrase | None
    object: Phrase | None


def clauses(words: Sequence[Word], typed: Typed) -> list[Clause]:
    nodes = _tagged_eojeols(words)
    compounds = {node: compound for compound in _compounds(nodes) for node in compound}

    def argument(group: list[Eojeol], labels: tuple[str, str]) -> Phrase | None:
        found = [
            child
            for node in group
            for child in node.children
            if child not in group and child.index < group[-1].index and _has_role(child, labels)
        ]
        if not found:
            return None
        nearest = max(found, key=lambda child: child.index)  # in 호텔은 방이 넓다, it is 방이
        return _noun(typed, _with_conjuncts(nearest, compounds, group[0].index))

    return [
        Clause(
            _phrase(typed, group),
            argument(group, ("nsubj", "_SBJ")),
            argument(group, ("obj", "_OBJ")),
        )
        for group in _predicates(nodes)
        if not (_is_plain_adjective(group[0]) or _is_adverb(group))
    ]


def noun_phrases(words: Sequence[Word], typed: Typed) -> list[Phrase]:
    """Nouns with their determiners, adjectives and possessors, but without relative clauses."""
    nodes = _tagged_eojeols(words)
    in_predicate = {node for group in _predicates(nodes) for node in group if node.is_noun}
    compounds = {compound[-1]: compound for compound in _compounds(nodes)}
    phrases, index = [], len(nodes) - 1
    while index >= 0:
        phrase = compounds.get(nodes[index])
        if phrase and nodes[index] not in in_predicate:
            while phrase[0].index:
                previous = nodes[phrase[0].index - 1]
                modifier = compounds.get(previous, [previous])
                if not _modifies(modifier, phrase):
                    break
                phrase = modifier + phrase
            if len(phrase) > 1 or phrase[0].tags[0] != "NNB":  # 것 or 등 alone names nothing
                phrases.append(_noun(typed, phrase))
            index = phrase[0].index
        index -= 1
    return phrases[::-1]


def _tagged_eojeols(words: Sequence[Word]) -> list[Eojeol]:
    if all(word.xpos == "_" for word in words):
        raise InputError("clauses and phrases need a model that predicts POS tags")
    return eojeols(words)


def _has_role(node: Eojeol, labels: tuple[str, str]) -> bool:
    return node.label.partition(":")[0] == labels[0] or node.label.endswith(labels[1])


def _predicates(nodes: list[Eojeol]) -> list[list[Eojeol]]:
    """Each predicate with its negation and auxiliaries: 안 좋다, 먹지 않았다, 볼 수 있다."""
    groups: list[list[Eojeol]] = []
    for node in filter(lambda node: node.is_predicate, nodes):
        last = groups[-1][-1] if groups else None
        between = nodes[last.index + 1 if last else 0 : node.index]
        auxiliary = not between and node.tags[0] == "VX"
        rest = " ".join(other.text for other in (*between, node))
        if last and (auxiliary or (last.tags[-1] == "ETM" and _MODAL.match(rest))):
            groups[-1] += [*between, node]
        else:
            groups.append([*(n for n in between[-1:] if n.text in _NEGATIONS), node])
    return groups


def _is_nominal(node: Eojeol) -> bool:
    """A noun, or one that carries the copula, as in 호텔입니다."""
    tags = node.tags
    return node.is_noun or ("VCP" in tags and tags[0].startswith("NN") and tags[0] != "NNB")


def _compounds(nodes: list[Eojeol]) -> list[list[Eojeol]]:
    """Runs of nouns that make one name. GSD heads these on the left, and KLUE on the right."""
    runs: list[list[Eojeol]] = []
    for node in filter(_is_nominal, nodes):
        if runs and _continues(
            runs[-1], between := nodes[runs[-1][-1].index + 1 : node.index], node
        ):
            runs[-1] += [*between, node]
        else:
            runs.append([node])
    return runs


def _continues(run: list[Eojeol], between: list[Eojeol], node: Eojeol) -> bool:
    last = run[-1]
    # Only a determiner may stand inside a compound, as in 클린턴 전 장관.
    if not last.is_bare_noun or any(other.tags != ["MM"] for other in between):
        return False
    leftward = node.label == "flat" and node.head in run
    rightward = last.label in _COMPOUND_LABELS and last.head and last.head.index >= node.index
    return bool(leftward or rightward) or last.text.count("(") > last.text.count(")")


def _with_conjuncts(
    node: Eojeol, compounds: dict[Eojeol, list[Eojeol]], before: int
) -> list[Eojeol]:
    """The compound that `node` is in, and those coordinated with it: 방과 욕실이."""
    members = list(compounds.get(node, [node]))
    for member in members:  # grows as conjuncts are found
        for child in member.children:
            if child.label in _CONJUNCT_LABELS and child.is_noun and child.index < before:
                members += [other for other in compounds[child] if other not in members]
    return sorted(members, key=lambda member: member.index)


def _modifies(modifier: list[Eojeol], phrase: list[Eojeol]) -> bool:
    tags = modifier[-1].tags
    if not tags or not any(node.head in phrase for node in modifier):
        return False
    return _is_plain_adjective(modifier[-1]) or tags[-1] == "JKG" or tags[-1].startswith("MM")


def _is_plain_adjective(node: Eojeol) -> bool:
    """As 작은 in 작은 방: it describes a noun, and makes no clause of its own."""
    tags = node.tags
    return tags[-1:] == ["ETM"] and not {"VA", "XSA"}.isdisjoint(tags) and not node.children


def _is_adverb(group: list[Eojeol]) -> bool:
    """As 밝게 in 밝게 빛난다."""
    node = group[0]
    return len(group) == 1 and "VA" in node.tags and node.text.endswith("게") and not node.children


def _phrase(typed: Typed, nodes: list[Eojeol]) -> Phrase:
    start, end = nodes[0].words[0].start, nodes[-1].words[-1].end
    text = typed(start, end)
    first, after = without_marks(text)
    bare = " ".join(unicodedata.normalize("NFC", text[first:after]).split())
    return Phrase(text[first:after], bare, start + first, start + after)


def _noun(typed: Typed, nodes: list[Eojeol]) -> Phrase:
    phrase = _phrase(typed, nodes)
    *front, last = phrase.bare.split(" ")
    tags = nodes[-1].tags
    copular = "VCP" in tags and "ETN" not in tags
    bare = " ".join([*front, _COPULA.sub("", last) if copular else without_particles(last, tags)])
    return Phrase(phrase.text, bare[slice(*without_marks(bare))], phrase.start, phrase.end)
