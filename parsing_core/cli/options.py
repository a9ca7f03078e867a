"""The options that the two commands share."""

import argparse
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, pairwise
from typing import Any

import numpy as np

from parsing_core import InputError, __version__

Commands = Any  # argparse does not name this type publicly
Arguments = argparse.Namespace
_CORPUS = "corpus files, a folder of them, or a catalogue name"


def add_commands(parser: argparse.ArgumentParser) -> Commands:
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    return parser.add_subparsers(required=True, metavar="COMMAND")


def as_typed(text: str) -> str:
    """Python reads arguments as ASCII where no locale is set, but terminals send UTF-8."""
    return text.encode(errors="surrogateescape").decode(errors="replace")


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**32:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number below 2**32")
    return int(text)


def add_input(
    commands: Commands, name: str, purpose: str, inputs: Sequence[str]
) -> argparse.ArgumentParser:
    command = commands.add_parser(name, help=purpose, description=purpose)
    add = command.add_argument
    add("files", nargs="*", metavar="FILE", help="default: standard input")
    add("--text", type=as_typed, help="the text itself, in place of a file")
    add("--input", choices=inputs, help="how the input is laid out (default: told from its suffix)")
    add_name = partial(add, type=as_typed, metavar="NAME")
    add_name("--column", help="read the texts from this column of a CSV, TSV or XLSX")
    add_name("--id", help="the column that identifies each row (default: its number)")
    add_name("--keep", action="append", default=[], help="a column to carry along; repeatable")
    add_sheet(command)
    _add_encoding(command)
    return command


def add_output(command: argparse.ArgumentParser, formats: Sequence[str]) -> None:
    add = command.add_argument
    add("--format", choices=formats, help=f"default: by the suffix of --output, or {formats[0]}")
    add("--output", metavar="FILE", help="default: standard output")
    add("--threads", type=positive, default=1, metavar="N", help="for large inputs (default: 1)")


def add_training(commands: Commands) -> argparse.ArgumentParser:
    command = commands.add_parser("train", help="train a model, or resume an interrupted run")
    add = command.add_argument
    add("train", nargs="+", metavar="TRAIN", help=_CORPUS)
    dev = "picks the best epoch; repeatable (default: a tenth of TRAIN)"
    add("--dev", action="append", metavar="CORPUS", help=dev)
    add("--out", required=True, metavar="DIR", help="the folder to save the model as")
    add("--preset", choices=["best", "paper"], help="default: best")
    add("--from", dest="start_from", metavar="MODEL", help="fine-tune this model")
    add("--pretrained", metavar="NAME", help="use this Hugging Face encoder's vectors too")
    add("--folds", type=positive, metavar="N", help="also give a cross-validated score")
    add("--epochs", type=positive, metavar="N", help="default: 10 to 60, by corpus size")
    add("--seed", type=seed, default=0, metavar="N", help="default: 0")
    _add_encoding(command)
    return command


def add_evaluation(commands: Commands) -> argparse.ArgumentParser:
    command = commands.add_parser("evaluate", help="score a model on a labelled corpus")
    command.add_argument("gold", nargs="+", metavar="GOLD", help=_CORPUS)
    command.add_argument("--json", action="store_true", help="print the scores as JSON")
    _add_encoding(command)
    return command


def add_replication(commands: Commands, corpus: str) -> argparse.ArgumentParser:
    command = commands.add_parser("replicate", help="train every row of the paper's tables")
    add = command.add_argument
    corpora = "a catalogue name, a folder of train, dev and test files, or one file"
    add("--corpus", default=corpus, metavar="NAME|DIR", help=f"{corpora} (default: %(default)s)")
    add("--out", required=True, metavar="DIR", help="for the tables; repeat the command to resume")
    add("--quick", action="store_true", help="every row with small networks, in minutes")
    add("--seeds", type=positive, default=1, metavar="N", help="runs of each row (default: 1)")
    add("--epochs", type=positive, metavar="N", help="for each run (default: as in train)")
    workers = "rows to train side by side (default: the cores, 4 at most)"
    add("--workers", type=positive, metavar="N", help=workers)
    _add_encoding(command)
    return command


def add_sheet(command: argparse.ArgumentParser) -> None:
    command.add_argument("--sheet", type=as_typed, metavar="NAME", help="a workbook's sheet")


def _add_encoding(command: argparse.ArgumentParser) -> None:
    command.add_argument("--encoding", metavar="NAME", help="of the input, if it is not Unicode")


def run_training(args: Arguments, train: Callable, sentences: list, score: Callable) -> None:
    """With `--folds`, each stretch of the corpus is also scored by a model of the others."""
    if args.folds and not 2 <= args.folds <= len(sentences):
        raise InputError(f"--folds is {args.folds}; give 2 to {len(sentences)}, the sentences")
    names = ("preset", "start_from", "pretrained", "epochs", "seed", "encoding")
    train = partial(train, **{name: getattr(args, name) for name in names})
    train(sentences, out=args.out)
    if args.folds:
        edges = [len(sentences) * fold // args.folds for fold in range(args.folds + 1)]
        folds = [
            score(sentences[start:end], train(sentences[:start] + sentences[end:], progress=False))
            for start, end in pairwise(edges)
        ]
        for name in dict.fromkeys(chain.from_iterable(folds)):
            scores = [fold[name] for fold in folds if name in fold]
            spread = f"± {np.std(scores):.2f} over {len(scores)} folds"
            print(f"Cross-validated {name}: {np.mean(scores):.2f} {spread}")


def replication_options(args: Arguments) -> dict[str, Any]:
    names = ("out", "quick", "seeds", "epochs", "workers", "encoding")
    return {name: getattr(args, name) for name in names}
