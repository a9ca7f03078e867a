"""Time every feature, as a command and from Python, on one sentence and on two large inputs.

python benchmarks/features.py --work runs/features [--only TEXT]
"""

import argparse
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import inputs
from harness import markdown, processor

import khasi_chunker
import korean_parser

PARSE, CHUNK = "korean-parser parse", "khasi-chunker chunk"
COMMANDS = [
    *(
        f"{PARSE} ko.txt --format {name}"
        for name in ("tree", "conllu", "json", "clauses", "phrases")
    ),
    f"{PARSE} svg.txt --format svg",
    *(f"{PARSE} ko.txt --model {model}" for model in ("sejong", "paper-demo")),
    *(f"{PARSE} ko.txt --input {layout}" for layout in ("lines", "tokens")),
    *(
        f"{PARSE} ko.{kind}"
        for kind in ("conllu", "docx", "csv --column text", "xlsx --column text")
    ),
    "korean-parser evaluate ko.conllu",
    *(
        f"{CHUNK} en.txt --format {name}"
        for name in ("brackets", "inline", "conll", "json", "html")
    ),
    f"{CHUNK} en.txt --format xlsx --output out.xlsx",
    f"{CHUNK} en.inline --input tagged",
    f"{CHUNK} en.conll --input columns",
    f"{CHUNK} en.txt --model ../paper",
    "khasi-chunker evaluate en.conll",
]
# One epoch of the whole corpus would take minutes, and the epochs of docs/benchmarks.md show it.
SMALL_COMMANDS = [
    "korean-parser --help",
    "khasi-chunker --help",
    *(
        f"{program} train {corpus} --preset {preset} --epochs 1 --out model"
        for program, corpus in (("korean-parser", "ko.conllu"), ("khasi-chunker", "en.conll"))
        for preset in ("best", "paper")
    ),
]
# Measured by a parent that is itself small, since a child's peak starts from its parent's size.
_PEAK = (
    "import os, subprocess as s, sys;"
    "child = s.Popen(sys.argv[1:], stdout=s.DEVNULL, stderr=s.DEVNULL);"
    "_, status, used = os.wait4(child.pid, 0); print(used.ru_maxrss); sys.exit(bool(status))"
)


def time_command(command: str, folder: Path) -> tuple[float, float]:
    """Seconds, start-up included, and peak megabytes."""
    program, *arguments = command.split()
    started = time.perf_counter()
    wrapped = [
        sys.executable,
        "-S",
        "-c",
        _PEAK,
        Path(sys.executable).with_name(program),
        *arguments,
    ]
    kilobytes = int(subprocess.check_output(wrapped, cwd=folder))
    seconds = time.perf_counter() - started
    shutil.rmtree(folder / "model", ignore_errors=True)
    return seconds, kilobytes / 1000


def calls(folder: Path) -> dict[str, Callable[[], object]]:
    parser, chunker = korean_parser.load(), khasi_chunker.load()
    trees = korean_parser.read_treebank(folder / "ko.conllu")
    chunks = khasi_chunker.read_corpus(folder / "en.conll")

    def each(sentences: list, use: Callable[..., object]) -> Callable[[], object]:
        return lambda: [bool(use(sentence) is None) for sentence in sentences]

    return {
        **{
            f"read_treebank {name}": lambda name=name: korean_parser.read_treebank(folder / name)
            for name in ("ko.conllu", "ko.klue.tsv", "ko.sejong", "ko.json")
        },
        "parse_many": lambda: sum(map(len, parser.parse_many(s.text for s in trees))),
        "korean_parser.evaluate": lambda: korean_parser.evaluate(trees, parser),
        "korean_parser.study_errors": lambda: korean_parser.study_errors(trees, parser).worst(),
        "korean_parser.draw": each(trees, korean_parser.draw),
        "sentence.clauses": each(trees, lambda sentence: sentence.clauses),
        "sentence.to_frame": each(trees, lambda sentence: sentence.to_frame()),
        **{
            f"read_corpus {name}": lambda name=name: khasi_chunker.read_corpus(folder / name)
            for name in ("en.conll", "en.inline", "en.xlsx")
        },
        "chunk_many": lambda: sum(map(len, chunker.chunk_many(s.text for s in chunks))),
        "khasi_chunker.evaluate": lambda: khasi_chunker.evaluate(chunks, chunker),
        "khasi_chunker.study_errors": lambda: khasi_chunker.study_errors(chunks, chunker).worst(),
        "khasi_chunker.draw": each(chunks, khasi_chunker.draw),
        "HmmChunker": lambda: khasi_chunker.evaluate(chunks, khasi_chunker.HmmChunker(chunks)),
    }


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--work", type=Path, required=True, help="gets the input files")
    options.add_argument(
        "--only", default="", help="time only the features with this in their name"
    )
    args = options.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    inputs.make(args.work)
    if not (args.work / "paper").exists():
        time_command(
            "khasi-chunker train en.conll --preset paper --epochs 1 --out ../paper",
            args.work / "tenth",
        )

    commands: dict[str, dict[str, float]] = {}
    for command in filter(lambda name: args.only in name, COMMANDS + SMALL_COMMANDS):
        sizes = (
            inputs.SIZES if command in COMMANDS else inputs.SIZES[: 2 if "train" in command else 1]
        )
        costs = {size: time_command(command, args.work / size) for size in sizes}
        commands[f"`{command}`"] = {f"{size}, s": seconds for size, (seconds, _) in costs.items()}
        commands[f"`{command}`"] |= {f"{size}, MB": costs[size][1] for size in sizes[1:]}

    python: dict[str, dict[str, float]] = {}
    for size in ("one", *inputs.SIZES):  # the first round pays for imports, and is overwritten
        for name, call in calls(args.work / size).items():
            if args.only in name:
                started = time.perf_counter()
                call()
                python.setdefault(f"`{name}`", {})[f"{size}, ms"] = 1000 * (
                    time.perf_counter() - started
                )
    print(processor(), *(markdown(table) for table in (commands, python) if table), sep="\n\n")


if __name__ == "__main__":
    main()
