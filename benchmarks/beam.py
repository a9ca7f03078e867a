"""What keeping more than one candidate buys and costs, for a stack-pointer model on GSD's test set.

python benchmarks/beam.py [MODEL]
"""

import sys
import time

from harness import ROUNDS, markdown

import korean_parser


def main(model: str = "paper-demo") -> None:
    gold, table = korean_parser.read_treebank("ud-korean-gsd:test"), {}
    for width in (1, 4, 8):
        parser, seconds = korean_parser.load(model, beam=width), []
        for _ in range(ROUNDS):
            blank = [sentence.without_annotation() for sentence in gold]
            started = time.process_time()
            parsed = list(parser.parse_sentences(blank))
            seconds.append(time.process_time() - started)
        scores = korean_parser.score(gold, parsed)
        table[f"beam {width}"] = {
            "UAS": scores.uas,
            "LAS": scores.las,
            "Words/s": scores.words / sorted(seconds)[ROUNDS // 2],
            **{f"Depth {depth}": las for depth, las in scores.las_by_depth.items()},
        }
    print(markdown(table))


if __name__ == "__main__":
    main(*sys.argv[1:])
