"""Make all the shipped Korean models from random weights. Repeat the command, and it goes on.

    python recipes/korean/build.py DATA --work runs/korean --out korean_parser/models

A teacher learns from the treebanks, and labels raw text in both conventions. `ud` and `sejong`
learn from those labels and from their treebanks. Each job has one core, so that the models do not
depend on how many there are.
"""

import argparse
import os
from collections.abc import Callable
from operator import call
from pathlib import Path

from labelling import SHARDS, label_shard
from lexicon import count_nouns
from restyling import restyled
from segmenter import train_segmenter
from shipping import note_commit, ship
from sources import raw_sentences
from students import train_parser

from parsing_core.evaluation.experiments import side_by_side

MOST_WORKERS = 4  # the teacher takes 9 GB while it learns, and each labeller 3 GB


def train_teacher(work: Path) -> None:
    import teach  # only the workers that need PyTorch load it

    teach.train_teacher(work)


def run(jobs: dict[str, tuple[Callable[..., None], ...]]) -> None:
    workers = min(os.cpu_count() or 1, MOST_WORKERS)
    for name, _ in zip(jobs, side_by_side(call, jobs, workers), strict=True):
        print("Done:", name, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder that the model card describes")
    parser.add_argument("--work", type=Path, required=True, help="keeps the finished stages")
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    data, work = args.data, args.work
    note_commit(work)
    raw = raw_sentences(data, work)
    count_nouns(raw, work)
    restyled(raw, work)
    run({"teacher": (train_teacher, work), "segmenter": (train_segmenter, data, work)})
    run({f"shard {index}": (label_shard, data, work, index) for index in range(SHARDS)})
    run({name: (train_parser, name, data, work) for name in ("sejong", "ud", "paper-demo")})
    ship(data, work, args.out)


if __name__ == "__main__":
    main()
