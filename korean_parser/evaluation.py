"""How good a parser is: attachment scores, as the official UD scorer counts them, and mistakes."""

import logging
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from operator import attrgetter
from os.path import commonprefix
from typing import TYPE_CHECKING, Any

import numpy as np

from korean_parser.formats import Treebank, read_corpus
from korean_parser.parser import Parser, load
from korean_parser.sentence import Sentence, draw
from korean_parser.text.lemmas import treebank_lemma
from korean_parser.text.tokens import INVISIBLE_CHARACTER
from korean_parser.word import Word
from parsing_core import InputError, PathLike
from parsing_core.checks import check_distinct
from parsing_core.evaluation.measures import Matches, as_dicts, count_matches, matches_table
from parsing_core.svg import Glosses, Svg

if TYPE_CHECKING:
    from parsing_core.evaluation.error_study import ErrorStudy

EXTRA_COLUMNS = {"upos": "UPOS", "xpos": "XPOS", "lemma": "lemmas"}
ARC_LENGTHS = ("root", "1", "2", "3-6", "7+")
DEPTHS = ("root", "1", "2", "3", "4", "5+")  # how many arcs lie between a word and the root
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Scores:
    """Percentages over all words, punctuation included; F1 where the tokens differ from gold.

    `las` ignores label subtypes (`acl:relcl` is `acl`), as the UD scorer does; `las_full` does not.
    `upos`, `xpos` and `lemmas` are None unless that column was both predicted and known.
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
    upos: float | None
    xpos: float | None
    lemmas: float | None  # against the dictionary forms that the gold morphemes spell

    def to_dict(self) -> dict[str, Any]:
        grouped = ("by_label", "by_length", "uas_by_length")
        return vars(self) | {name: as_dicts(getattr(self, name)) for name in grouped}

    def __str__(self) -> str:
        depths = ", ".join(f"{depth}: {las:.2f}" for depth, las in self.las_by_depth.items())
        extras = {"UPOS": self.upos, "XPOS": self.xpos, "lemmas": self.lemmas}
        shown = "".join(f"  {name} {x:.2f}" for name, x in extras.items() if x is not None)
        return (
            f"UAS {self.uas:.2f}  LAS {self.las:.2f}  (with label subtypes {self.las_full:.2f})"
            f"{shown}\n"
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
    parser = model if isinstance(model, Parser) else load(model)
    scores = score(*gold_and_parsed(gold, parser, raw_text, encoding))
    return scores if "xpos" in parser.extra_columns else replace(scores, xpos=None)  # if given


def gold_and_parsed(
    gold: Treebank, parser: Parser, raw_text: bool = False, encoding: str | None = None
) -> tuple[list[Sentence], list[Sentence]]:
    sentences = read_corpus(gold, "test", encoding)
    headless = [s for s in sentences if any(word.head is None for word in s)]
    if len(headless) == len(sentences):
        raise InputError(f"{headless[0].source}: the words have no heads; give a parsed treebank")
    if headless:
        message = "%d gold sentences lack heads and count as errors; the first is at %s."
        logger.warning(message, len(headless), headless[0].source)
    if parser.scheme.is_foreign_to(sentences):
        logger.warning("The model knows none of these labels; choose one of their convention.")
    if raw_text:
        return sentences, parser.parse(" ".join(sentence.text for sentence in sentences))
    return sentences, parser.parse_copies(sentences)


def score(gold: Iterable[Sentence], parsed: Iterable[Sentence]) -> Scores:
    """Compare two analyses of the same text. They may split it differently."""
    gold, parsed = list(gold), list(parsed)
    check_distinct([s.words for s in gold], [s.words for s in parsed])
    expected, found = _Arcs(gold), _Arcs(parsed)
    if expected.text != found.text:
        same = len(commonprefix([expected.text, found.text]))
        parting = " and ".join(repr(arcs.text[same : same + 10]) for arcs in (expected, found))
        remedy = "parse the gold sentences' words"
        raise InputError(f"the two analyses have different words, from {parting} on; {remedy}")
    _, ours, theirs = np.intersect1d(expected.spans, found.spans, return_indices=True)
    attached = (expected.heads[ours] == found.heads[theirs]) & expected.has_head[ours]
    labelled = attached & (expected.labels[ours] == found.labels[theirs])
    fully_labelled = attached & (expected.whole_labels[ours] == found.whole_labels[theirs])

    def f1(right: np.ndarray) -> float:
        return Matches(len(expected.words), len(found.words), int(right.sum())).f1

    def by(
        gold_groups: np.ndarray, found_groups: np.ndarray, right: np.ndarray
    ) -> dict[Any, Matches]:
        """The same counts for each group of words, the commonest first."""
        hits = gold_groups[ours][right & (gold_groups[ours] == found_groups[theirs])]
        return count_matches(gold_groups.tolist(), found_groups.tolist(), hits.tolist())

    def recall_by(groups: np.ndarray, right: np.ndarray) -> dict[Any, float]:
        counts = count_matches(groups.tolist(), [], groups[ours][right].tolist())
        return {name: matches.recall for name, matches in counts.items()}

    def by_length(right: np.ndarray) -> dict[str, Matches]:
        groups = by(expected.lengths, found.lengths, right)
        return {ARC_LENGTHS[index]: groups[index] for index in sorted(groups)}

    truths, guesses = [expected.words[i] for i in ours], [found.words[i] for i in theirs]
    extras: dict[str, float | None] = dict.fromkeys(EXTRA_COLUMNS)
    for name in EXTRA_COLUMNS:
        if any(getattr(guess, name) != "_" for guess in found.words):
            share = _share_right(truths, guesses, name)
            extras[name] = share and share * f1(np.ones(len(ours))) / 100  # of the matched words
    by_depth = recall_by(expected.depths, labelled)
    return Scores(
        uas=f1(attached),
        las=f1(labelled),
        las_full=f1(fully_labelled),
        words=len(expected.words),
        sentences=len(gold),
        by_label=by(expected.labels, found.labels, labelled),
        by_length=by_length(labelled),
        uas_by_label=recall_by(expected.labels, attached),
        uas_by_length=by_length(attached),
        las_by_depth={DEPTHS[depth]: by_depth[depth] for depth in sorted(by_depth)},
        upos=extras["upos"],
        xpos=extras["xpos"],
        lemmas=extras["lemma"],
    )


def column_scores(
    gold: Sequence[Sentence], parsed: Sequence[Sentence], extra_columns: Sequence[str]
) -> dict[str, float]:
    """The few scores that training watches, on gold tokens. A blank gold field is never wrong."""
    truths, guesses = ([word for s in side for word in s.words] for side in (gold, parsed))
    pairs = zip(truths, guesses, strict=True)
    right = [a.head == b.head and a.label in (b.label, "_") for a, b in pairs]
    has_labels = any(truth.label != "_" for truth in truths)
    scores = {"LAS with subtypes" if has_labels else "UAS": 100 * sum(right) / len(right)}
    for name in extra_columns:
        if (share := _share_right(truths, guesses, name)) is not None:
            scores[EXTRA_COLUMNS[name]] = share
    return scores


def _share_right(truths: list[Word], guesses: list[Word], column: str) -> float | None:
    """A percentage of the words whose gold field is known, or None if none is."""
    pairs = zip(truths, guesses, strict=True)
    if column == "lemma":
        dictionary_form = cache(treebank_lemma)
        right = [
            guess.lemma in (lemma, truth.lemma)
            for truth, guess in pairs
            if (lemma := dictionary_form(unicodedata.normalize("NFC", truth.lemma), truth.xpos))
        ]
    else:
        tag = attrgetter(column)
        right = [tag(truth) == tag(guess) for truth, guess in pairs if tag(truth) != "_"]
    return 100 * sum(right) / len(right) if right else None


class _Arcs:
    """Arrays with a row for each word. A word is known by the span of characters that it covers."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.words = [word for sentence in sentences for word in sentence.words]
        letters = list(map(cache(_letters), [word.form for word in self.words]))
        self.text = "".join(letters)
        sizes = np.array([len(form) for form in letters], np.int64)
        self.spans = (np.cumsum(sizes) << 24) + sizes  # its end and its size, as one number

        ids = np.array([word.id for word in self.words], int)
        head_ids = np.array([-1 if word.head is None else word.head for word in self.words], int)
        counts = np.array([len(sentence) for sentence in sentences], int)
        self.has_head = (head_ids >= 0) & (head_ids <= np.repeat(counts, counts))
        below_a_word = self.has_head & (head_ids > 0)
        rows = np.arange(len(ids))
        head_rows = np.where(below_a_word, rows + head_ids - ids, rows)
        self.heads = np.where(below_a_word, self.spans[head_rows], -np.abs(head_ids))

        self.whole_labels = np.array([word.label for word in self.words], object)
        self.labels = np.array([_relation(word.label) for word in self.words], object)
        self.lengths = np.digitize(np.abs(head_rows - rows), [1, 2, 3, 7])  # as in ARC_LENGTHS
        self.depths = np.zeros(len(ids), int)
        for _ in DEPTHS[1:]:  # the limit also ends a cycle
            self.depths = np.where(below_a_word, self.depths[head_rows] + 1, 0)


