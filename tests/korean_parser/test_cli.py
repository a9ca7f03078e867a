import csv
import io
import json
import os
import shutil
import subprocess
import sys
import unicodedata
from xml.etree import ElementTree

import openpyxl
import pytest

from korean_parser import Parser, cli, load, read_treebank
from parsing_core.runtime.saving import shipped_models
from tests.support import KOREAN_SAMPLE, run_python


@pytest.fixture
def main():
    return cli.main


def test_tree(run):
    assert (
        run("parse", "--text", "비가 온다.")
        == "비가 온다.\n온다  root\n├─ 비가  nsubj\n└─ .  punct\n\n"
    )


def test_conllu_passes_the_official_validator(run, write, tmp_path):
    text = '그는 "좋다. 가자."라고\n말했다.  밥을\u200b 먹었어?나는\t3.5%_야😀\n\n'
    source = write(text + unicodedata.normalize("NFD", text))
    run("parse", source, "--format", "conllu", "--output", tmp_path / "out.conllu")
    result = run_python(
        "-c",
        "from udtools.cli import main; main()",
        "--lang",
        "ko",
        "--level",
        "2",
        tmp_path / "out.conllu",
    )
    assert b"PASSED" in result.stdout + result.stderr


def test_json_offsets_point_into_the_file(run, write):
    text = "  비가 온다.\r\n눈도 온다."
    records = [
        *map(
            json.loads, run("parse", write(text, encoding="cp949"), "--format", "json").splitlines()
        )
    ]
    assert [text[r["start"] : r["end"]] for r in records] == ["비가 온다.", "눈도 온다."]
    assert [text[w["start"] : w["end"]] for w in records[1]["words"]] == ["눈도", "온다", "."]


@pytest.mark.parametrize(
    ("options", "words"),
    [([], 4), (["--input", "lines"], 4), (["--input", "tokens"], 2), (["--keep-spacing"], 2)],
)
def test_missing_spaces_are_added_but_not_to_tokens(run, options, words):
    output = run("parse", "--text", "가격이저렴하고 직원이친절해요", "--format", "json", *options)
    assert len(json.loads(output)["words"]) == words


@pytest.mark.parametrize(("layout", "lengths"), [("text", [3, 3]), ("lines", [6]), ("tokens", [4])])
def test_given_sentences_and_tokens_are_not_split_again(run, layout, lengths):
    output = run("parse", "--text", "비가 온다. 눈도 온다.", "--input", layout, "--format", "json")
    assert [len(json.loads(line)["words"]) for line in output.splitlines()] == lengths


def test_a_treebank_keeps_all_but_our_columns(run, write):
    treebank = (
        "# note\n1\t비가\t비\tX\t_\tA=b\t_\t_\t_\tK=v\n2\t온다\t_\t_\tmine\t_\t1\told\t_\t_\n\n"
    )
    assert run("parse", write(treebank, "t.conllu"), "--format", "conllu") == (
        "# note\n1\t비가\t비\tX\tNNG+JKS\tA=b\t2\tnsubj\t_\tK=v\n"
        "2\t온다\t오다\tVERB\tmine\t_\t0\troot\t_\t_\n\n"
    )


@pytest.mark.parametrize("model", ["ud", "sejong"])
def test_clauses_join_back_to_their_rows(run, write, model):
    table = write(
        "번호,후기\n=7,방이 넓어요.\n8,\n9,방은 깨끗했다. 커피를 마셨다.\n", "t.csv", "cp949"
    )
    output = run(
        "parse", table, "--column", "후기", "--id", "번호", "--format", "clauses", "--model", model
    )
    rows = [
        (r["id"], r["predicate"], r["subject_bare"], r["object"])
        for r in csv.DictReader(io.StringIO(output))
    ]
    assert rows == [
        ("'=7", "넓어요", "방", ""),
        ("9", "깨끗했다", "방", ""),
        ("9", "마셨다", "", "커피를"),
    ]
    assert output.splitlines()[0].endswith("object_end,predicate_lemma,negated,complement,text")
    assert output.splitlines()[-1].endswith("마시다,false,,커피를 마셨다.")
    assert "its columns are: 번호, 후기" in run("parse", table, status=1)


