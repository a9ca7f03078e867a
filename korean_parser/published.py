"""Tables 1 and 2 of Jeon, Choi and Park: their rows, figures on Sejong, and claims."""

from dataclasses import replace

from korean_parser.settings import PAPER, SYLLABLE_PARTS
from parsing_core.evaluation.experiments import Rows
from parsing_core.evaluation.measures import Claim, lead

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


def claims(tagger: str) -> list[Claim]:
    ends, over_tagger = lead(END_TO_END, BASELINE, "LAS"), lead(END_TO_END, tagger, "LAS")
    triples = {("W1 Wl-1 Wl", "LAS"): -0.5, ("W2 Wl-1 Wl", "LAS"): -0.5}  # the paper's best two
    return [
        Claim("The syllable ends add LAS", ends, 26.7),
        Claim("They add at least half of the paper's gain", ends, 26.7, threshold=26.7 / 2),
        Claim("All four beat the best triples", {(END_TO_END, "LAS"): 1, **triples}, 1.3),
        Claim("The last two beat the first two", lead("Wl-1 Wl", "W1 W2", "LAS"), 16.5),
        Claim("POS tags add LAS", lead(tagger, BASELINE, "LAS"), 28.66),
        Claim("End to end loses under 2 LAS to a tagger", over_tagger, -1.86, threshold=-2),
        Claim("It saves time (ms a sentence)", lead(tagger, END_TO_END, "ms a sentence"), 56),
        Claim("It saves memory (MB)", lead(tagger, END_TO_END, "MB"), 1521),
    ]
