import json
import re

import docx
import openpyxl
import pytest

from khasi_chunker import Sentence, cli, read_corpus
from khasi_chunker.formats.sheet import write_sheet
from parsing_core.cli.output import Origin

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


def test_kept_columns_do_not_spoil_a_corpus(run, write, tmp_path):
    table = write(f"text,Word,stars (1-5)\n{TEXT},a,\n", "t.csv")
    command = ("chunk", table, "--column", "text", "--keep", "Word", "--keep", "stars (1-5)")
    assert run(*command) == f"1\ta\t\t{BRACKETS}"
    run(*command, "--output", tmp_path / "t.conll")
    run(*command, "--output", tmp_path / "t.xlsx")
    workbook = openpyxl.load_workbook(tmp_path / "t.xlsx")
    assert next(workbook["words"].values)[7:10] == ("id", "kept_Word", "stars (1-5)")
    workbook["words"]["E2"] = "yes"
    workbook.save(tmp_path / "t.xlsx")
    for name in ("t.conll", "t.xlsx"):
        assert [f"{sentence}\n" for sentence in read_corpus(tmp_path / name)] == [BRACKETS]


def test_html_shows_words_as_typed(run):
    page = run("chunk", "--text", "<script> &", "--input", "tokens", "--format", "html")
    assert "&lt;script&gt;" in page and "<script>" not in page


def test_a_cell_that_excel_would_cut_short_is_refused(run, tmp_path):
    arguments = ("--format", "xlsx", "--output", tmp_path / "t.xlsx")
    assert "32,767 characters" in run("chunk", "--text", "a" * 40_000, *arguments, status=1)
    assert not list(tmp_path.iterdir())


def test_the_workbook_guides_its_speaker(run, tmp_path):
    run("chunk", "--text", TEXT, "--output", tmp_path / "fixes.xlsx")
    words, tags = openpyxl.load_workbook(tmp_path / "fixes.xlsx")
    header, _, row, *_ = words.values
    assert header == (
        "sentence",
        "word",
        "POS",
        "chunk",
        "checked",
        "doubtful",
        "context",
        "word order",
    )
    assert row == ("1", "miaw", "N_NN", "I-NP", None, None, "Ka [miaw] ka leit sha wah .", 2)
    lists = {str(v.sqref)[0]: v.formula1 for v in words.data_validations.dataValidation}
    assert lists == {"C": "tags!$A$2:$A$200", "D": "tags!$B$2:$B$200", "E": '"yes,no"'}
    assert all(" = " in cell for row in list(tags.values)[1:] for cell in row if cell)


def test_doubtful_words_are_marked(tmp_path):
    sentence = Sentence(["ka", "kot"], confidence=[0.99, 0.6])
    write_sheet(tmp_path / "t.xlsx", [(Origin(), sentence)], [], ["B-NP"])
    marks = openpyxl.load_workbook(tmp_path / "t.xlsx")["words"]["F"]
    assert [cell.value for cell in marks] == ["doubtful", None, "?"]


def test_a_speaker_corrects_the_sheet_and_the_model_learns_it(run, tmp_path):
    sheet, model = tmp_path / "fixes.xlsx", tmp_path / "model"
    chunking = ("chunk", "--text", f"{TEXT} U ksew u bam ja.", "--output", sheet)
    run(*chunking)
    workbook = openpyxl.load_workbook(sheet)
    words = workbook["words"]
    assert [cell.value for cell in words[7][:4]] == ["1", "wah", "N_NN", "B-NP"]
    words["C7"], words["D7"], words["E7"], words["E9"] = "RB", "O", "yes", "yes"
    workbook.save(sheet)
    assert "may hold someone's edits" in run(*chunking, status=1)
    assert json.loads(run("evaluate", sheet, "--sheet", "words", "--json"))["f1"] < 100
    run("train", sheet, "--from", "khasi", "--out", model)
    scores = json.loads(run("evaluate", sheet, "--model", model, "--json"))
    assert (scores["f1"], scores["pos_accuracy"]) == (100, 100)
    assert "--output FILE.xlsx" in run("chunk", "--text", TEXT, "--format", "xlsx", status=1)


def test_a_suffix_says_how_to_read_unless_input_does(run, write):
    assert run("chunk", write("Ka\tPR\tO\nmiaw\tN_NN\tO\n", "t.conll")) == "[NP Ka miaw]\n"
    treebank = write("1\tKa\t_\t_\t_\t_\t0\troot\t_\t_\n", "t.conll")
    assert "this is CoNLL-U" in run("chunk", treebank, status=1)
    for suffix in (".tsv", ".csv", ".jsonl", ".srt", ".html", ".xls", ".conllu"):
        path = write(TEXT, f"t{suffix}")
        assert re.search("--column|save", run("chunk", path, status=1))
        assert run("chunk", path, "--input", "text") == BRACKETS


def test_two_tag_columns_need_the_option_only_where_the_tags_count(run, write):
    path = write("Ka PR_PRP_M B-NP O\nmiaw N_NN I-NP B-ANIMAL\n", "t.conll")
    assert "--tag-column" in run("evaluate", path, status=1)
    assert "F1 100.00" in run("evaluate", path, "--tag-column", 3)
    assert run("chunk", path) == "[NP Ka miaw]\n"


def test_version(main, capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert re.fullmatch(r"khasi-chunker \d+\.\d+\S*\n", capsys.readouterr().out)
