"""Table 1's first and last row with twice the preset's epochs, to see whether they converged."""

import sys

import korean_parser
from korean_parser.published import BASELINE, END_TO_END, SYLLABLE_ROWS

if __name__ == "__main__":
    rows = {name: SYLLABLE_ROWS[name] for name in (BASELINE, END_TO_END)}
    results = korean_parser.compare(rows, out=sys.argv[1], epochs=40)
    print(results.summary())
    gain, error = results.difference({(END_TO_END, "LAS"): 1, (BASELINE, "LAS"): -1})
    print(f"The ends add {gain:.2f} ± {error:.2f} LAS.")