def test_results_name_their_file_and_keep_columns(run, write, tmp_path):
    months = [write(f"후기,별점,text\n방이 넓다.,{n},007\n", f"{n}.csv") for n in (4, 5)]
    command = ("parse", *months, "--column", "후기", "--keep", "별점", "--keep", "text")
    run(*command, "--format", "phrases", "--output", tmp_path / "out.xlsx")
    header, *rows = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert header[-3:] == ("file", "별점", "text")
    assert rows == [("1", 1, "방이", "방", 0, 2, str(f), int(f.stem), "007") for f in months]
    record = json.loads(run(*command, "--format", "json").splitlines()[1])
    expected = {"file": str(months[1]), "별점": "5", "kept_text": "007", "text": "방이 넓다."}
    assert record.items() > expected.items()
    comments = f"# id = 1\n# file = {months[0]}\n# 별점 = 4\n# kept_text = 007\n# sent_id"
    assert run(*command, "--format", "conllu").startswith(comments)
    assert run(*command).startswith(f"[1, {months[0]}, 4, 007] 방이")


@pytest.mark.parametrize(
    ("name", "opening"),
    [
        ("a.conllu", b"# sent_id"), ("a.JSON", b'{"text"'), ("a.svg", b"<svg"), ("a.xlsx", b"PK"),
        ("a.csv", b"\xef\xbb\xbfid,sentence,predicate"), ("a.txt", "비가 온다.\n온다".encode()),
    ],
)  # fmt: skip
def test_the_suffix_picks_the_format(run, tmp_path, name, opening):
    run("parse", "--text", "비가 온다.", "--output", tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(opening)


def test_a_suffix_that_would_mislead_is_refused(run, tmp_path):
    command = ("parse", "--text", "비", "--format", "json", "--output")
    assert "use --format clauses or phrases" in run(*command, tmp_path / "a.xlsx", status=1)
    assert "cannot write .xls files" in run(*command, tmp_path / "a.xls", status=1)
    assert not list(tmp_path.iterdir())


def test_evaluate_takes_several_files_or_a_folder(run, write, tmp_path):
    files = [write(KOREAN_SAMPLE.read_bytes(), name) for name in ("a.conllu", "b.conllu")]
    one, several, folder = (
        json.loads(run("evaluate", *gold, "--json")) for gold in (files[:1], files, [tmp_path])
    )
    assert several["words"] == folder["words"] == 2 * one["words"]


def test_svg_shows_words_as_typed(run):
    picture = ElementTree.fromstring(
        run("parse", "--text", "<b> $x$ a\x01&", "--input", "tokens", "--format", "svg")
    )
    assert {"<b>", "$x$", "a&"} <= {node.text for node in picture.iter()}


def test_train_then_evaluate(run, tmp_path):
    run("train", KOREAN_SAMPLE, "--from", "ud", "--epochs", "2", "--out", tmp_path / "model")
    scores = json.loads(run("evaluate", KOREAN_SAMPLE, "--model", tmp_path / "model", "--json"))
    assert scores["words"] == sum(map(len, read_treebank(KOREAN_SAMPLE)))
    assert scores["las"] > 90


def test_nothing_of_the_users_is_overwritten(run, write, tmp_path):
    source, old = write("비가 온다."), write("old", "old.txt")
    assert "would replace the input" in run("parse", source, "--output", source, status=1)
    assert "not a model" in run("train", KOREAN_SAMPLE, "--out", tmp_path, status=1)
    model = shutil.copytree(shipped_models("korean_parser")["ud"], tmp_path / "model")
    assert "would be lost" in run("train", KOREAN_SAMPLE, "--from", model, "--out", model, status=1)
    assert "part of the model" in run(
        "parse", source, "--model", model, "--output", model / "model.json", status=1
    )
    too_long = write("비 " * 1001, "long.txt")
    assert "long.txt, line 1: a sentence has 1,001 words" in run(
        "parse", too_long, "--input", "lines", "--output", old, status=1
    )
    assert (source.read_text("utf-8"), old.read_text()) == ("비가 온다.", "old")


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("network.onnx", b"LSTM", b"LSTN", "network.onnx is missing or damaged"),
        ("model.json", b'"nsubj"', b'"nsubx"', "model.json is damaged"),
        ("model.json", b"{", b"", "model.json is damaged"),
        ("model.json", b'"format": ', b'"format": 9', "saved by a newer version"),
        ("model.json", b'"korean_parser"', b'"khasi_chunker"', "is a model for khasi_chunker"),
    ],
)
def test_a_bad_model_is_named(run, tmp_path, file, old, new, message):
    folder = shutil.copytree(shipped_models("korean_parser")["ud"], tmp_path / "model")
    (folder / file).write_bytes((folder / file).read_bytes().replace(old, new, 1))
    assert message in run("parse", "--text", "비", "--model", folder, status=1)


