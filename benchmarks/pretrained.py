"""What frozen XLM-R vectors add to each model's test score, and what they cost in speed.

python benchmarks/pretrained.py WORK

Finished models and scores in WORK are reused. A sample of Bengali is trained on without the
corpus's dev part, which its owner would not have either.
"""

import random
import statistics
import sys
import time
from pathlib import Path
from types import ModuleType

import pandas
from harness import markdown

import khasi_chunker
import korean_parser
from parsing_core.plots import line_chart

ENCODERS = {"without": None, "with": "FacebookAI/xlm-roberta-base"}
SAMPLES, DRAWS = (50, 200, 1000), 3
TIMED = 100  # sentences, which is seconds with the encoder
TEST_VECTORS: dict = {}  # ten models are scored on the same Bengali sentences
WHOLE = {
    "Bengali, all": (khasi_chunker, "ltrc-bengali", "best"),
    "Telugu": (khasi_chunker, "ltrc-telugu", "best"),
    "CoNLL-2000": (khasi_chunker, "conll2000", "best"),
    "Khasi": (khasi_chunker, "khasi", "best"),
    "Khasi news": (khasi_chunker, "khasi-news", "best"),
    "GSD, `paper`": (korean_parser, "ud-korean-gsd", "paper"),
    "GSD, `best`": (korean_parser, "ud-korean-gsd", "best"),
}


def measured(
    package: ModuleType, out: Path, train: list, dev: list | None, test: list, preset: str
) -> dict[str, float]:
    """F1 or LAS on the test set, and words a second on some of its sentences."""
    row = {}
    for name, encoder in ENCODERS.items():
        if not (out / name).exists():
            package.train(train, dev, out=out / name, preset=preset, pretrained=encoder)
        model, kept = package.load(out / name), out / f"{name}.score"
        if not kept.exists():
            if encoder:
                model.pretrained.remembered = TEST_VECTORS
            scores = package.evaluate(test, model)
            kept.write_text(str(scores.las if package is korean_parser else scores.f1))
            model = package.load(out / name)  # one that remembers nothing is timed
        row[f"Score {name}"] = float(kept.read_text())
        timed = test[:TIMED] if encoder else test
        package.evaluate(test[-3:], model)  # opens the encoder
        started = time.perf_counter()
        package.evaluate(timed, model)
        row[f"Words/s {name}"] = sum(map(len, timed)) / (time.perf_counter() - started)
    print(out.name, row, file=sys.stderr, flush=True)
    return row


def main(work: Path) -> None:
    table, bengali = {}, khasi_chunker.read_splits("ltrc-bengali")
    for size in SAMPLES:
        rows = []
        for draw in range(DRAWS):
            sample, out = random.Random(draw).sample(bengali.train, size), work / f"{size}-{draw}"
            rows.append(measured(khasi_chunker, out, sample, None, bengali.test, "best"))
        table[f"Bengali, {size}"] = {k: statistics.mean(row[k] for row in rows) for k in rows[0]}
    for name, (package, corpus, preset) in WHOLE.items():
        parts, out = package.read_splits(corpus), work / f"{corpus}-{preset}"
        table[name] = measured(package, out, parts.train, parts.dev, parts.test, preset)
    print(markdown(table))

    curve = pandas.DataFrame(table).T.filter(like="Bengali", axis=0).filter(like="Score")
    curve.index = pandas.Index([*SAMPLES, len(bengali.train)], name="training sentences")
    plot = line_chart(
        curve.set_axis(["without the vectors", "with them"], axis=1), "Chunk F1 on Bengali"
    )
    plot.axes[0].set_xscale("log")
    plot.axes[0].set_xticks(curve.index, curve.index)
    plot.savefig(work / "pretrained.png", dpi=110)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
