"""What the two commands share: their common options, their output, and how they fail."""

import argparse
import atexit
import errno
import io
import json
import logging
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TextIO

from parsing_core.errors import InputError
from parsing_core.files.writing import whole_file

Commands = Any  # argparse does not name this type publicly
Arguments = argparse.Namespace


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**32:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number below 2**32")
    return int(text)


def add_prediction(
    commands: Commands, name: str, purpose: str, inputs: Sequence[str], formats: Sequence[str]
) -> argparse.ArgumentParser:
    command = commands.add_parser(name, help=purpose, description=purpose)
    add = command.add_argument
    add("files", nargs="*", metavar="FILE", help="default: standard input")
    add("--text", help="the text itself, in place of a file")
    add("--input", choices=inputs, help="how the input is laid out (default: text)")
    add("--column", metavar="NAME", help="read the texts from this column of a CSV, TSV or XLSX")
    add("--id", metavar="NAME", help="the column that identifies each row (default: its number)")
    add("--format", choices=formats, default=formats[0], help="default: %(default)s")
    add("--output", metavar="FILE", help="default: standard output")
    add("--threads", type=positive, default=1, metavar="N", help="for the network (default: 1)")
    _add_encoding(command)
    return command


def add_training(commands: Commands) -> argparse.ArgumentParser:
    command = commands.add_parser("train", help="train a model, or resume an interrupted run")
    add = command.add_argument
    add("train", metavar="TRAIN", help="a corpus file, or a catalogue name")
    add("--dev", metavar="FILE", help="picks the best epoch (default: a tenth of TRAIN)")
    add("--out", required=True, metavar="DIR", help="the folder to save the model as")
    add("--preset", choices=["best", "paper"], help="default: best")
    add("--from", dest="start_from", metavar="MODEL", help="fine-tune this model")
    add("--epochs", type=positive, metavar="N", help="default: 10 to 60, by corpus size")
    add("--seed", type=seed, default=0, metavar="N", help="default: 0")
    _add_encoding(command)
    return command


def add_evaluation(commands: Commands) -> argparse.ArgumentParser:
    command = commands.add_parser("evaluate", help="score a model on a labelled corpus")
    command.add_argument("gold", metavar="GOLD", help="a corpus file, or a catalogue name")
    command.add_argument("--json", action="store_true", help="print the scores as JSON")
    _add_encoding(command)
    return command


def add_replication(commands: Commands, corpus: str) -> argparse.ArgumentParser:
    command = commands.add_parser("replicate", help="train every row of the paper's tables")
    add = command.add_argument
    corpora = "a catalogue name, a folder of train, dev and test files, or one file"
    add("--corpus", default=corpus, metavar="NAME|DIR", help=f"{corpora} (default: %(default)s)")
    add("--out", required=True, metavar="DIR", help="for the tables; repeat the command to resume")
    add("--quick", action="store_true", help="run every row briefly, on a sample")
    add("--seeds", type=positive, default=1, metavar="N", help="runs of each row (default: 1)")
    add("--epochs", type=positive, metavar="N", help="for each run (default: as in train)")
    _add_encoding(command)
    return command


def _add_encoding(command: argparse.ArgumentParser) -> None:
    command.add_argument("--encoding", metavar="NAME", help="default: told from the file's opening")


def training_options(args: Arguments) -> dict[str, Any]:
    names = ("out", "preset", "start_from", "epochs", "seed", "encoding")
    return {name: getattr(args, name) for name in names}


def replication_options(args: Arguments) -> dict[str, Any]:
    return {name: getattr(args, name) for name in ("out", "quick", "seeds", "epochs", "encoding")}


@contextmanager
def output(path: str | None, for_excel: bool = False) -> Iterator[TextIO]:
    """Standard output, or a file that is written whole. Excel needs a BOM to see UTF-8."""
    if path is None:
        yield sys.stdout
        return
    encoding = "utf-8-sig" if for_excel else "utf-8"
    with whole_file(path) as scratch, scratch.open("w", encoding=encoding, newline="") as stream:
        yield stream


def print_scores(scores: Any, as_json: bool) -> None:
    print(json.dumps(scores.to_dict(), ensure_ascii=False) if as_json else scores)


def run(parser: argparse.ArgumentParser, argv: Sequence[str] | None) -> int:
    """Run the chosen command. What a user can cause ends in one line, not a traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("bs4").setLevel(logging.ERROR)  # we report bytes that do not decode
    for package in ("parsing_core", parser.prog.replace("-", "_")):
        logging.getLogger(package).setLevel(logging.INFO)
    args = parser.parse_args(argv)
    try:
        args.run(args)
        sys.stdout.flush()
        return 0
    except BrokenPipeError:  # as under `| head`
        status, message = 141, ""
    except KeyboardInterrupt:
        status, message = 130, "interrupted"
    except MemoryError:
        status, message = 1, "out of memory; split the input, or close other programs"
    except InputError as error:
        status, message = 1, str(error)
    except OSError as error:
        status, message = 1, _describe(error)
    try:
        sys.stdout.flush()
    except OSError:  # stop Python from trying again at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if message:
        print(f"{parser.prog}: {message}", file=sys.stderr, flush=True)
    if status == 130 and argv is None and "tensorflow" in sys.modules:
        atexit.register(os._exit, status)  # a shutdown amid TensorFlow's busy threads can abort
    return status


def _describe(error: OSError) -> str:
    problem = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error
    full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return f"{problem}{'; make room, and run the command again' * full}"