@pytest.mark.skipif(os.name != "posix", reason="needs head")
def test_pipes_work_in_any_locale_and_may_close():
    environment = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    result = subprocess.run(
        f'"{sys.executable}" -m korean_parser parse --column 후기 | head -n 1',
        shell=True,
        input=("후기\n" + "비가 온다. " * 9000).encode(),
        capture_output=True,
        env=environment,
    )
    assert (result.stdout.decode(), result.stderr) == ("[1] 비가 온다.\n", b"")


def conllu(*rows):
    return "".join(row.replace(" ", "\t") + "\n" for row in rows)


def test_conllu_plus_is_refused_by_name(run, write):
    text = "# global.columns = ID FORM HEAD NE\n" + conllu("1 비가 2 O", "2 온다 0 O")
    assert "this is CoNLL-U Plus" in run("parse", write(text, "t.conllup"), status=1)


def test_empty_nodes_go_with_the_enhanced_graph(run, write):
    text = conllu(
        "1 형은 _ _ _ _ 2 nsubj 1.1:nsubj _",
        "1.1 먹었고 _ _ _ _ _ _ 0:root _",
        "2 밥을 _ _ _ _ 0 root 1.1:obj _",
    )
    rows = [
        line.split("\t")
        for line in run("parse", write(text, "t.conllu"), "--format", "conllu").split("\n")
        if line
    ]
    assert [(row[0], row[8]) for row in rows] == [("1", "_"), ("2", "_")]


@pytest.mark.parametrize("table", ["clauses", "phrases"])
def test_tables_do_not_depend_on_a_treebanks_own_tags(run, write, table):
    kaist = conllu(
        "1 방이 방+이 NOUN ncn+jcs _ 2 nsubj _ _", "2 넓다 넓+다 ADJ paa+ef _ 0 root _ _"
    )
    rows = run("parse", write(kaist, "t.conllu"), "--format", table)
    assert "방이" in rows and rows == run("parse", "--text", "방이 넓다", "--format", table)


@pytest.mark.parametrize("name", ["conllu", "clauses"])
def test_threads_give_the_same_output(run, write, monkeypatch, name):
    monkeypatch.setattr(Parser, "window_words", 20)
    path = write(" ".join(f"학생 {n}명이 책을 읽었다." for n in range(200)))
    alone = run("parse", path, "--format", name)
    assert run("parse", path, "--format", name, "--threads", 3) == alone
    assert "199명" in alone


def test_confidence_goes_into_misc_on_request_and_is_never_left_stale(run, write):
    def misc(output):
        return [line.split("\t")[9] for line in output.splitlines() if line[:1].isdigit()]

    first = run("parse", "--text", "비가 온다.", "--format", "conllu", "--confidence")
    [sentence] = load().parse("비가 온다.")
    a, b, c = (f"Confidence={word.confidence}" for word in sentence)
    assert misc(first) == [a, f"SpaceAfter=No|{b}", c]
    again = ("parse", write(first, "first.conllu"), "--format", "conllu")
    assert run(*again, "--confidence") == first
    assert misc(run(*again)) == ["_", "SpaceAfter=No", "_"]
    assert "--format conllu" in run("parse", "--text", "비", "--confidence", status=1)
