"""Compare chunkers on one corpus: the rows of the paper's five tables, or rows of your own."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from khasi_chunker import published
from khasi_chunker.chunker import Chunker
from khasi_chunker.evaluation import gold_and_chunked, score
from khasi_chunker.formats import read_corpus
from khasi_chunker.paper.hmm import HmmChunker
from khasi_chunker.published import GRU_ROWS, HMM, LARGEST, UNTRANSFORMED
from khasi_chunker.sentence import Sentence
from khasi_chunker.settings import PAPER
from khasi_chunker.training import train
from parsing_core import InputError, PathLike
from parsing_core.evaluation.experiments import Experiments, describe_budget
from parsing_core.evaluation.measures import Measures
from parsing_core.splits import Splits, read_parts

if TYPE_CHECKING:
    from parsing_core.report import Report, Results, Table

DEFAULT_CORPUS = "khasi"
SCORES = ("precision", "recall", "F1")
QUICK_SENTENCES, QUICK_HELD_OUT, QUICK_EPOCHS = 1200, 300, 3
JOINT = "joint"  # our `best`, which is not in the paper: it needs no tagger


def read_splits(
    corpus: PathLike | Splits = DEFAULT_CORPUS,
    encoding: str | None = None,
    *,
    np_vp: bool = False,
    tag_column: int | None = None,
) -> Splits:
    """The three parts of a catalogue corpus, of a folder of files, or of one file."""
    read = partial(read_corpus, encoding=encoding, tag_column=tag_column)
    whole = read_parts(corpus, "chunking", read)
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


def replicate(
    corpus: PathLike | Splits = DEFAULT_CORPUS,
    *,
    out: PathLike,
    quick: bool = False,
    seeds: int = 1,
    epochs: int | None = None,
    np_vp: bool = True,
    encoding: str | None = None,
    progress: bool = True,
    workers: int | None = None,
) -> "Report":
    """Train every row, and write the tables to `out`. A repeated call goes on where it stopped."""
    from parsing_core.report import Report, Results, claim_folder  # pandas is slow to import

    splits = read_splits(corpus, encoding, np_vp=np_vp)
    for sentence in (*splits.train, *splits.dev, *splits.test):
        if not (sentence.pos and sentence.tags):
            raise InputError(f"{sentence.source}: the tables need POS and chunk tags; give both")
    if quick:
        splits, epochs = splits.sample(QUICK_SENTENCES, QUICK_HELD_OUT), epochs or QUICK_EPOCHS
    claim_folder(out, Chunker.package)
    untransformed = replace(PAPER, transform=False)
    rows = {**GRU_ROWS, UNTRANSFORMED: {"preset": untransformed}, JOINT: {"preset": "best"}}
    if epochs:  # it reads words, and so has far more to learn
        rows[JOINT] = {"preset": "best", "epochs": 2 * epochs}
    results = compare(
        rows, splits, out=out, seeds=seeds, epochs=epochs, progress=progress, workers=workers
    )
    # The HMM only counts, so one run is all that there is.
    hmm = {"row": HMM, "seed": 0, **measure(splits.test, HmmChunker(splits.train))}
    results += Results.from_runs([hmm])

    notes = [
        f"Ours are on {splits}. "
        + ("Chunks are reduced to NP and VP." if np_vp else "All chunk types count."),
        describe_budget(seeds, epochs) + f" The limit was doubled for {JOINT}." * bool(epochs),
        "The paper's are on Tham's Khasi corpus, with 3,997 training and 402 test sentences.",
        f"Tables 1 to 3 are from gold POS tags. In 4 and 5, {LARGEST} reads an HMM tagger's tags, "
        f"and {JOINT}, which is our model and not the paper's, reads the words.",
    ]
    if quick:
        notes.append("This was a quick run on a sample. Full ones score higher.")
    if splits.name in ("khasi", "khasi-news"):
        notes.append(
            "Its chunks are model-labelled and not reviewed by a speaker. A score on them is "
            "agreement with those labels, not a replication of the paper."
        )
    title = "Tham: a BiGRU for shallow parsing"
    report = Report(title, notes, tables(results), results, published.CLAIMS)
    report.write(out)
    return report


def tables(results: "Results") -> dict[int, "Table"]:
    """The paper's five tables, from the runs of all their rows."""
    from parsing_core.report import Table

    def whole(rows: list[str], measures: tuple[str, ...] = SCORES, prefix: str = "") -> "Results":
        return results.select({row: row for row in rows}, measures, prefix)

    def by_type(row: str, prefix: str = "", suffix: str = "") -> "Results":
        nouns = results.select({f"NP{suffix}": row}, SCORES, f"{prefix}NP ")
        return nouns + results.select({f"VP{suffix}": row}, SCORES, f"{prefix}VP ")

    cascade = whole([LARGEST, JOINT], (*SCORES, "POS accuracy"), "tagged ")
    cascade_by_type = by_type(LARGEST, "tagged ") + by_type(JOINT, "tagged ", f", {JOINT}")
    return {
        1: Table("GRU", whole([*published.TABLE_1]), published.TABLE_1, "F1"),
        2: Table("BiGRU", whole([*published.TABLE_2, UNTRANSFORMED]), published.TABLE_2, "F1"),
        3: Table(f"{LARGEST} by chunk type", by_type(LARGEST), published.TABLE_3, "F1"),
        4: Table("after a POS tagger", cascade, published.TABLE_4, "F1"),
        5: Table("after a POS tagger, by chunk type", cascade_by_type, published.TABLE_5, "F1"),
    }
