"""What the notebooks need around the library: a work folder, Colab's files, and self-checks."""

import logging
import os
import sys
from pathlib import Path
from typing import Any, TypeVar

import matplotlib
import numpy as np
import pandas

from parsing_core.corpora import data_file
from parsing_core.evaluation.results import Results
from parsing_core.files.text import PathLike
from parsing_core.plots import STYLE

T = TypeVar("T")
TINY_VARIABLE = "PARSERS_TINY"


def start(drive_folder: str = "") -> Path:
    """Set up plots and messages, and return the folder for models and checkpoints."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    matplotlib.rcParams.update(STYLE)  # so that your own plots show Hangul too
    progress = logging.getLogger("parsing_core")
    progress.setLevel(logging.INFO)
    progress.handlers, progress.propagate = [logging.StreamHandler()], False
    folder = Path(drive_folder or "runs")
    if drive_folder and _on_colab():
        from google.colab import drive

        drive.mount("/content/drive")
        folder = Path("/content/drive/MyDrive", drive_folder)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def sized(full: T, tiny: T) -> T:
    """The tests run every notebook at a tiny size, by setting PARSERS_TINY."""
    return tiny if os.environ.get(TINY_VARIABLE) else full


def upload() -> Path:
    """Colab's upload button. Elsewhere, the file is on your disk already, so it asks where."""
    if not _on_colab():
        return Path(input("The file's path: ").strip("\"' "))
    from google.colab import files

    return Path(next(iter(files.upload())))


def download(path: PathLike) -> None:
    if not _on_colab():
        print(f"The file is {path}")
        return
    from google.colab import files

    files.download(str(path))


def published_runs(corpus: str) -> Results:
    """Every run behind docs/replication.md, for a corpus of the catalogue."""
    return Results(pandas.read_csv(data_file(f"replication/{corpus}.csv")))


def check(answer: Any, expected: Any, hint: str) -> None:
    """Mark an exercise. It raises nothing, so that an unanswered notebook still runs to its end."""
    if answer is ...:
        print("Not answered yet: replace the three dots, and run this cell again.")
    else:
        print("Correct." if _same(answer, expected) else f"Not yet. Hint: {hint}")


def _same(answer: Any, expected: Any) -> bool:
    try:
        if np.asarray(expected).dtype.kind != "f":
            return np.array_equal(answer, expected)
        close = np.allclose(answer, expected, rtol=1e-3, atol=1e-3)
        return close and np.shape(answer) == np.shape(expected)
    except (TypeError, ValueError):
        return False


def _on_colab() -> bool:
    return "google.colab" in sys.modules
