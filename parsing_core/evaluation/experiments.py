"""The loop behind `compare` and `replicate`: train each row with each seed, on several cores."""

import gc
import hashlib
import json
import logging
import os
import re
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, is_dataclass
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from parsing_core import InputError, PathLike
from parsing_core.evaluation.measures import Measures
from parsing_core.files.writing import write_text
from parsing_core.splits import Splits

if TYPE_CHECKING:
    from parsing_core.report import Results

Options = Mapping[str, Any]  # keyword arguments for `train`
Rows = Mapping[str, Options]
Run = tuple[Options, Path | None]  # with the folder for its model
MOST_WORKERS = 4  # by default; each takes a gigabyte or more
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Experiments:
    """One package's way to read a corpus, to train and to score."""

    read_splits: Callable[[PathLike | Splits], Splits]
    default_corpus: str
    train: Callable[..., Any]
    measure: Callable[[Any, Any], Measures]  # from the test sentences and a trained model
    headline: tuple[str, ...]  # the measures that a summary shows

    def compare(
        self,
        rows: Rows,
        corpus: PathLike | Splits | None = None,
        *,
        out: PathLike | None = None,
        seeds: int = 3,
        epochs: int | None = None,
        progress: bool = True,
        workers: int | None = 1,
    ) -> "Results":
        """Train each row with each seed, and score it on the test part.

        A row is keyword arguments for `train`: `{"paper": {"preset": "paper"}, "best": {}}`.
        With `out`, the models are kept there, and a repeated call goes on where it stopped.
        `workers` runs that many side by side, in new processes; None means one for each core.
        """
        from parsing_core.report import Results  # pandas is slow to import

        if not rows or seeds < 1:
            raise InputError("there is nothing to run; give at least one row and one seed")
        splits = self.read_splits(corpus or self.default_corpus)
        runs: dict[tuple[str, int], Run] = {}
        for seed, row in product(range(seeds), rows):  # first seeds come before any second one
            options = {"epochs": epochs, **rows[row], "seed": seed}
            folder = None if out is None else Path(out, "runs", _run_name(splits, row, options))
            runs[row, seed] = options, folder
        measured = {key: _recorded(run) for key, run in runs.items()}
        missing = {
            f"{row}, seed {seed}": (row, seed) for row, seed in runs if not measured[row, seed]
        }

        workers = workers or min(os.cpu_count() or 1, MOST_WORKERS)
        # A layer of the user's would not be registered in another process.
        if missing and workers > 1 and not any(_has_code(options) for options in rows.values()):
            logger.info("Training %d runs, %d at a time.", len(missing), workers)
            jobs = {name: (splits, False, runs[key]) for name, key in missing.items()}
            outcomes = side_by_side(self._run, jobs, workers)
        else:
            outcomes = (self._run(splits, progress, runs[key]) for key in missing.values())
        for number, (name, measures) in enumerate(zip(missing, outcomes, strict=True), 1):
            logger.info("Done %d of %d: %s", number, len(missing), name)
            measured[missing[name]] = measures
        lines = [
            {"row": row, "seed": seed, "model": folder, **measured[row, seed]}
            for (row, seed), (_, folder) in runs.items()
        ]
        return Results.from_runs(lines, self.headline)

    def _run(self, splits: Splits, progress: bool, run: Run) -> Measures:
        options, folder = run
        gc.collect()  # the last run's Keras model is full of cycles, and holds much memory
        model = self.train(
            splits.train, splits.dev, out=folder, **{"progress": progress, **options}
        )
        started = time.perf_counter()
        measures = {
            **self.measure(splits.test, model),
            "dev score": max(logs["dev_score"] for logs in model.history),
            "parameters": model.model.count_params(),
            "training s": sum(logs["seconds"] for logs in model.history),
            "test s": time.perf_counter() - started,
        }
        if folder:
            write_text(folder.with_suffix(".json"), json.dumps(measures))
        return measures


def _recorded(run: Run) -> Measures:
    """What an earlier call measured, if anything."""
    options, folder = run
    # Nothing tells us whether a layer or a model of the user's has changed since then.
    if folder is None or _has_code(options) or options.get("start_from"):
        return {}
    record = folder.with_suffix(".json")
    return json.loads(record.read_bytes()) if record.exists() and folder.exists() else {}


def _run_name(splits: Splits, row: str, options: Options) -> str:
    """Other data or settings give another name, so that a finished run is never mistaken."""
    settings = {name: options[name] for name in sorted(options) if _is_plain(options[name])}
    digest = hashlib.sha256(repr((splits.checksum, row, settings)).encode()).hexdigest()
    readable = re.sub("[^a-z0-9]+", "-", row.lower())[:40].strip("-")
    return f"{readable}_{options['seed']}_{digest[:8]}"


def _has_code(options: Options) -> bool:
    return not all(map(_is_plain, options.values()))


def _is_plain(option: object) -> bool:
    """Settings are plain values. Anything else is a function, a callback or a model."""
    return option is None or isinstance(option, str | int | os.PathLike) or is_dataclass(option)


def describe_budget(seeds: int, epochs: int | None) -> str:
    """The words in which a report says how its figures were made."""
    length = f"an epoch limit of {epochs}" if epochs else "its preset's full schedule"
    budget = f"Each network had {length}, and its best epoch on dev was tested."
    if seeds == 1:
        return f"{budget} One seed, so the errors leave out how much runs differ."
    return f"{budget} Figures are the mean ± standard deviation of {seeds} seeds."


_ONE_THREAD = {"TF_NUM_INTRAOP_THREADS": "1", "TF_NUM_INTEROP_THREADS": "1", "OMP_NUM_THREADS": "1"}


def side_by_side[T](
    function: Callable[..., T], jobs: Mapping[str, tuple], count: int
) -> Iterator[T]:
    """The result for each named job's arguments, in order, from `count` one-thread processes."""
    from multiprocessing import Pipe

    from loky import BrokenProcessPool, ProcessPoolExecutor

    warnings.filterwarnings("ignore", "A worker stopped")  # loky renews one that has grown large
    lifeline, our_end = Pipe(duplex=False)
    pool = ProcessPoolExecutor(count, initializer=_start, initargs=(lifeline,), env=_ONE_THREAD)
    try:
        waiting = {name: pool.submit(function, *arguments) for name, arguments in jobs.items()}
        for name in jobs:
            yield waiting[name].result()
    except BrokenProcessPool:
        remedy = "if memory ran out, use fewer workers. Repeat the command to go on"
        raise ChildProcessError(f"a worker was killed, so {name} is unfinished; {remedy}") from None
    finally:
        pool.shutdown(kill_workers=True)


def _start(lifeline: Any) -> None:
    from tqdm import tqdm

    def end_with_parent() -> None:
        try:
            lifeline.recv()  # nothing is ever sent, but this fails when the parent dies
        finally:
            os._exit(0)

    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # TensorFlow's notices would come from each
    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which an abrupt exit would leak
    threading.Thread(target=end_with_parent, daemon=True).start()
