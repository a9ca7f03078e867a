"""Compare parsers on one treebank: the rows of the paper's two tables, or rows of your own."""

import logging
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from korean_parser import published
from korean_parser.evaluation import gold_and_parsed, score
from korean_parser.formats import read_treebank
from korean_parser.parser import Parser, load
from korean_parser.published import BASELINE, END_TO_END, SYLLABLE_ROWS
from korean_parser.sentence import Sentence
from korean_parser.settings import PAPER
from korean_parser.text.taggers import REMEMBERED_SENTENCES, TAGGERS
from korean_parser.training import train
from parsing_core import InputError, PathLike
from parsing_core.evaluation.experiments import (
    Experiments,
    Options,
    Rows,
    describe_budget,
    side_by_side,
)
from parsing_core.evaluation.measures import Measures
from parsing_core.splits import Splits, read_parts

if TYPE_CHECKING:
    from parsing_core.report import Report, Results, Table

DEFAULT_CORPUS = "ud-korean-gsd"
SCORES = ("UAS", "LAS")
COSTS = ("ms a sentence", "tagger's ms", "MB", "tagger's MB")
WARM_UP = "비가 온다."
ROUNDS = 3  # their spread is the time's own error
# A quick run has the same network, narrow enough to learn from 4,400 sentences in seconds.
QUICK = replace(
    PAPER,
    embedding_width=32,
    encoder_units=48,
    encoder_depth=1,
    decoder_units=96,
    arc_units=64,
    label_units=32,
    dropout=0.1,
    feature_dropout=0.1,
    rare_dropout=0.0,
    schedule=replace(
        PAPER.schedule, epochs=3, batch_words=500, learning_rate=0.025, weight_decay=0.1
    ),
)
QUICK_TRAIN, QUICK_DEV, QUICK_TEST = 4400, 120, 1000  # the most sentences of each part
logger = logging.getLogger(__name__)


def read_splits(corpus: PathLike | Splits = DEFAULT_CORPUS, encoding: str | None = None) -> Splits:
    """The three parts of a catalogue treebank, of a folder of files, or of one file."""
    return read_parts(corpus, "parsing", lambda file: read_treebank(file, encoding))


def measure(test: Sequence[Sentence], parser: Parser) -> Measures:
    pairs = zip(*gold_and_parsed(test, parser), strict=True)
    each = [score([gold], [parsed]) for gold, parsed in pairs]
    return {
        "UAS": [(scores.uas * scores.words, scores.words) for scores in each],
        "LAS": [(scores.las * scores.words, scores.words) for scores in each],
    }


compare = Experiments(read_splits, DEFAULT_CORPUS, train, measure, headline=SCORES).compare


def replicate(
    corpus: PathLike | Splits = DEFAULT_CORPUS,
    *,
    out: PathLike,
    quick: bool = False,
    seeds: int = 1,
    epochs: int | None = None,
    table: int | None = None,
    tagger: str = "kiwi",
    encoding: str | None = None,
    progress: bool = True,
    workers: int | None = None,
) -> "Report":
    """Train every row, and write the tables to `out`. A repeated call goes on where it stopped."""
    from parsing_core.report import Report, claim_folder  # pandas is slow to import

    if table not in (None, 1, 2) or tagger not in TAGGERS:
        raise InputError(f"the tables are 1 and 2, and the taggers {' and '.join(TAGGERS)}")
    splits = read_splits(corpus, encoding)
    rows = {n: row for n, row in SYLLABLE_ROWS.items() if table != 2 or n in (BASELINE, END_TO_END)}
    if table != 1:
        TAGGERS[tagger](WARM_UP)  # if it cannot start, say so now and not in an hour
        rows |= published.tagger_row(tagger)
    if quick:
        splits, rows = _quick(splits, rows)
        epochs = epochs or QUICK.schedule.epochs
    claim_folder(out, Parser.package)
    results = compare(
        rows, splits, out=out, seeds=seeds, epochs=epochs, progress=progress, workers=workers
    )

    notes = [f"Ours are on {splits}.", describe_budget(seeds, epochs)]
    if quick:
        notes.append("This was a quick run, with narrow networks. Full ones score higher.")
    notes.append("The paper's are on Sejong, with 53,842 training and 5,817 test sentences.")
    if table != 1:
        results = _with_costs(results, (BASELINE, tagger, END_TO_END), splits)
        notes.append(
            f"Our tagger is {tagger}; the paper's is KKMA. Our times are for batches, without "
            "start-up, and MB is resident memory afterwards. Both include the tagger's share."
        )
    title = "Jeon, Choi and Park: parsing without POS tagging"
    report = Report(title, notes, tables(results, tagger), results, published.claims(tagger))
    report.write(out)
    return report


