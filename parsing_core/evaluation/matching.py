"""Precision, recall and F1 over arcs or chunks."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter

# A measure that is a ratio of two sums, as the pair that each test sentence adds to them.
Ratio = Sequence[Sequence[float]]
Measures = dict[str, float | Ratio]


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


def match(gold: Sequence[object], predicted: Sequence[object], fields: Sequence[str]) -> Matches:
    """An item is correct if a gold one has the same values in all these fields."""
    key = attrgetter(*fields)
    return Matches(len(gold), len(predicted), len({*map(key, gold)} & {*map(key, predicted)}))


def match_by(
    group: str, gold: Sequence[object], predicted: Sequence[object], fields: Sequence[str]
) -> dict[str, Matches]:
    """The same for each value of the field `group`, the commonest first."""
    groups: dict[str, tuple[list[object], list[object]]] = defaultdict(lambda: ([], []))
    for side, items in enumerate((gold, predicted)):
        for item in items:
            groups[getattr(item, group)][side].append(item)
    ordered = sorted(groups, key=lambda name: (-len(groups[name][0]), name))
    return {name: match(*groups[name], fields) for name in ordered}


def share_right_by(
    group: str, gold: Sequence[object], predicted: Sequence[object], fields: Sequence[str]
) -> dict[str, float]:
    """The percentage of gold items that were found, for each value of their field `group`."""
    key = attrgetter(*fields)
    found = set(map(key, predicted))
    totals = Counter(getattr(item, group) for item in gold)
    right = Counter(getattr(item, group) for item in gold if key(item) in found)
    return {name: 100 * right[name] / total for name, total in totals.most_common()}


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
