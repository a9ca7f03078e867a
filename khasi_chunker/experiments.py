"""Compare chunkers on one corpus: the rows of the paper's tables, or rows of your own."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from khasi_chunker.chunker import Chunker
from khasi_chunker.evaluation.scoring import Scores, evaluate
from khasi_chunker.formats import read_corpus
from khasi_chunker.paper.hmm import HmmChunker
from khasi_chunker.sentence import Sentence
from khasi_chunker.training import train
from parsing_core import splits
from parsing_core.evaluation.experiments import Experiment, Measures, Rows
from parsing_core.evaluation.matching import Matches
from parsing_core.files.text import PathLike
from parsing_core.splits import Splits

if TYPE_CHECKING:
    from parsing_core.evaluation.results import Results

DEFAULT_CORPUS = "khasi"
SCORES = ("precision", "recall", "F1")


def read_splits(
    corpus: PathLike | Splits = DEFAULT_CORPUS, encoding: str | None = None, *, np_vp: bool = False
) -> Splits:
    """The three parts of a catalogue corpus, of a folder of files, or of one file."""
    whole = splits.read_splits(corpus, "chunking", lambda f: read_corpus(f, encoding=encoding))
    parts = {p: read_corpus(getattr(whole, p), p, np_vp=np_vp) for p in ("train", "dev", "test")}
    return Splits(**parts, name=whole.name)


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
        read_splits(corpus), partial(train, progress=progress), measure, headline=("F1",)
    )
    return experiment.run(rows, out, seeds, epochs)


def measure(test: Sequence[Sentence], chunker: Chunker | HmmChunker) -> Measures:
    """Scores on the model's own input, and again, as `tagged ...`, given nothing but words."""
    scores = evaluate(test, chunker)
    if isinstance(chunker, HmmChunker):
        return _by_type(scores)
    from_words = evaluate(test, chunker, predict_pos=True) if chunker.pos_tagger else scores
    measures = _by_type(scores) | {f"tagged {k}": v for k, v in _by_type(from_words).items()}
    if from_words.pos_accuracy is not None:
        measures["POS accuracy"] = from_words.pos_accuracy
    return measures


def _by_type(scores: Scores) -> Measures:
    groups: dict[str, Scores | Matches] = {"": scores}
    groups |= {f"{kind} ": scores.by_type.get(kind, Matches(0, 0, 0)) for kind in ("NP", "VP")}
    return {
        prefix + name: getattr(group, name.lower())
        for prefix, group in groups.items()
        for name in SCORES
    }
