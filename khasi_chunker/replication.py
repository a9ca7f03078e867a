"""Replicate the paper's five tables on any chunk corpus."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from khasi_chunker import published
from khasi_chunker.chunker import PACKAGE
from khasi_chunker.experiments import DEFAULT_CORPUS, SCORES, compare, measure, read_splits
from khasi_chunker.paper.hmm import HmmChunker
from khasi_chunker.published import GRU_ROWS, HMM, LARGEST, UNTRANSFORMED
from khasi_chunker.settings import PAPER
from parsing_core.errors import InputError
from parsing_core.evaluation.experiments import describe_budget
from parsing_core.files.text import PathLike
from parsing_core.splits import Splits

if TYPE_CHECKING:
    from parsing_core.evaluation.results import Results
    from parsing_core.report import Report, Table

QUICK_SENTENCES, QUICK_HELD_OUT, QUICK_EPOCHS = 1200, 300, 6
JOINT = "joint"  # our `best`, which is not in the paper: it needs no tagger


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
) -> Report:
    """Train every row, and write the tables to `out`. A repeated call goes on where it stopped."""
    from parsing_core.evaluation.results import Results
    from parsing_core.report import Report, claim_folder  # pandas is slow to import

    splits = read_splits(corpus, encoding, np_vp=np_vp)
    for sentence in (*splits.train, *splits.dev, *splits.test):
        if not (sentence.pos and sentence.tags):
            raise InputError(f"{sentence.source}: the tables need POS and chunk tags; give both")
    if quick:
        splits, epochs = splits.sample(QUICK_SENTENCES, QUICK_HELD_OUT), epochs or QUICK_EPOCHS
    claim_folder(out, PACKAGE)
    untransformed = replace(PAPER, transform=False)
    rows = {**GRU_ROWS, UNTRANSFORMED: {"preset": untransformed}, JOINT: {"preset": "best"}}
    results = compare(
        rows, splits, out=out, seeds=seeds, epochs=epochs, progress=progress, workers=workers
    )
    # The HMM only counts, so one run is all that there is.
    hmm = {"row": HMM, "seed": 0, **measure(splits.test, HmmChunker(splits.train))}
    results += Results.from_runs([hmm])

    notes = [
        f"Ours are on {splits}. "
        + ("Chunks are reduced to NP and VP." if np_vp else "All chunk types count."),
        describe_budget(seeds, epochs),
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
    report = Report(
        "Tham: a BiGRU for shallow parsing", notes, tables(results), results, published.CLAIMS
    )
    report.write(out)
    return report


def tables(results: Results) -> dict[int, Table]:
    """The paper's five tables, from the runs of all their rows."""
    from parsing_core.report import Table

    def whole(rows: list[str], measures: tuple[str, ...] = SCORES, prefix: str = "") -> Results:
        return results.select({row: row for row in rows}, measures, prefix)

    def by_type(row: str, prefix: str = "", suffix: str = "") -> Results:
        nouns, verbs = (
            results.select({k + suffix: row}, SCORES, f"{prefix}{k} ") for k in ("NP", "VP")
        )
        return nouns + verbs

    cascade = whole([LARGEST, JOINT], (*SCORES, "POS accuracy"), "tagged ")
    cascade_by_type = by_type(LARGEST, "tagged ") + by_type(JOINT, "tagged ", f", {JOINT}")
    return {
        1: Table("GRU", whole([*published.TABLE_1]), published.TABLE_1, "F1"),
        2: Table("BiGRU", whole([*published.TABLE_2, UNTRANSFORMED]), published.TABLE_2, "F1"),
        3: Table(f"{LARGEST} by chunk type", by_type(LARGEST), published.TABLE_3, "F1"),
        4: Table("after a POS tagger", cascade, published.TABLE_4, "F1"),
        5: Table("after a POS tagger, by chunk type", cascade_by_type, published.TABLE_5, "F1"),
    }
