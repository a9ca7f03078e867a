"""Precision, recall and F1, and a paper's claims as differences between such measures."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

# A measure that is a ratio of two sums, as the pair that each test sentence adds to them.
Ratio = Sequence[Sequence[float]]
Measures = dict[str, float | Ratio]
Terms = Mapping[tuple[str, str], float]  # a weight for each row and measure
STANDARD_ERRORS = 2  # chance alone goes further about one time in twenty


@dataclass(frozen=True)
class Matches:
    """Counts, and percentages that are 0 when there is nothing to divide by."""

    gold: int
    predicted: int
    correct: int

    @property
    def precision(self) -> float:
        return 100 * self.correct / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return 100 * self.correct / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 200 * self.correct / max(self.gold + self.predicted, 1)


def count_matches[T](gold: Iterable[T], found: Iterable[T], right: Iterable[T]) -> dict[T, Matches]:
    """Counts for each group, the commonest first. Each item is given as the name of its group."""
    counts = Counter(gold), Counter(found), Counter(right)
    groups = sorted({*counts[0], *counts[1]}, key=lambda group: (-counts[0][group], group))
    return {group: Matches(*(count[group] for count in counts)) for group in groups}


def as_dicts(groups: Mapping[str, Matches]) -> dict[str, dict[str, float]]:
    return {
        name: {"precision": m.precision, "recall": m.recall, "f1": m.f1, **vars(m)}
        for name, m in groups.items()
    }


def matches_table(title: str, groups: Mapping[str, Matches]) -> str:
    rows = [
        f"{name:<12}{m.precision:>10.2f}{m.recall:>8.2f}{m.f1:>8.2f}{m.gold:>8,}"
        for name, m in groups.items()
    ]
    return "\n".join([f"{title:<12}{'precision':>10}{'recall':>8}{'F1':>8}{'gold':>8}", *rows])


class Claim(NamedTuple):
    """It holds if the weighted sum of `terms` is above `threshold`."""

    text: str
    terms: Terms
    paper: float | None  # the same sum in the paper's tables
    threshold: float = 0.0

    def verdict(self, difference: float, standard_error: float) -> str:
        if abs(difference - self.threshold) <= STANDARD_ERRORS * standard_error:
            return "within chance"
        return "holds" if difference > self.threshold else "fails"


def lead(row: str, other: str, measure: str) -> Terms:
    return {(row, measure): 1, (other, measure): -1}
