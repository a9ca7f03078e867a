"""The experiment loop and its report, around a stand-in for training that takes no time."""

from pathlib import Path
from types import SimpleNamespace

import pandas
import pytest

import khasi_chunker
import korean_parser
from khasi_chunker import InputError, Sentence
from parsing_core.evaluation.experiments import Experiment
from parsing_core.report import Report, Table, claim_folder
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

    def make(test=("c",)):
        return Experiment(Splits(["a"], ["b"], test), train, lambda _, m: {"F1": m.score}, ("F1",))

    return make


def test_an_interrupted_experiment_trains_only_what_is_missing(experiment, trained, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        experiment().run(ROWS, tmp_path, seeds=3, epochs=2)
    results = experiment().run(ROWS, tmp_path, seeds=3, epochs=2)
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
        experiment(test).run({"row": options}, tmp_path, seeds=1, epochs=epochs)
    assert len(trained[1:]) == 6


def test_the_report_has_the_papers_figure_beside_ours(experiment, trained, tmp_path):
    trained.append("interrupted")
    results = experiment().run(ROWS, tmp_path, seeds=3, epochs=None)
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
        ({"x-train.txt": 50, "x-dev.txt": 3, "x_TEST.txt": 4, "notes.txt": 9}, [50, 3, 4]),
        ({"training.txt": 50, "test.txt": 4, "README.md": 9, ".hidden": 9}, [45, 5, 4]),
        ({"latest.txt": 60, "contest.txt": 40}, [81, 9, 10]),
        ({"a.txt": 30, "test.txt": 4}, [27, 3, 4]),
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
