"""Our chunkers beside CRFsuite and the HMM, with default settings. Finished models are reused."""

import json
import statistics
import sys
import time
from dataclasses import replace
from pathlib import Path

from harness import HERE, ROUNDS, arguments, bar_charts, markdown, measure, processor, run

import khasi_chunker
from khasi_chunker import HmmChunker, Sentence, evaluate, read_corpus, score

SYSTEMS = HERE / "chunking_systems.py"
CORPORA = {"CoNLL-2000": "conll2000", "Bengali": "ltrc-bengali", "Telugu": "ltrc-telugu"}
RUNS = {
    "words": ({}, 3),
    "words+pos": ({"features": "words+pos"}, 3),
    "paper": ({"preset": "paper"}, 1),
}  # options and number of seeds


def our_model(corpus: str, kind: str, seed: int, work: Path) -> Path:
    out = work / corpus / f"{kind}-{seed}"
    if not out.exists():
        dev = None if corpus == "conll2000" else corpus  # which has no dev part
        started = time.process_time()
        khasi_chunker.train(corpus, dev, out=out, seed=seed, **RUNS[kind][0])
        out.with_suffix(".seconds").write_text(str(time.process_time() - started))
    return out


def as_json(corpus: str, split: str, work: Path) -> Path:
    path = work / corpus / f"{split}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps([[s.forms, s.pos, s.tags] for s in read_corpus(corpus, split)]))
    return path


def train_crfsuite(corpus: str, peers: str, work: Path) -> None:
    for kind in ("tagger", "words", "words+pos"):
        if not (model := work / corpus / f"{kind}.crfsuite").exists():
            run([peers, SYSTEMS, "train", model, as_json(corpus, "train", work)], pinned=False)


def f1(gold: list[Sentence], tags: list[list[str]]) -> float:
    return score(gold, [replace(s, tags=row) for s, row in zip(gold, tags, strict=True)]).f1


def compare(corpus: str, peers: str, work: Path) -> dict[str, object]:
    models = {k: [our_model(corpus, k, s, work) for s in range(n)] for k, (_, n) in RUNS.items()}
    train_crfsuite(corpus, peers, work)
    gold, test = read_corpus(corpus, "test"), as_json(corpus, "test", work)
    ours = {kind: [evaluate(gold, model).f1 for model in models[kind]] for kind in RUNS}
    cascade = evaluate(gold, models["paper"][0], predict_pos=True)

    def spread(kind: str) -> str:
        return f"{statistics.mean(ours[kind]):.2f} ± {statistics.stdev(ours[kind]):.2f}"

    def crfsuite(system: str) -> list[object]:
        return [peers, SYSTEMS, system, work / corpus, test]

    timed = ([sys.executable, SYSTEMS, "ours", models["words"][0], test], crfsuite("cascade"))
    rounds = [[measure(command)["seconds"] for command in timed] for _ in range(ROUNDS)]
    speeds = [sum(map(len, gold)) / statistics.median(times) for times in zip(*rounds, strict=True)]
    minutes = {k: float(m[0].with_suffix(".seconds").read_text()) / 60 for k, m in models.items()}
    fewer_errors = 1 - (100 - statistics.mean(ours["words"])) / (100 - cascade.f1)
    return {
        "Words only: `best`": spread("words"),
        "Words only: CRFsuite": f1(gold, measure(crfsuite("words"))["tags"]),
        "Words only: CRFsuite's tagger, then its chunker": f1(
            gold, measure(crfsuite("cascade"))["tags"]
        ),
        "Words only: HMM tagger, then `paper`": cascade.f1,
        "The HMM tagger's accuracy": cascade.pos_accuracy,
        "Fewer errors with `best` than with that cascade": f"{fewer_errors:.0%}",
        "Words and gold POS: `best`": spread("words+pos"),
        "Words and gold POS: CRFsuite": f1(gold, measure(crfsuite("words+pos"))["tags"]),
        "Gold POS only: `paper`": ours["paper"][0],
        "Gold POS only: specialised HMM": evaluate(gold, HmmChunker(read_corpus(corpus))).f1,
        "Words/s: `best`": speeds[0],
        "Words/s: CRFsuite's tagger and chunker": speeds[1],
        "Training, CPU minutes: `best`": minutes["words"],
        "Training, CPU minutes: `paper`": minutes["paper"],
    }


def main() -> None:
    args = arguments(__doc__).parse_args()
    columns = {title: compare(corpus, args.peers, args.work) for title, corpus in CORPORA.items()}
    table = {row: {title: columns[title][row] for title in columns} for row in columns["Telugu"]}
    report = (
        f"{markdown(table)}\nOne core of: {processor()}. Speeds are medians of {ROUNDS} rounds.\n"
    )
    (args.work / "chunking.md").write_text(report, "utf-8")
    rows = {"ours (best)": "Words/s: `best`", "CRFsuite": "Words/s: CRFsuite's tagger and chunker"}
    speeds = {
        name: {f"{t}, words/s": v for t, v in table[row].items()} for name, row in rows.items()
    }
    bar_charts(speeds, list(speeds["CRFsuite"]), args.work / "chunking.png")
    print(report)


if __name__ == "__main__":
    main()
