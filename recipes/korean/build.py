"""Rebuild a shipped Korean model. Run it again after an interruption, and it goes on.

    python recipes/korean/build.py ud RAW_TEXT --work runs/korean --out korean_parser/models/ud

A teacher learns from the treebanks, and labels raw text in both conventions. `ud` learns from
those labels and GSD. `sejong` starts from that network, and learns from its own labels and KLUE.
"""

import argparse
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path

from texts import HeldOut, Texts

import korean_parser
from korean_parser import BEST, Schedule, Sentence, read_treebank
from korean_parser.text.tokens import TOKENIZERS
from parsing_core.files.writing import whole_file

SHARDS = 32
TOKENS = {"ud": "ud", "sejong": "eojeol"}
# Millions of labelled words need much less regularisation than one small treebank.
STUDENT = replace(
    BEST, min_count=6, feature_dropout=0.05, rare_dropout=0.3, dropout=0.12, tag_weight=0.4
)
SETTINGS = {
    "ud": replace(
        STUDENT, schedule=Schedule(12, batch_words=2000, learning_rate=4e-3, weight_decay=0.05)
    ),
    "sejong": replace(
        STUDENT,
        max_new_features=600,
        schedule=Schedule(4, batch_words=2000, learning_rate=2.5e-3, weight_decay=0.05),
    ),
}
GOLD_REPEATS = {"ud": 3, "sejong": 4}


@cache
def treebanks() -> tuple[dict[str, list[Sentence]], dict[str, list[Sentence]], HeldOut]:
    """Training and dev sentences, and a filter for what must never be trained on.

    KLUE's dev file is our test set, so 100 of its training sentences serve as dev. GSD's train
    file repeats 113 of its test sentences, so the treebanks are filtered like any other text.
    """
    klue = read_treebank("klue-dp:first-1000")
    dev = {"ud": read_treebank("ud-korean-gsd:dev"), "sejong": klue[900:]}
    others = ("ud-korean-gsd:test", "ud-korean-kaist:dev", "ud-korean-kaist:test", "klue-dp:test")
    held_out = HeldOut(chain(*dev.values(), *map(read_treebank, others)))
    whole = {
        "ud": read_treebank("ud-korean-gsd"),
        "sejong": klue[:900],
        "kaist": read_treebank("ud-korean-kaist"),
    }
    train = {task: [s for s in whole[task] if s.text not in held_out] for task in whole}
    return train, dev, held_out


def shard_path(work: Path, task: str, index: int) -> Path:
    return work / f"{task}-{index:03}.conllu"


def label(raw: Path, work: Path, indices: range) -> None:
    missing = [i for i in indices if not all(shard_path(work, t, i).exists() for t in TOKENS)]
    if not missing:
        return
    from teach import annotate, train_teacher
    from teacher import Encoder

    train, dev, held_out = treebanks()
    encode = Encoder()
    teacher = train_teacher(train, dev, encode, work / "teacher.pt")
    texts = Texts(raw, train["ud"], train["kaist"], held_out)
    for index in missing:
        views = [
            encode([Sentence.from_spans(text, TOKENIZERS[kind](text)) for kind in TOKENS.values()])
            for text in texts.shard(index)
        ]
        by_task = {task: [view[i] for view in views] for i, task in enumerate(TOKENS)}
        annotate(teacher, by_task)
        for task, examples in by_task.items():
            with whole_file(shard_path(work, task, index)) as path:
                path.write_text(
                    "".join(example.sentence.to_conllu() for example in examples), "utf-8"
                )
        print(f"labelled shard {index + 1} of {SHARDS}", flush=True)


def student(task: str, work: Path) -> Path:
    out = work / f"student-{task}"
    if not out.exists():
        start = student("ud", work) if task == "sejong" else None
        train, dev, _ = treebanks()
        taught = [
            s for index in range(SHARDS) for s in read_treebank(shard_path(work, task, index))
        ]
        corpus = taught + train[task] * GOLD_REPEATS[task]
        korean_parser.train(corpus, dev[task], out=out, preset=SETTINGS[task], start_from=start)
    return out


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("model", choices=TOKENS)
    parser.add_argument("raw", type=Path, help="Korean prose, a paragraph a line; UTF-8, or .xz")
    parser.add_argument("--work", type=Path, required=True, help="keeps the finished stages")
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    label(args.raw, args.work, range(SHARDS))
    korean_parser.load(student(args.model, args.work)).save(args.out)


if __name__ == "__main__":
    main()
