"""Attachment scores, counted as the official UD scorer counts them."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from korean_parser.formats import Treebank, read_corpus
from korean_parser.parser import Parser, load
from korean_parser.sentence import Sentence
from korean_parser.word import Word
from parsing_core.checks import check_distinct
from parsing_core.errors import InputError
from parsing_core.evaluation.matching import (
    Matches,
    as_dicts,
    match,
    match_by,
    matches_table,
    share_right_by,
)
from parsing_core.files.text import PathLike

ARC_LENGTHS = ("root", "1", "2", "3-6", "7+")
DEPTHS = ("root", "1", "2", "3", "4", "5+")  # how many arcs lie between a word and the root
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Scores:
    """Percentages over all words, punctuation included; F1 where the tokens differ from gold.

    `las` ignores label subtypes (`acl:relcl` is `acl`), as the UD scorer does; `las_full` does not.
    """

    uas: float
    las: float
    las_full: float
    words: int
    sentences: int
    by_label: dict[str, Matches]  # of head and label together
    by_length: dict[str, Matches]  # likewise
    uas_by_label: dict[str, float]  # the share of each gold label's words with the right head
    uas_by_length: dict[str, Matches]  # of the head alone
    las_by_depth: dict[str, float]  # by a word's distance to the root in the gold tree

    def to_dict(self) -> dict[str, Any]:
        grouped = ("by_label", "by_length", "uas_by_length")
        return vars(self) | {name: as_dicts(getattr(self, name)) for name in grouped}

    def __str__(self) -> str:
        depths = ", ".join(f"{depth}: {las:.2f}" for depth, las in self.las_by_depth.items())
        return (
            f"UAS {self.uas:.2f}  LAS {self.las:.2f}  (with label subtypes {self.las_full:.2f})\n"
            f"{self.words:,} words in {self.sentences:,} sentences\n\n"
            f"{matches_table('label', self.by_label)}\n\n"
            f"{matches_table('arc length', self.by_length)}\n\n"
            f"LAS by distance to the root: {depths}"
        )


def evaluate(
    gold: Treebank,
    model: PathLike | Parser = "ud",
    *,
    raw_text: bool = False,
    encoding: str | None = None,
) -> Scores:
    """Parse the gold sentences' words, without their annotation, and score the result.

    With `raw_text`, the sentences are joined by spaces, and the model must also split them.
    """
    return score(*gold_and_parsed(gold, model, raw_text, encoding))


def gold_and_parsed(
    gold: Treebank, model: PathLike | Parser, raw_text: bool = False, encoding: str | None = None
) -> tuple[list[Sentence], list[Sentence]]:
    sentences = read_corpus(gold, "test", encoding)
    headless = [s for s in sentences if any(word.head is None for word in s)]
    if len(headless) == len(sentences):
        raise InputError(f"{headless[0].source}: the words have no heads; give a parsed treebank")
    if headless:
        message = "%d gold sentences lack heads and count as errors; the first is at %s."
        logger.warning(message, len(headless), headless[0].source)
    parser = model if isinstance(model, Parser) else load(model)
    if parser.scheme.is_foreign_to(sentences):
        logger.warning(
            "The model knows none of these labels; choose one with the same conventions."
        )
    if raw_text:
        return sentences, parser.parse(" ".join(sentence.text for sentence in sentences))
    keep_tags = parser.settings.pos_tags == "given"  # then they are the model's input
    blank = (sentence.without_annotation(keep_tags) for sentence in sentences)
    return sentences, list(parser.parse_sentences(blank))


def score(gold: Iterable[Sentence], parsed: Iterable[Sentence]) -> Scores:
    """Compare two analyses of the same text. They may split it differently."""
    gold, parsed = list(gold), list(parsed)
    check_distinct([s.words for s in gold], [s.words for s in parsed])
    expected, found = _arcs(gold), _arcs(parsed)
    unlabelled, labelled = ("word", "head"), ("word", "head", "label")

    def by_length(fields: tuple[str, ...]) -> dict[str, Matches]:
        groups = match_by("length", expected, found, fields)
        return {length: groups[length] for length in ARC_LENGTHS if length in groups}

    by_depth = share_right_by("depth", expected, found, labelled)
    return Scores(
        uas=match(expected, found, unlabelled).f1,
        las=match(expected, found, labelled).f1,
        las_full=match(expected, found, (*unlabelled, "whole_label")).f1,
        words=len(expected),
        sentences=len(gold),
        by_label=match_by("label", expected, found, labelled),
        by_length=by_length(labelled),
        uas_by_label=share_right_by("label", expected, found, unlabelled),
        uas_by_length=by_length(unlabelled),
        las_by_depth={depth: by_depth[depth] for depth in DEPTHS if depth in by_depth},
    )


class _Arc(NamedTuple):
    word: object  # a word is known by the characters that it covers
    head: object
    label: str
    whole_label: str
    length: str
    depth: str


def _arcs(sentences: Iterable[Sentence]) -> list[_Arc]:
    arcs, position = [], 0
    for sentence in sentences:
        spans: dict[int | None, object] = {0: "root"}
        for word in sentence:
            size = len("".join(word.form.split()))
            spans[word.id] = (position, position + size)
            position += size
        heads = {word.id: word.head for word in sentence}
        for word in sentence:
            label = word.label.partition(":")[0]
            groups = (_length(word), _depth(word, heads))
            arcs.append(_Arc(spans[word.id], spans.get(word.head), label, word.label, *groups))
    return arcs


def _length(word: Word) -> str:
    distance = abs(word.head - word.id) if word.head else 0
    return "7+" if distance >= 7 else ARC_LENGTHS[min(distance, 3)]


def _depth(word: Word, heads: dict[int, int | None]) -> str:
    depth, above = 0, word.head
    while above and depth < len(DEPTHS) - 1:  # the limit also ends a cycle
        depth, above = depth + 1, heads.get(above)
    return DEPTHS[depth]
