import json

import docx
import openpyxl
import pytest

from khasi_chunker import cli, read_corpus

TEXT = "Ka miaw ka leit sha wah."
BRACKETS = "[NP Ka miaw] ka [VP leit] sha [NP wah] .\n"


@pytest.fixture
def main():
    return cli.main


def test_every_input_layout_gives_the_same(run, write, tmp_path):
    inline, conll = (run("chunk", "--text", TEXT, "--format", name) for name in ("inline", "conll"))
    assert read_corpus(write(inline)) == read_corpus(write(conll))
    tokens = TEXT.replace(".", " .")
    layouts = {
        "text": TEXT,
        "tokens": tokens,
        "tagged": inline,
        "columns": tokens.replace(" ", "\n"),
    }
    for layout, text in layouts.items():
        assert run("chunk", write(text), "--input", layout) == BRACKETS
    document = docx.Document()
    document.add_paragraph(TEXT)
    document.save(tmp_path / "story.docx")
    assert run("chunk", tmp_path / "story.docx") == BRACKETS


def test_results_carry_their_row(run, write):
    table = write(f"no;khasi\na1;{TEXT}\na2;\na3;{TEXT}", "t.csv")
    assert run("chunk", table, "--column", "khasi", "--id", "no") == f"a1\t{BRACKETS}a3\t{BRACKETS}"
    records = run("chunk", table, "--column", "khasi", "--format", "json").splitlines()
    assert [json.loads(line)["id"] for line in records] == ["1", "3"]


def test_html_shows_words_as_typed(run):
    page = run("chunk", "--text", "<script> &", "--input", "tokens", "--format", "html")
    assert "&lt;script&gt;" in page and "<script>" not in page


def test_a_cell_that_excel_would_cut_short_is_refused(run, tmp_path):
    arguments = ("--format", "xlsx", "--output", tmp_path / "t.xlsx")
    assert "32,767 characters" in run("chunk", "--text", "a" * 40_000, *arguments, status=1)
    assert not list(tmp_path.iterdir())


def test_a_speaker_corrects_the_sheet_and_the_model_learns_it(run, tmp_path):
    sheet, model = tmp_path / "fixes.xlsx", tmp_path / "model"
    run("chunk", "--text", f"{TEXT} U ksew u bam ja.", "--format", "xlsx", "--output", sheet)
    workbook = openpyxl.load_workbook(sheet)
    assert [cell.value for cell in workbook["words"][7]] == ["1", "wah", "N_NN", "B-NP"]
    workbook["words"]["C7"], workbook["words"]["D7"] = "RB", "O"
    workbook.save(sheet)
    assert json.loads(run("evaluate", sheet, "--json"))["f1"] < 100
    run("train", sheet, "--from", "khasi", "--out", model)
    scores = json.loads(run("evaluate", sheet, "--model", model, "--json"))
    assert (scores["f1"], scores["pos_accuracy"]) == (100, 100)
    assert "--output FILE.xlsx" in run("chunk", "--text", TEXT, "--format", "xlsx", status=1)