def _letters(form: str) -> str:
    return unicodedata.normalize("NFC", INVISIBLE_CHARACTER.sub("", "".join(form.split())))


def study_errors(
    gold: Treebank, model: PathLike | Parser = "ud", *, encoding: str | None = None
) -> "ErrorStudy":
    """Parse as `evaluate` does, and keep each word's outcome. Right means right under LAS."""
    import pandas  # slow to import, and parsing does without it

    from parsing_core.evaluation.error_study import ErrorStudy

    parser = model if isinstance(model, Parser) else load(model)
    truths, parses = gold_and_parsed(gold, parser, raw_text=False, encoding=encoding)
    words = pandas.DataFrame(
        {
            "sentence": index,
            "form": truth.form,
            "gold": _relation(truth.label),
            "predicted": _relation(guess.label),
            "right head": truth.head == guess.head,
        }
        for index, pair in enumerate(zip(truths, parses, strict=True))
        for truth, guess in zip(*pair, strict=True)
    )
    words["right"] = words["right head"] & (words["gold"] == words["predicted"])

    def draw_pairs(indices: list[int], glosses: Glosses) -> Svg:
        sentences, titles, marked = [], [], []
        for index in indices:
            right = words["right"][words["sentence"] == index]
            wrong = {position for position, is_right in enumerate(right, 1) if not is_right}
            sentences += [truths[index], parses[index]]
            titles += [f"Sentence {index}: gold", "predicted, with errors in red"]
            marked += [set(), wrong]
        return draw(sentences, titles, glosses=glosses, marked=marked)

    return ErrorStudy(truths, parses, words, draw_pairs)


@cache
def _relation(label: str) -> str:
    return label.partition(":")[0]
