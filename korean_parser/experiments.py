"""Compare parsers on one treebank: the rows of the paper's tables, or rows of your own."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from korean_parser.evaluation.scoring import evaluate
from korean_parser.formats import read_treebank
from korean_parser.parser import Parser
from korean_parser.sentence import Sentence
from korean_parser.training import train
from parsing_core import splits
from parsing_core.evaluation.experiments import Experiment, Measures, Rows
from parsing_core.files.text import PathLike
from parsing_core.splits import Splits

if TYPE_CHECKING:
    from parsing_core.evaluation.results import Results

DEFAULT_CORPUS = "ud-korean-gsd"
SCORES = ("UAS", "LAS")


def read_splits(corpus: PathLike | Splits = DEFAULT_CORPUS, encoding: str | None = None) -> Splits:
    """The three parts of a catalogue treebank, of a folder of files, or of one file."""
    return splits.read_splits(corpus, "parsing", lambda file: read_treebank(file, encoding))


def compare(
    rows: Rows,
    corpus: PathLike | Splits = DEFAULT_CORPUS,
    *,
    out: PathLike | None = None,
    seeds: int = 3,
    epochs: int | None = None,
    progress: bool = True,
) -> Results:
    """Train each row with each seed, and score it on the test part.

    A row is keyword arguments for `train`: `{"paper": {"preset": "paper"}, "best": {}}`.
    With `out`, the models are kept there, and a repeated call goes on where it stopped.
    """
    experiment = Experiment(
        read_splits(corpus), partial(train, progress=progress), _measure, headline=SCORES
    )
    return experiment.run(rows, out, seeds, epochs)


def _measure(test: Sequence[Sentence], parser: Parser) -> Measures:
    scores = evaluate(test, parser)
    return {"UAS": scores.uas, "LAS": scores.las}
