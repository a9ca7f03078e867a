"""Run a command, so that whatever a user can cause ends in one line and not in a traceback."""

import argparse
import atexit
import errno
import gc
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence

from parsing_core import InputError


def run(parser: argparse.ArgumentParser, argv: Sequence[str] | None) -> int:
    """Run the chosen command, and give its exit status."""
    _stand_in_for_closed_streams()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    logging.basicConfig(format="%(message)s")
    for package in ("parsing_core", parser.prog.replace("-", "_")):
        logging.getLogger(package).setLevel(logging.INFO)
    args = parser.parse_args(argv)
    if argv is None:  # a command of its own, and not a call in someone's program
        signal.signal(signal.SIGTERM, _terminate)
        gc.set_threshold(50_000)  # by default, a large corpus is searched for cycles many times
    try:
        args.run(args)
        sys.stdout.flush()
        return 0
    except KeyboardInterrupt as stop:
        status, message = (143, "terminated") if stop.args else (130, "interrupted")
    except MemoryError:
        status, message = 1, "out of memory; split the input, or close other programs"
    except InputError as error:
        status, message = 1, str(error)
    except OSError as error:
        status, message = (141, "") if _is_closed_pipe(error) else (1, _describe(error))
    try:
        sys.stdout.flush()
    except OSError:  # stop Python from trying again at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if message:
        print(f"{parser.prog}: {message}", file=sys.stderr, flush=True)
    if status in (130, 143) and argv is None and "tensorflow" in sys.modules:
        # Python's shutdown beside TensorFlow's threads aborted 1 of some 65 interrupted trainings.
        atexit.register(os._exit, status)
    return status


def _terminate(number: int, frame: object) -> None:
    raise KeyboardInterrupt(number)  # so that it cleans up as after Ctrl-C


def _is_closed_pipe(error: OSError) -> bool:
    """As under `| head`. Windows reports it as an invalid argument."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return on_windows or isinstance(error, BrokenPipeError)


def _stand_in_for_closed_streams() -> None:
    """Python has None for these. Opened the wrong way round, they fail only if they are used."""
    sys.stdin = sys.stdin or os.fdopen(os.open(os.devnull, os.O_WRONLY))
    sys.stdout = sys.stdout or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    sys.stderr = sys.stderr or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")


def _describe(error: OSError) -> str:
    problem = error.strerror or str(error)
    if error.errno == errno.EBADF:
        return "standard input or output is closed; name a file in its place"
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        problem += "; make room, and run the command again"
    return f"{error.filename}: {problem}" if error.filename else problem
