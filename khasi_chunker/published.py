"""Tables 1 to 5 of Tham: their rows, their figures on Tham's Khasi corpus, and their claims."""

from dataclasses import replace

from khasi_chunker.settings import PAPER
from parsing_core.evaluation.experiments import Rows
from parsing_core.evaluation.measures import Claim, lead


def _scores(precision: float, recall: float, f1: float) -> dict[str, float]:
    return {"precision": precision, "recall": recall, "F1": f1}


HMM, LARGEST = "HMM", "BiGRU 256"
TABLE_1 = {
    HMM: _scores(94.39, 96.65, 95.51),
    "GRU 64": _scores(91.9, 93.92, 92.9),
    "GRU 128": _scores(91.71, 93.77, 92.73),
    "GRU 256": _scores(91.17, 94.99, 93.04),
}
TABLE_2 = {
    HMM: TABLE_1[HMM],
    "BiGRU 64": _scores(97.11, 98.06, 97.58),
    "BiGRU 128": _scores(98.45, 98.79, 98.62),
    LARGEST: _scores(98.79, 99.03, 98.91),
}
TABLE_3 = {"NP": _scores(97.87, 98.24, 98.05), "VP": _scores(99.8, 99.9, 99.85)}
TABLE_4 = {LARGEST: {**_scores(89.59, 90.24, 89.91), "POS accuracy": 95.68}}
TABLE_5 = {"NP": _scores(85.0, 85.24, 85.12), "VP": _scores(94.57, 95.72, 95.14)}

# The networks of Tables 1 and 2, as arguments for `train`.
GRU_ROWS: Rows = {
    f"{kind} {units}": {"preset": replace(PAPER, units=units, bidirectional=kind == "BiGRU")}
    for kind in ("GRU", "BiGRU")
    for units in (64, 128, 256)
}

# Not in the paper, which takes the `POS.CHUNK` labels for granted.
UNTRANSFORMED = f"{LARGEST}, chunk tags alone"

_VP_LEAD = {(LARGEST, "VP F1"): 1, (LARGEST, "NP F1"): -1}
_VP_LEAD_GROWS = {(row, f"tagged {measure}"): sign for (row, measure), sign in _VP_LEAD.items()}
_VP_LEAD_GROWS |= {term: -sign for term, sign in _VP_LEAD.items()}
CLAIMS = [
    Claim("The HMM beats a one-way GRU", lead(HMM, "GRU 256", "F1"), 2.47),
    Claim("A BiGRU beats a one-way GRU", lead(LARGEST, "GRU 256", "F1"), 5.87),
    Claim("A BiGRU beats the HMM", lead(LARGEST, HMM, "F1"), 3.4),
    Claim("256 units beat 64", lead(LARGEST, "BiGRU 64", "F1"), 1.33),
    Claim("POS.CHUNK labels beat chunk tags alone", lead(LARGEST, UNTRANSFORMED, "F1"), None),
    Claim("VPs are easier than NPs", _VP_LEAD, 1.8),
    Claim("A real tagger costs F1", {(LARGEST, "F1"): 1, (LARGEST, "tagged F1"): -1}, 9.0),
    Claim("It costs NPs more than VPs", _VP_LEAD_GROWS, 8.22),
]
