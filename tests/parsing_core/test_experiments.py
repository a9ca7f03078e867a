"""The experiment loop and its report, around a stand-in for training that takes no time."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas
import pytest

import khasi_chunker
import korean_parser
from khasi_chunker import InputError, Sentence
from parsing_core.evaluation.experiments import Experiments
from parsing_core.evaluation.measures import Claim, lead
from parsing_core.report import Report, Results, Table, claim_folder
from parsing_core.splits import Splits

ROWS = {"small": {"preset": 1}, "large": {"preset": 5}}


@pytest.fixture
def trained():
    return []


@pytest.fixture
def experiment(trained):
    def train(train, dev, out, preset, seed, epochs, **layers):
        if len(trained) == 3 and "interrupted" not in trained:
            trained.append("interrupted")
            raise KeyboardInterrupt
        trained.append((preset, seed))
        if out:
            Path(out).mkdir(parents=True, exist_ok=True)
        history = [{"dev_score": 7.0, "seconds": 2.0}, {"dev_score": 6.0, "seconds": 1.0}]
        network = SimpleNamespace(count_params=lambda: 1000 * preset)
        return SimpleNamespace(score=10.0 * preset + seed, history=history, model=network)

    def compare(rows, out, test=("c",), **options):
        splits = Splits(["a"], ["b"], test)
        package = Experiments(lambda _: splits, "", train, lambda _, m: {"F1": m.score}, ("F1",))
        return package.compare(rows, out=out, **options)

    return compare


def test_an_interrupted_experiment_trains_only_what_is_missing(experiment, trained, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        experiment(ROWS, tmp_path, seeds=3, epochs=2)
    results = experiment(ROWS, tmp_path, seeds=3, epochs=2)
    assert trained == [(1, 0), (5, 0), (1, 1), "interrupted", (5, 1), (1, 2), (5, 2)]
    assert results.summary().loc["large"].tolist()[:4] == ["51.00 ± 1.00", "7.00", "5,000", "3.00"]


def test_other_data_settings_or_code_are_trained_anew(experiment, trained, tmp_path):
    trained.append("interrupted")
    row = {"preset": 1}
    for test, options, epochs in [
        (["c"], row, 2),
        (["d"], row, 2),
        (["c"], row, 3),
        (["c"], {"preset": 2}, 2),
        (["c"], {**row, "encoder": print}, 2),
        (["c"], {**row, "encoder": print}, 2),
        (["c"], row, 2),
    ]:
        experiment({"row": options}, tmp_path, test, seeds=1, epochs=epochs)
    assert len(trained[1:]) == 6


def test_the_report_has_the_papers_figure_beside_ours(experiment, trained, tmp_path):
    trained.append("interrupted")
    results = experiment(ROWS, tmp_path, seeds=3, epochs=None)
    table = Table(
        "sizes",
        results.select({"big": "large", "new": "small"}, ["F1"]),
        {"big": {"F1": 98.91}},
        "F1",
    )
    Report("A paper", ["on <b>"], {1: table}, results).write(tmp_path)
    assert (tmp_path / "table-1.csv").read_text() == (
        'row,F1,F1 sd,"F1, paper"\nbig,51.0,1.0,98.91\nnew,11.0,1.0,\n'
    )
    markdown = " ".join((tmp_path / "report.md").read_text("utf-8").split())
    assert "| big | 51.00 ± 1.00 | 98.91 |" in markdown
    assert "on &lt;b&gt;" in markdown
    assert (tmp_path / "table-1.png").read_bytes().startswith(b"\x89PNG")
    assert all(
        (tmp_path / model).is_dir() for model in pandas.read_csv(tmp_path / "runs.csv").model
    )


def two_rows(lead_of_a, seeds=1, sentences=200):
    """Sentences differ much in difficulty, and the rows only a little on each."""
    random = np.random.default_rng(0)
    words, share = random.integers(5, 30, sentences), random.uniform(30, 90, sentences)
    runs = []
    for seed in range(seeds):
        for row, extra in (("a", lead_of_a), ("b", 0)):
            right = (share + extra + random.normal(0, 5, sentences)) * words
            runs.append({"row": row, "seed": seed, "LAS": np.c_[right, words].tolist()})
    return runs


def test_the_test_samples_error_agrees_with_a_paired_bootstrap():
    runs = two_rows(1.0)
    a, b = (np.array(run["LAS"]) for run in runs)
    drawn = np.random.default_rng(1).integers(0, 200, (4000, 200))
    leads = (a[drawn, 0].sum(1) - b[drawn, 0].sum(1)) / a[drawn, 1].sum(1)
    difference, error = Results.from_runs(runs).difference(lead("a", "b", "LAS"))
    assert difference == pytest.approx(leads.mean(), abs=0.03)
    assert error == pytest.approx(leads.std(), rel=0.05)


def test_seeds_add_their_own_error():
    scores = {"a": (10, 12, 14), "b": (9, 9, 9)}
    runs = [{"row": r, "seed": i, "F1": x} for r in scores for i, x in enumerate(scores[r])]
    assert Results.from_runs(runs).difference(lead("a", "b", "F1")) == pytest.approx(
        (3, 2 / 3**0.5)
    )


@pytest.mark.parametrize(
    ("lead_of_a", "threshold", "verdict"),
    [(4, 0, "holds"), (-4, 0, "fails"), (0.2, 0, "within chance"), (4, 9, "fails")],
)
def test_a_claim_gets_its_verdict(lead_of_a, threshold, verdict):
    claims = [
        Claim("a leads", lead("a", "b", "LAS"), 3.0, threshold),
        Claim("not run", lead("a", "c", "LAS"), None),
    ]
    report = Report("A paper", [], {}, Results.from_runs(two_rows(lead_of_a, 2)), claims)
    assert report.verdicts()["verdict"].to_dict() == {"a leads": verdict}
    assert f"| {verdict} " in str(report)


def test_a_report_replaces_only_its_own_kind(tmp_path, write):
    claim_folder(tmp_path, "korean_parser")
    write("ours", "report.md")
    claim_folder(tmp_path, "korean_parser")
    with pytest.raises(InputError, match="holds other files"):
        claim_folder(tmp_path, "khasi_chunker")


def corpus(start, count):
    return "".join(
        Sentence([f"w{n}"], ["N"], ["B-NP"]).to_conll() for n in range(start, start + count)
    )


@pytest.mark.parametrize(
    ("files", "sizes"),
    [
        ({"x-train.txt": 50, "x-dev.txt": 3, "x_TEST.txt": 4}, [50, 3, 4]),
        ({"training.txt": 50, "test.txt": 4, "README.md": 9, ".hidden": 9}, [45, 5, 4]),
        ({"latest.txt": 60, "contest.txt": 40}, [81, 9, 10]),
        ({"trainset.txt": 30, "testset.txt": 4}, [27, 3, 4]),
        ({"license-agreements.txt": 60, "news.txt": 40, "LICENSE.txt": 9}, [81, 9, 10]),
    ],
)
def test_a_folder_is_split_by_its_file_names(tmp_path, write, files, sizes):
    for index, (name, count) in enumerate(files.items()):
        write(corpus(100 * index, count), name)
    splits = khasi_chunker.read_splits(tmp_path)
    parts = [splits.train, splits.dev, splits.test]
    assert [*map(len, parts)] == sizes
    assert len({sentence.text for part in parts for sentence in part}) == sum(sizes)
    assert splits == khasi_chunker.read_splits(tmp_path)


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["train.conll", "eval.conll"], "eval.conll names no part"),
        (["eng.train", "eng.testa", "eng.testb"], "eng.testa names no part"),
        (["a.conll", "test.conll"], "a.conll names no part"),
        (["my-train.conll"], "has no test file"),
        (["a.conll", "more/b.conll"], "more is a folder inside the corpus"),
    ],
)
def test_a_folder_with_two_readings_is_not_scored(tmp_path, write, names, message):
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        write(corpus(0, 3), name)
    with pytest.raises(InputError, match=message):
        khasi_chunker.evaluate(tmp_path)


def test_a_sample_is_spread_over_the_whole_part():
    sample = Splits(range(2128), range(5), range(700)).sample(1200, 300)
    assert [len({*part}) for part in (sample.train, sample.dev, sample.test)] == [1200, 5, 300]
    assert (sample.train[-1], sample.test[-1]) == (2126, 697)


def test_a_corpus_too_small_to_split_is_refused(write):
    with pytest.raises(InputError, match="too small to split"):
        khasi_chunker.read_splits(write(corpus(0, 5)))


def test_catalogue_corpora_keep_their_own_parts(real_corpora):
    assert str(korean_parser.read_splits("ud-korean-gsd")) == (
        "ud-korean-gsd: 4,400 training, 950 dev and 989 test sentences; "
        "113 of the test sentences also occur in training"
    )
    assert "1,146 training, 154 dev and 145 test" in str(khasi_chunker.read_splits("khasi"))
    assert "900 training, 100 dev and 2,000" in str(korean_parser.read_splits("klue-dp:first-1000"))
