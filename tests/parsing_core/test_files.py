import contextlib
import csv
import gzip
import io
import os
import threading
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parsing_core import InputError
from parsing_core.cli.output import choose_format, write_table
from parsing_core.files.tables import read_texts
from parsing_core.files.text import GivenText, TextFile
from parsing_core.files.writing import whole_file


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
@pytest.mark.parametrize("lead", ["", "a", "ab"])
def test_the_opening_of_a_large_file_names_its_encoding(write, encoding, lead):
    text = lead + "가나다라마바사아자차 카타파하\r\n" * 40_000
    assert "".join(TextFile(write(text, encoding=encoding), "cp949").chunks()) == text


def test_a_large_file_without_spaces_is_not_taken_for_the_legacy_encoding(write):
    text = "가" * 400_000
    assert "".join(TextFile(write(text), "cp949").chunks()) == text


@pytest.mark.parametrize(
    ("content", "legacy", "line"),
    [
        ("비가 온다.\n눈이 온다.\n".encode() + b"\xff\xff\n", "cp949", 3),
        ("비가 온다.\n눈이 온다.\n".encode() + "똠얌꿍\n".encode("cp949"), "cp949", 3),
        ("Ka ïing\nka don\n".encode() + "U ong “em”\n".encode("cp1252"), None, 3),
        ("U ong “em”\nka don\n".encode("cp1252") + "Ka ïing\n".encode(), None, 1),
        ("Ka ïing\nka don\nKa ï".encode()[:-1], None, 3),
    ],
)
def test_undecodable_bytes_are_reported_with_their_line(write, content, legacy, line):
    with pytest.raises(InputError, match=f"line {line}: this is not .* text.*--encoding"):
        list(TextFile(write(content), legacy).lines())


@pytest.mark.parametrize("code_page", ["cp1252", "mac_roman", "cp850", "cp1254"])
def test_a_one_byte_code_page_must_be_named(write, code_page):
    path = write("ka don\nKa ïing u kñi\n", encoding=code_page)
    with pytest.raises(InputError, match="line 2: .*--encoding cp1252 for what Windows saved"):
        list(TextFile(path).lines())
    assert list(TextFile(path, encoding=code_page).lines())[1] == "Ka ïing u kñi\n"


@pytest.mark.parametrize("text", ["똠얌꿍", "學校", "ㅋㅋㅋ!!! ^^;;"])
@pytest.mark.parametrize("lead", [0, 50_000])
def test_a_little_cp949_is_enough(write, text, lead):
    text = "plain text\n" * lead + text
    assert "".join(TextFile(write(text, encoding="cp949"), "cp949").chunks()) == text


