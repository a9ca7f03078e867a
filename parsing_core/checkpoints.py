"""Early stopping and checkpoints, in one callback because a resumed run needs both states."""

import json
import logging
import math
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import ops

from parsing_core import InputError
from parsing_core.files.writing import whole_file
from parsing_core.settings import Schedule

CHECKPOINT_SECONDS = 180  # a file for every epoch would fill the bin of a Google Drive
logger = logging.getLogger(__name__)


class DevSelection(keras.callbacks.Callback):
    """Add the score to each epoch's logs, as `name`, and keep the weights of the best epoch."""

    def __init__(self, score: Callable[[], float], name: str, schedule: Schedule) -> None:
        super().__init__()
        self.score, self.name, self.schedule = score, name, schedule
        self.checkpoint: Path | None = None
        self.run = ""  # only a run with the same fingerprint resumes from the checkpoint
        self.history: list[dict[str, float]] = []
        self.best_weights: list[np.ndarray] = []
        self._unwritten: tuple[list[np.ndarray], str] | None = None  # after the last whole epoch
        self._written_at = time.monotonic()

    @property
    def finished(self) -> bool:
        scores = [logs[self.name] for logs in self.history]
        is_enough = self.schedule.enough and max(scores, default=0) >= self.schedule.enough
        since_best = len(scores) - 1 - int(np.argmax(scores or [0]))
        return bool(is_enough) or since_best >= self.schedule.patience

    @property
    def best_epoch(self) -> int:
        """Counted from 1. Of equals, the last."""
        return max((logs[self.name], epoch) for epoch, logs in enumerate(self.history, 1))[1]

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        self.started = time.monotonic()

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        weights = self.model.get_weights()  # under JAX, this also brings the layers up to date
        total = sum(float(array.sum(dtype=float)) for array in weights)
        for name, value in {"the loss": float(logs["loss"]), "a weight": total}.items():
            if not math.isfinite(value):
                problem = f"{name} became {value} in epoch {epoch + 1}, so no model was saved"
                raise InputError(f"{problem}; lower the learning rate, or check your own layers")
        logs[self.name] = self.score()
        logs["seconds"] = time.monotonic() - self.started
        self.history.append({name: float(value) for name, value in logs.items()})
        if self.best_epoch == len(self.history):
            self.best_weights = weights
        if self.finished:
            self.model.stop_training = True
        if self.checkpoint:
            state = [np.array(ops.convert_to_numpy(v)) for v in _variables(self.model)]
            self._unwritten = state + self.best_weights, json.dumps(self.history)
            if time.monotonic() - self._written_at >= CHECKPOINT_SECONDS:
                self.write_checkpoint()

    def write_checkpoint(self) -> None:
        if self.checkpoint and self._unwritten:
            arrays, history = self._unwritten
            with whole_file(self.checkpoint) as path, path.open("wb") as file:
                np.savez(file, *arrays, run=self.run, history=history)
            self._unwritten, self._written_at = None, time.monotonic()

    def resume(self, model: keras.Model) -> int:
        """Restore this run's checkpoint, if there is one, and return the epochs that it holds."""
        if not (self.checkpoint and self.checkpoint.exists()):
            return 0
        try:
            with np.load(self.checkpoint) as saved:
                if saved["run"] != self.run:
                    logger.warning("%s is from another run, so it is not used.", self.checkpoint)
                    return 0
                arrays = [saved[f"arr_{i}"] for i in range(len(saved.files) - 2)]
                self.history = json.loads(str(saved["history"]))
        except (EOFError, KeyError, ValueError, zipfile.BadZipFile):
            logger.warning("%s is damaged, so training starts anew.", self.checkpoint)
            return 0
        variables = _variables(model)
        for variable, array in zip(variables, arrays, strict=False):
            variable.assign(array)
        self.best_weights = arrays[len(variables) :]
        logger.info("Resuming after epoch %d, from %s", len(self.history), self.checkpoint)
        return len(self.history)


def _variables(model: keras.Model) -> list[keras.Variable]:
    """Weights, dropout's random state and the optimiser's moments."""
    return [*model.trainable_variables, *model.non_trainable_variables, *model.optimizer.variables]
