"""Tables 1 and 2 of Jeon, Choi and Park: their rows, and their figures on the Sejong corpus."""

from dataclasses import replace

from korean_parser.settings import PAPER, SYLLABLE_PARTS
from parsing_core.evaluation.experiments import Rows

BASELINE, END_TO_END = "baseline", "W1 W2 Wl-1 Wl"
_PARTS = dict(zip(END_TO_END.split(), SYLLABLE_PARTS, strict=True))

TABLE_1 = {
    BASELINE: {"UAS": 76.4, "LAS": 57.5},
    "W1 W2": {"UAS": 80.0, "LAS": 64.4},
    "W1 Wl-1": {"UAS": 85.3, "LAS": 77.6},
    "W1 Wl": {"UAS": 85.8, "LAS": 79.4},
    "W2 Wl-1": {"UAS": 85.0, "LAS": 77.2},
    "W2 Wl": {"UAS": 86.0, "LAS": 79.7},
    "Wl-1 Wl": {"UAS": 86.5, "LAS": 80.9},
    "W1 W2 Wl-1": {"UAS": 85.8, "LAS": 78.5},
    "W1 W2 Wl": {"UAS": 87.0, "LAS": 81.3},
    "W1 Wl-1 Wl": {"UAS": 87.8, "LAS": 82.9},
    "W2 Wl-1 Wl": {"UAS": 87.8, "LAS": 82.9},
    END_TO_END: {"UAS": 88.6, "LAS": 84.2},
}
TABLE_2 = {
    "no POS": {"UAS": 76.40, "LAS": 57.47, "ms a sentence": 87, "MB": 3240},
    "with a tagger": {"UAS": 89.04, "LAS": 86.13, "ms a sentence": 145, "MB": 4840},
    "end to end": {"UAS": 88.64, "LAS": 84.27, "ms a sentence": 89, "MB": 3319},
}

# Table 1 as arguments for `train`. Every row has W0 and the CNN; its name lists what it adds.
SYLLABLE_ROWS: Rows = {
    name: {"preset": replace(PAPER, parts=tuple(_PARTS[w] for w in name.split() if w in _PARTS))}
    for name in TABLE_1
}


def tagger_row(tagger: str) -> Rows:
    """The middle row of Table 2: the baseline, with each word's first and last POS tag."""
    return {tagger: {"preset": replace(PAPER, parts=(), pos_tags=tagger)}}