@settings(max_examples=300)
@given(st.text("가나다비온똠ㅋ學 éï“”·…×°.!\n😊a1", max_size=12))
def test_utf_8_is_never_taken_for_cp949(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "short.txt"
    path.write_bytes(text.encode())
    assert "".join(TextFile(path, "cp949").chunks()) == text


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_a_pipe_is_read_as_a_file_is_however_its_bytes_arrive(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")

    def send():
        with open(path, "wb", buffering=0) as pipe:
            pipe.write(b"id,text\n")
            time.sleep(0.2)
            pipe.write("1,비가 온다.\n".encode("cp949"))

    threading.Thread(target=send).start()
    assert list(read_texts(TextFile(path, "cp949"), "text", "id")) == [("1", "비가 온다.")]


def test_a_plain_opening_means_utf_8(write, monkeypatch):
    monkeypatch.setattr("parsing_core.files.text.OPENING_BYTES", 2)
    assert list(TextFile(write("a  ïing"), "cp949").lines()) == ["a  ïing"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.csv", 'id,review\n007,"a, ""b""\nc"\n8,\n9,d\n'),
        ("t.csv", 'Reviews 2026\n\n ID ; Review ;\r\n007;"a, ""b""\nc";\r\n8\r\n\r\n9;d;'),
        ("t.tsv", 'review\tid\n"a, ""b""\nc"\t007\n\t8\nd\t9\n'),
    ],
)
def test_tables_as_people_save_them(write, name, text):
    rows = list(read_texts(TextFile(write(text, name)), "review", "id"))
    assert rows == [("007", 'a, "b"\nc'), ("9", "d")]


def test_quotes_in_a_plain_tsv_are_text(write):
    path = write('id\ttext\n1\t"a" b\n2\t"\n3\tc"\n4\t"d\n5\te"\n', "t.tsv")
    assert [text for _, text in read_texts(TextFile(path), "text", None)] == [
        '"a" b',
        '"',
        'c"',
        '"d',
        'e"',
    ]


@pytest.mark.parametrize("after", ["\n", "\n\n", "\n\t\n"])
def test_a_lone_quotation_mark_is_a_word_whatever_follows(write, after):
    path = write(f'id\ttext\n1\t"{after}2\t"{after}', "t.tsv")
    assert [row for row in read_texts(TextFile(path), "text", "id") if row[0]] == [
        ("1", '"'),
        ("2", '"'),
    ]


def test_rows_keep_their_numbers_in_a_one_column_table(write):
    path = write("text\na, b\n\nc\n", "t.csv")
    assert list(read_texts(TextFile(path), "text", None)) == [("1", "a, b"), ("3", "c")]


def test_blank_rows_repeated_headers_and_error_values_are_counted_but_not_read(write):
    path = write("n,text\n1,a\n\nn,text\n4,#N/A\n5,b\n", "t.csv")
    assert list(read_texts(TextFile(path), "text", None, ["n"])) == [
        ("1", "a", "1"),
        ("5", "b", "5"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,body\n1,a", "no column 'text'; its columns are: id, body"),
        ("id,text\n1,a\n2,b, c", "line 3: the row has more cells"),
        ('id,text\n1,"a\n2,b', "line 2: a quotation mark is astray"),
        ("text,text\na,b", "twice"),
        ("Text\nid,date,text\n1,2024,a", "'text' in both row 1 and row 2; delete"),
    ],
)
def test_ambiguous_tables_are_refused(write, text, message):
    with pytest.raises(InputError, match=message):
        list(read_texts(TextFile(write(text, "t.csv")), "text", None))


@settings(max_examples=500)
@given(st.text('ab,;\t"\n\r ', max_size=30), st.sampled_from(["a,b\n", "b\ta\n", "a\n", ""]))
def test_a_junk_table_gives_rows_or_our_error(text, header):
    with contextlib.suppress(InputError):
        rows = list(read_texts(GivenText("fuzz", text=header + text), "a", None))
        numbers = [int(number) for number, _ in rows]
        assert numbers == sorted(set(numbers))


@given(
    st.lists(st.from_regex(r'\n?[a비,;"][a비,;"\n]*', fullmatch=True), max_size=4),
    st.sampled_from(",;\t"),
)
def test_any_cells_survive_a_table(cells, separator):
    rows = [(str(number), cell) for number, cell in enumerate(cells)]
    csv.writer(saved := io.StringIO(), delimiter=separator).writerows([("id", "text"), *rows])
    assert list(read_texts(GivenText("table", text=saved.getvalue()), "text", "id")) == rows


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.xls", b"\xd0\xcf\x11\xe0\0\0", "is not a text file; save it as .xlsx"),
        ("t.hwp", b"\xd0\xcf\x11\xe0\0\0", "is not a text file; save it as .docx"),
        ("t.txt.gz", gzip.compress(b"text", mtime=0), "is not a text file; unpack it"),
        ("t.rtf", rb"{\rtf1\ansi text}", "save it as plain text"),
    ],
)
def test_other_kinds_of_file_are_named(write, name, content, message):
    with pytest.raises(InputError, match=message):
        list(TextFile(write(content, name), "cp949").lines())


def test_a_failed_write_leaves_the_old_file(write, tmp_path):
    path = write("old")
    with pytest.raises(OSError), whole_file(path) as scratch:
        scratch.write_text("half")
        raise OSError("disk full")
    assert [entry.read_text() for entry in tmp_path.iterdir()] == ["old"]


def test_csv_holds_no_formula(capsys):
    write_table(None, "sheet", [["a", "b", "c"], ["=1+1", -1, None], [" =2", "\t3", "a-b"]])
    assert capsys.readouterr().out == "a,b,c\n'=1+1,-1,\n' =2,'\t3,a-b\n"


def test_a_carriage_return_stays_inside_its_cell(capsys):
    rows = [["a\r=1+1", "b\r\nc"], ["d", "e"]]
    write_table(None, "sheet", rows)
    assert list(csv.reader(io.StringIO(capsys.readouterr().out, newline=""))) == rows


@pytest.mark.parametrize("suffix", [".htm", ".HTML", ".xhtml", ".mht", ".svgz", ".shtml"])
def test_plain_text_is_not_written_where_a_browser_would_open_it(suffix):
    with pytest.raises(InputError, match="cannot write"):
        choose_format(None, f"x{suffix}", {}, "tree")


@pytest.mark.parametrize("since", ["before", "during"])
def test_a_file_that_windows_has_locked_is_named_with_the_remedy(write, monkeypatch, since):
    path, worked = write("old"), []

    def locked(source, *_):
        raise PermissionError(13, "Permission denied", str(source))

    monkeypatch.setattr(*((Path, "open") if since == "before" else (os, "replace")), locked)
    with pytest.raises(InputError, match="close it in Excel"), whole_file(path):
        worked.append(True)
    monkeypatch.undo()
    assert bool(worked) == (since == "during")
    assert [entry.read_text() for entry in path.parent.iterdir()] == ["old"]
