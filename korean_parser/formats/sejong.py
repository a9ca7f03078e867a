"""Sejong's bracketed trees, converted to dependencies between eojeols.

At each node, the last leaf of a child depends on the last leaf of the whole node. A word's label
is its own leaf's tag, as in KLUE. A tree that cannot be read gives a sentence without heads.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import partial

from korean_parser.sentence import Sentence
from korean_parser.word import Word
from parsing_core import InputError
from parsing_core.checks import MAX_SENTENCE_WORDS
from parsing_core.files.text import NumberedLine, TextFile, check_lines

MAX_NESTING = 2 * MAX_SENTENCE_WORDS  # a word adds one level to a binary tree, or two at most
# Brackets are not escaped, so a leaf runs to the first bracket that follows a POS tag.
_TOKEN = re.compile(
    r"\((?P<tag>[A-Z]\w*+)[ \t+]++(?!\([A-Z])(?P<leaf>.{0,500}?/[A-Z]+)[ \t]*\)"
    r"|(?P<open>\([A-Z]\w*)|(?P<close>\))|\S"
)
_letters = partial(unicodedata.normalize, "NFKD")
_MORPHEME = re.compile(r"(\S*?)/([A-Z]+)(?:\s*\+\s*|$)")


@dataclass
class _Leaf:
    tag: str
    morphemes: list[tuple[str, str]]
    head: int | None = None  # a leaf's position


def read_sejong(file: TextFile, lines: Iterable[NumberedLine]) -> Iterator[Sentence]:
    start, text, tree = 0, "", list[str]()
    for number, line in lines:
        line = line.strip()
        if line.startswith(";"):
            if text:
                yield _sentence(text, tree, f"{file}, line {start}")
            start, text, tree = number, re.sub(r"^;\s*(Q\d+\s+)?", "", line), []
        elif start and line and not line.startswith("<"):
            tree.append(line)
            check_lines(file, start, len(tree))
        elif line.startswith("(") and _TOKEN.match(line).lastgroup:  # type: ignore[union-attr]
            raise file.error(number, "a tree has no sentence above it; add a line `; sentence`")
    if text:
        yield _sentence(text, tree, f"{file}, line {start}")


def _sentence(text: str, tree: list[str], source: str) -> Sentence:
    words = [Word(index, form) for index, form in enumerate(text.split(), 1)]
    leaves = _leaves("\n".join(tree), source)
    owners = _owners(leaves, words) if len(words) <= len(leaves) <= MAX_SENTENCE_WORDS else []
    # Where an eojeol has several leaves, the last one's head stands.
    for leaf, word in zip(leaves, owners, strict=False):
        word.head = 0 if leaf.head is None else owners[leaf.head].id
        word.label = _label(word.label, leaf.tag)
        for morpheme, tag in leaf.morphemes:
            first = word.xpos == "_"
            word.lemma = morpheme if first else f"{word.lemma} {morpheme}"
            word.xpos = tag if first else f"{word.xpos}+{tag}"
    return Sentence.from_words(words, text, source)


def _label(so_far: str, tag: str) -> str:
    """An eojeol's label after one more leaf. As in KLUE, NP, R_PRN and X_SBJ make NP_SBJ."""
    category, before = tag.partition("_")[0], so_far.partition("_")[0]
    if before in ("", "L", "R") or category not in ("X", "L", "R"):
        return tag
    return before + tag[1:] if category == "X" else so_far  # a particle, or else a bracket


def _leaves(tree: str, source: str) -> list[_Leaf]:
    """The leaves with their heads, or none if the brackets do not make one tree."""
    leaves: list[_Leaf] = []
    nodes: list[list[int]] = [[]]  # for each open node, the last leaf of each of its children
    for token in _TOKEN.finditer(tree):
        if token["leaf"]:
            nodes[-1].append(len(leaves))
            morphemes = [(form or "+", tag) for form, tag in _MORPHEME.findall(token["leaf"])]
            leaves.append(_Leaf(token["tag"], morphemes))
        elif token["open"]:
            nodes.append([])
            if len(nodes) > MAX_NESTING + 1:
                problem = f"brackets are nested over {MAX_NESTING:,} deep"
                raise InputError(f"{source}: {problem}; close them, or split the sentence")
        elif token["close"] and len(nodes) > 1 and nodes[-1]:
            *dependents, head = nodes.pop()
            for dependent in dependents:
                leaves[dependent].head = head
            nodes[-1].append(head)
        elif len(nodes) > 1:  # outside the tree, a stray character does no harm
            return []
    return leaves if [len(node) for node in nodes] == [1] else []


def _owners(leaves: list[_Leaf], words: list[Word]) -> list[Word]:
    """The eojeol that each leaf belongs to, or none if they cannot be matched."""
    if len(leaves) == len(words):
        return words
    # Morphemes do not spell their word (하+았 is 했), but most of their letters agree.
    spelt = [_letters("".join(form for form, _ in leaf.morphemes)) for leaf in leaves]
    written = [_letters(word.form) for word in words]
    leaf_at = [index for index, letters in enumerate(spelt) for _ in letters]
    word_at = [index for index, letters in enumerate(written) for _ in letters]
    votes: list[Counter[int]] = [Counter() for _ in leaves]
    matcher = SequenceMatcher(None, "".join(spelt), "".join(written), autojunk=False)
    for change, a, a_end, b, b_end in matcher.get_opcodes():
        for i, j in zip(range(a, a_end), range(b, b_end), strict=False):
            votes[leaf_at[i]][word_at[j]] += 2 if change == "equal" else 1
    owners: list[int] = []
    for vote in votes:
        owners.append(vote.most_common(1)[0][0] if vote else owners[-1] if owners else 0)
    return [words[index] for index in owners] if len(set(owners)) == len(words) else []
