"""Compare chunkers on one corpus: the rows of the paper's tables, or rows of your own."""

from collections.abc import Sequence

from khasi_chunker.chunker import Chunker
from khasi_chunker.evaluation.scoring import gold_and_chunked, score
from khasi_chunker.formats import read_corpus
from khasi_chunker.paper.hmm import HmmChunker
from khasi_chunker.sentence import Sentence
from khasi_chunker.training import train
from parsing_core import splits
from parsing_core.evaluation.experiments import Experiments
from parsing_core.evaluation.matching import Measures
from parsing_core.files.text import PathLike
from parsing_core.splits import Splits

DEFAULT_CORPUS = "khasi"
SCORES = ("precision", "recall", "F1")


def read_splits(
    corpus: PathLike | Splits = DEFAULT_CORPUS, encoding: str | None = None, *, np_vp: bool = False
) -> Splits:
    """The three parts of a catalogue corpus, of a folder of files, or of one file."""
    whole = splits.read_splits(corpus, "chunking", lambda f: read_corpus(f, encoding=encoding))
    parts = {p: read_corpus(getattr(whole, p), p, np_vp=np_vp) for p in ("train", "dev", "test")}
    return Splits(**parts, name=whole.name)


def measure(test: Sequence[Sentence], chunker: Chunker | HmmChunker) -> Measures:
    """Scores on the model's own input, and again, as `tagged ...`, given nothing but words."""
    gold, chunked, _ = gold_and_chunked(test, chunker)
    measures = _by_type(gold, chunked)
    if isinstance(chunker, HmmChunker):
        return measures
    from_words = measures
    if chunker.pos_tagger:
        gold, chunked, _ = gold_and_chunked(test, chunker, predict_pos=True)
        from_words = _by_type(gold, chunked)
    measures |= {f"tagged {name}": value for name, value in from_words.items()}
    if (pos_accuracy := score(gold, chunked).pos_accuracy) is not None:
        measures["POS accuracy"] = pos_accuracy
    return measures


def _by_type(gold: Sequence[Sentence], chunked: Sequence[Sentence]) -> Measures:
    each = [score([a], [b]).by_type for a, b in zip(gold, chunked, strict=True)]
    measures: Measures = {}
    for prefix, only in (("", None), ("NP ", "NP"), ("VP ", "VP")):
        precision, recall, f1 = [], [], []
        for by_type in each:
            groups = [matches for kind, matches in by_type.items() if only in (None, kind)]
            correct = 100 * sum(matches.correct for matches in groups)
            found = sum(matches.predicted for matches in groups)
            expected = sum(matches.gold for matches in groups)
            precision.append((correct, found))
            recall.append((correct, expected))
            f1.append((2 * correct, found + expected))
        measures |= {f"{prefix}precision": precision, f"{prefix}recall": recall, f"{prefix}F1": f1}
    return measures


compare = Experiments(read_splits, DEFAULT_CORPUS, train, measure, headline=("F1",)).compare
