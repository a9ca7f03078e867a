"""The loop behind `replicate`: train each row with each seed, and keep what is finished."""

from __future__ import annotations

import gc
import hashlib
import json
import logging
import os
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, is_dataclass
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from parsing_core.errors import InputError
from parsing_core.files.text import PathLike
from parsing_core.files.writing import write_text
from parsing_core.splits import Splits

if TYPE_CHECKING:
    from parsing_core.evaluation.results import Results

Rows = Mapping[str, Mapping[str, Any]]  # each row's name, and its keyword arguments for `train`
Measures = dict[str, float]
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Experiment:
    """One package's way to train and to score, on one corpus."""

    splits: Splits
    train: Callable[..., Any]
    measure: Callable[[Any, Any], Measures]  # from the test sentences and a trained model
    headline: tuple[str, ...]  # the measures that a summary shows

    def run(self, rows: Rows, out: PathLike | None, seeds: int, epochs: int | None) -> Results:
        """Every row gets its first seed before any gets its second."""
        from parsing_core.evaluation.results import Results  # pandas is slow to import

        if not rows or seeds < 1:
            raise InputError("there is nothing to run; give at least one row and one seed")
        runs = []
        for number, (seed, row) in enumerate(product(range(seeds), rows), 1):
            logger.info("Run %d of %d: %s, seed %d", number, seeds * len(rows), row, seed)
            options = {"epochs": epochs, **rows[row], "seed": seed}
            folder = None if out is None else Path(out, "runs", self._run_name(row, options))
            measures = self._resumed(options, folder) if folder else self._measures(options, None)
            runs.append({"row": row, "seed": seed, **measures, "model": folder})
        return Results.from_runs(runs, self.headline)

    def _run_name(self, row: str, options: Mapping[str, Any]) -> str:
        """Other data or settings give another name, so that a finished run is never mistaken."""
        settings = {k: options[k] for k in sorted(options) if not _is_code(options[k])}
        digest = hashlib.sha256(repr((self.splits.checksum, row, settings)).encode()).hexdigest()
        readable = re.sub("[^a-z0-9]+", "-", row.lower())[:40].strip("-")
        return f"{readable}_{options['seed']}_{digest[:8]}"

    def _resumed(self, options: Mapping[str, Any], folder: Path) -> Measures:
        # Nothing tells us whether a layer or a model of the user's has changed since the last run.
        if any(map(_is_code, options.values())) or options.get("start_from"):
            return self._measures(options, folder)
        record = folder.with_suffix(".json")
        if not (record.exists() and folder.exists()):
            write_text(record, json.dumps(self._measures(options, folder)))
        return json.loads(record.read_bytes())

    def _measures(self, options: Mapping[str, Any], folder: Path | None) -> Measures:
        gc.collect()  # the last run's Keras model is full of cycles, and holds much memory
        model = self.train(self.splits.train, self.splits.dev, out=folder, **options)
        started = time.perf_counter()
        return {
            **self.measure(self.splits.test, model),
            "dev score": max(logs["dev_score"] for logs in model.history),
            "parameters": model.model.count_params(),
            "training s": sum(logs["seconds"] for logs in model.history),
            "test s": time.perf_counter() - started,
        }


def describe_budget(seeds: int, epochs: int | None, quick: bool) -> str:
    """The words in which a report says how its figures were made."""
    length = (
        f"{epochs} epoch{'s' * (epochs > 1)} at most" if epochs else "its preset's full schedule"
    )
    text = f"Each network had {length}, and its best epoch on dev was tested. "
    text += (
        f"Figures are the mean ± standard deviation of {seeds} seeds." if seeds > 1 else "One seed."
    )
    if quick:
        text += " This was a quick run on a sample: it shows that a row runs, not how good it is."
    return text


def _is_code(option: object) -> bool:
    """Settings are plain values. Anything else is a layer maker, a callback or a model."""
    return not (
        option is None or isinstance(option, str | int | os.PathLike) or is_dataclass(option)
    )
