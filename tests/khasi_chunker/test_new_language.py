"""From raw text in another language to a model, with nothing of Khasi on the way."""

import re
from dataclasses import replace

import openpyxl
import pytest

import khasi_chunker
from khasi_chunker import InputError, cli, read_corpus
from khasi_chunker.features import KHASI_FOLDING, fold
from khasi_chunker.sentence import split_sentences
from tests.support import KHASI_SAMPLE, SAVED_MODELS, tiny_chunker_settings

TEXT = "আমি ভাত খাই।সে বই পড়ে। তুমি জল খাও।"
CHUNKS = ["B-NP", "B-NP", "B-VG", "O"] * 2


@pytest.fixture
def main():
    return cli.main


@pytest.fixture
def workbook(run, write, tmp_path):
    """A blank workbook, and a function that labels its first two sentences."""
    run("blank", write(TEXT), "--output", path := tmp_path / "first.xlsx")

    def labelled(listed, chunks=CHUNKS):
        book = openpyxl.load_workbook(path)
        for row, tag in enumerate(listed, 2):
            book["tags"].cell(row, 2, tag)
        for row, tag in enumerate(chunks, 2):
            book["words"].cell(row, 4, tag)
        book.save(path)
        return path

    return labelled


def test_a_blank_workbook_has_words_and_no_tags(workbook):
    book = openpyxl.load_workbook(path := workbook([], []))
    header, *rows = book["words"].values
    assert header == ("sentence", "word", "POS", "chunk", "context", "word order")
    assert [row[0] for row in rows] == list("111122223333")
    assert {row[2:4] for row in rows} == {(None, None)}
    assert book["tags"].max_row == 1
    with pytest.raises(InputError, match="has no checked sentence; tag some"):
        read_corpus(path)


def test_an_unknown_tag_is_reported_once(workbook):
    with pytest.raises(InputError) as error:
        read_corpus(workbook(["B-VG"]))
    [line] = str(error.value).splitlines()
    assert "4 times, in rows 2, 3, 6, 7: 'B-NP' is not a known chunk tag" in line


def test_the_users_model_drafts_the_next_workbook_with_their_tags(run, workbook, tmp_path):
    first = workbook(["B-NP = বিশেষ্য", "B-VG=ক্রিয়া", "B-ADJP = not used yet"])
    run("train", first, "--out", model := tmp_path / "model")
    run("chunk", "--text", TEXT, "--model", model, "--output", tmp_path / "next.xlsx")
    book = openpyxl.load_workbook(tmp_path / "next.xlsx")
    assert [row[2:4] for row in list(book["words"].values)[1:9]] == [(None, c) for c in CHUNKS]
    assert [cell for row in list(book["tags"].values)[1:] for cell in row if cell] == [
        *("O", "B-ADJP = not used yet", "I-ADJP", "B-NP = বিশেষ্য", "I-NP", "B-VG = ক্রিয়া", "I-VG")
    ]


def test_a_score_on_the_training_sentences_is_not_called_dev(main, capsys, tmp_path):
    arguments = ["train", str(KHASI_SAMPLE), "--epochs", "8", "--out", str(tmp_path / "model")]
    assert main([*arguments, "--folds", "11"]) == 1
    assert "give 2 to 10" in capsys.readouterr().err
    assert main([*arguments, "--folds", "2"]) == 0
    output, progress = capsys.readouterr()
    assert "dev" not in progress + output
    fitted = float(re.search(r"scores F1 ([\d.]+)", progress)[1])
    held_out = float(re.search(r"Cross-validated F1: ([\d.]+) ± [\d.]+ over 2 folds", output)[1])
    assert held_out < fitted


def test_letters_are_folded_only_where_a_model_says_so(tmp_path):
    corpus = tmp_path / "corpus.txt"
    corpus.write_text("año/B-NP\nano/B-VP\n" * 3, "utf-8")
    settings = tiny_chunker_settings("best")
    new = khasi_chunker.train(corpus, preset=settings, progress=False)
    assert [new.chunk_tokens([word]).tags for word in ("año", "ano")] == [["B-NP"], ["B-VP"]]
    assert list(new.history[0]).count("training_score") == 1 and "dev_score" not in new.history[0]
    assert {fold(form, KHASI_FOLDING) for form in ("ïing", "Īing", "Їing", "iing")} == {"iing"}
    older = khasi_chunker.load(SAVED_MODELS / "format-2" / "chunker-best")
    assert older.settings.folding == ("ïi", "ñn")
    with pytest.raises(InputError, match="give pairs of letters"):
        khasi_chunker.train(corpus, preset=replace(settings, folding="ñn"))


@pytest.mark.parametrize(
    "marked",
    [
        "আমি যাই।|সে আসে॥ |তুমি?",
        "هل أنت بخير؟ |نعم۔|شکریہ",
        "ሰላም ነው።|ደህና ነኝ።",
        "Բարև։ |Լավ եմ։",
        "「行く。」|来る。",
        "Lea example.org/a?b=1 ya. |Son 3.5 kilos!",
    ],
)
def test_a_sentence_ends_at_any_scripts_stop(marked):
    found = split_sentences([marked.replace("|", "")])
    assert [sentence.text for sentence in found] == [part.strip() for part in marked.split("|")]
