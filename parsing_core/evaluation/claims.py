"""A paper's claims as differences between rows, and whether our runs bear them out."""

from collections.abc import Mapping
from typing import NamedTuple

Terms = Mapping[tuple[str, str], float]  # a weight for each row and measure
STANDARD_ERRORS = 2  # chance alone goes further about one time in twenty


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
