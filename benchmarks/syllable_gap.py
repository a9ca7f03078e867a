"""Why do the syllable ends add 27 LAS in the paper, and a few here? Take the baseline apart.

python benchmarks/syllable_gap.py --work runs/gap

It trains the narrow network of `replicate --quick`, under Adam, with and without its CNN and
`RareDropout`, on two UD treebanks and on KLUE, whose labels are Sejong's.
Every run goes to `--work`/runs.csv.
"""

import argparse
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pandas

import korean_parser
from korean_parser.features import normalize
from korean_parser.replication import QUICK, QUICK_DEV

# Epochs, and the rates of RareDropout to try. The paper has none, and our preset 0.7.
CORPORA = {
    "ud-korean-gsd": (6, (0.0, 0.7)),
    "klue-dp:first-1000": (10, (0.0, 0.7)),
    "ud-korean-kaist": (2, (0.0,)),
}
FULL = replace(QUICK, schedule=korean_parser.Schedule(learning_rate=0.015))
NETWORKS = {
    "word": replace(FULL, parts=(), cnn=False),
    "word, CNN": replace(FULL, parts=()),
    "word, ends": replace(FULL, cnn=False),
    "word, CNN, ends": FULL,
}


def unknown_share(splits) -> float:
    """The percentage of test words that have no row of their own in W0."""
    counts = Counter(normalize(word.form) for sentence in splits.train for word in sentence)
    unknown = [counts[normalize(word.form)] < QUICK.min_count for s in splits.test for word in s]
    return 100 * sum(unknown) / len(unknown)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--workers", type=int)
    args = parser.parse_args()
    frames = []
    for corpus, (epochs, rates) in CORPORA.items():
        splits = korean_parser.read_splits(corpus)
        splits = replace(
            splits, dev=splits.dev[:: max(1, len(splits.dev) // QUICK_DEV)][:QUICK_DEV]
        )
        print(f"{splits}; {unknown_share(splits):.0f}% of the test words are unknown")
        for rate in rates:
            rows = {n: {"preset": replace(s, rare_dropout=rate)} for n, s in NETWORKS.items()}
            results = korean_parser.compare(
                rows,
                splits,
                out=args.work,
                seeds=args.seeds,
                epochs=epochs,
                progress=False,
                workers=args.workers,
            )
            print(f"rare_dropout {rate}\n{results.summary('UAS', 'LAS')}")
            for baseline in ("word", "word, CNN"):
                gain, error = results.difference(
                    {("word, CNN, ends", "LAS"): 1, (baseline, "LAS"): -1}
                )
                print(f"all parts lead {baseline!r} by {gain:.1f} ± {error:.1f} LAS", flush=True)
            runs = results.runs[["row", "seed", "UAS", "LAS"]]
            frames.append(runs.assign(corpus=corpus, rare_dropout=rate))
    pandas.concat(frames).round(2).to_csv(args.work / "runs.csv", index=False)


if __name__ == "__main__":
    main()
