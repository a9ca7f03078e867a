"""What the notebooks need around the library: a work folder, Colab's files, and self-checks."""

import logging
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
import pandas

from parsing_core import InputError, PathLike
from parsing_core.corpora import data_file
from parsing_core.plots import STYLE
from parsing_core.report import Results
from parsing_core.runtime.network import require_keras

_GPU_ON_COLAB = "For a GPU, choose Runtime > Change runtime type, and run this cell again."
_GPU_ELSEWHERE = 'For an NVIDIA GPU on Linux or WSL2: pip install "tensorflow[and-cuda]"'


def start(drive_folder: str = "") -> Path:
    """Set up plots and messages, name the device, and return the folder for saved models."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    matplotlib.rcParams.update(STYLE)  # so that your own plots show Hangul too
    progress = logging.getLogger("parsing_core")
    progress.setLevel(logging.INFO)
    progress.handlers, progress.propagate = [logging.StreamHandler()], False
    folder = Path(drive_folder or "runs")
    if drive_folder and "google.colab" in sys.modules:
        from google.colab import drive

        drive.mount("/content/drive")
        folder = Path("/content/drive/MyDrive", drive_folder)
    folder.mkdir(parents=True, exist_ok=True)
    require_keras()
    from keras import ops

    place = str(ops.square(ops.ones(2)).device).lower()  # each backend has its own spelling
    if any(name in place for name in ("gpu", "cuda", "mps")):
        print("Keras runs on a GPU.")
    else:
        print("Keras runs on the CPU, which is enough for these notebooks.")
        print(_GPU_ON_COLAB if "google.colab" in sys.modules else _GPU_ELSEWHERE)
    return folder


def upload(what: str = "your file") -> Path:
    """Colab's upload button. Elsewhere, the file is on your disk already, so it asks where."""
    if "google.colab" in sys.modules:
        from google.colab import files

        print(f"Choose {what}.")
        names = list(files.upload())
    else:
        typed = input(f"The path of {what}: ").strip("\"' ")
        names = [typed] if typed else []
    if len(names) != 1:
        problem = f"{len(names)} files were" if names else "no file was"
        raise InputError(f"{problem} chosen; run this cell again, and choose {what}")
    return Path(names[0]).expanduser()


def download(path: PathLike) -> None:
    if "google.colab" not in sys.modules:
        print(f"The file is {path}")
        return
    from google.colab import files

    files.download(str(path))


def published_runs(corpus: str) -> Results:
    """Every run behind docs/replication.md, for a corpus of the catalogue."""
    return Results(pandas.read_csv(data_file(f"replication/{corpus}.csv")))


def assert_same(mine: Any, library: Any) -> None:
    """Hold a notebook's own layer to the library's. The tolerance allows for a GPU's rounding."""
    from keras import ops

    mine, library = ops.convert_to_numpy(mine), ops.convert_to_numpy(library)
    np.testing.assert_allclose(mine, library, rtol=5e-3, atol=5e-3, strict=True)
    print(f"The same: shape {mine.shape}, largest difference {np.abs(mine - library).max():.1g}")


def check(answer: Any, expected: Any, hint: str, tolerance: float = 1e-3) -> None:
    """Mark an exercise. It raises nothing, so that an unanswered notebook still runs to its end."""
    if answer is ...:
        print("Not answered yet: replace the three dots, and run this cell again.")
    else:
        print("Correct." if _same(answer, expected, tolerance) else f"Not yet. Hint: {hint}")


def checked(yours: Callable, ours: Callable, hint: str, *example: Any) -> Callable:
    """Mark a function that the reader writes. Gives it back if it is right, and otherwise ours."""
    answer, expected = yours(*example), ours(*example)
    check(answer, expected, hint, tolerance=5e-3)
    return yours if _same(answer, expected, 5e-3) else ours


def _same(answer: Any, expected: Any, tolerance: float) -> bool:
    try:
        if isinstance(expected, tuple):
            return all(_same(*pair, tolerance) for pair in zip(answer, expected, strict=True))
        if np.asarray(expected).dtype.kind != "f":
            return np.array_equal(answer, expected)
        close = np.allclose(answer, expected, rtol=1e-3, atol=tolerance)
        return close and np.shape(answer) == np.shape(expected)
    except (TypeError, ValueError):
        return False