def _quick(splits: Splits, rows: Rows) -> tuple[Splits, dict[str, Options]]:
    sample = splits.sample(QUICK_TRAIN, QUICK_TEST)
    sample = replace(sample, dev=splits.sample(QUICK_TRAIN, QUICK_DEV).dev)
    narrow: dict[str, Options] = {}
    for name, row in rows.items():
        full = row["preset"]
        narrow[name] = {"preset": replace(QUICK, parts=full.parts, pos_tags=full.pos_tags)}
    return sample, narrow


def tables(results: "Results", tagger: str = "kiwi") -> dict[int, "Table"]:
    """Those of the paper's tables whose rows are among these results."""
    from parsing_core.report import Table

    made, trained = {}, set(results.runs["row"])
    if trained >= set(published.TABLE_1):
        ours = results.select({name: name for name in published.TABLE_1}, SCORES)
        made[1] = Table("syllable combinations", ours, published.TABLE_1, "LAS")
    if tagger in trained:
        rows = dict(zip(published.TABLE_2, (BASELINE, tagger, END_TO_END), strict=True))
        ours = results.select(rows, (*SCORES, *COSTS))
        made[2] = Table("with and without a POS tagger", ours, published.TABLE_2, "LAS")
    return made


def _with_costs(results: "Results", rows: tuple[str, ...], splits: Splits) -> "Results":
    """Costs are measured anew each time, so that they all come from one machine at one time."""
    logger.info("Timing the models of Table 2. Leave the machine otherwise idle.")
    test = [sentence.without_annotation() for sentence in splits.test[: REMEMBERED_SENTENCES - 1]]
    costs = []
    for run in results.runs.itertuples():
        if run.row in rows:  # each in a new process, which holds no other model
            [measures] = side_by_side(_costs, {run.row: (run.model, test)}, count=1)
            costs.append({"row": run.row, "seed": run.seed, **measures})
    return results.joined(results.from_runs(costs))


def _costs(model: PathLike, sentences: list[Sentence]) -> Measures:
    """Time and memory. Start-up is not timed, and the totals include the tagger's share."""
    import psutil  # parsing does without it

    parser, memory = load(model), psutil.Process().memory_info
    tag = TAGGERS.get(parser.settings.pos_tags or "")
    tagger_megabytes = 0.0
    if tag:
        before = memory().rss
        for sentence in sentences:
            tag(sentence.text)
        tagger_megabytes = (memory().rss - before) / 1e6
    parser.parse(WARM_UP)

    totals, tagging = [], []
    for _ in range(ROUNDS):
        started = tagged = time.perf_counter()
        if tag:
            tag.cache_clear()
            for sentence in sentences:
                tag(sentence.text)  # remembered, so the parse below does not tag again
            tagged = time.perf_counter()
        list(parser.parse_sentences(sentences))
        totals.append((1000 * (time.perf_counter() - started), len(sentences)))
        tagging.append((1000 * (tagged - started), len(sentences)))
    return dict(zip(COSTS, (totals, tagging, memory().rss / 1e6, tagger_megabytes), strict=True))
