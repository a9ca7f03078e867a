import contextlib
import csv
import gzip
import io
from random import Random

import docx
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parsing_core import office
from parsing_core.errors import InputError
from parsing_core.files.tables import read_texts, refuse_table
from parsing_core.files.text import GivenText, TextFile
from parsing_core.files.writing import whole_file, write_csv


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
@pytest.mark.parametrize("lead", ["", "a", "ab"])
def test_the_opening_of_a_large_file_names_its_encoding(write, encoding, lead):
    text = lead + "가나다라마바사아자차 카타파하\r\n" * 40_000
    assert "".join(TextFile(write(text, encoding=encoding), "cp949").chunks()) == text


def test_a_large_file_without_spaces_is_not_taken_for_the_legacy_encoding(write):
    text = "가" * 400_000
    assert "".join(TextFile(write(text), "cp1252").chunks()) == text


def test_undecodable_bytes_are_reported_with_their_line(write):
    path = write("비가 온다.\n눈이 온다.\n".encode() + b"\xff\xff\n")
    with pytest.raises(InputError, match="line 3: this is not utf-8 text.*--encoding"):
        list(TextFile(path, "cp949").lines())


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
    assert rows == [("007", 'a, "b"\nc'), ("8", ""), ("9", "d")]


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
    assert list(read_texts(TextFile(path), "text", None)) == [("1", "a, b"), ("2", ""), ("3", "c")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,body\n1,a", "no column 'text'; its columns are: id, body"),
        ("id,text\n1,a\n2,b, c", "line 3: the row has more cells"),
        ('id,text\n1,"a\n2,b', "line 2: a quotation mark is astray"),
        ("text,text\na,b", "twice"),
    ],
)
def test_ambiguous_tables_are_refused(write, text, message):
    with pytest.raises(InputError, match=message):
        list(read_texts(TextFile(write(text, "t.csv")), "text", None))


def test_workbooks(tmp_path, write, monkeypatch):
    workbook = openpyxl.Workbook()
    workbook.active.append(["notes"])
    sheet = workbook.create_sheet()
    for row in (["id", "text"], [12, "a"], [13, None]):
        sheet.append(row)
    workbook.save(tmp_path / "t.xlsx")
    file = TextFile(tmp_path / "t.xlsx")
    assert list(read_texts(file, "text", "id")) == [("12", "a"), ("13", "")]
    with pytest.raises(InputError, match="--column; its columns are: id, text"):
        refuse_table(file)
    with pytest.raises(InputError, match="cannot be read as .xlsx"):
        refuse_table(TextFile(write("id,text", "fake.xlsx")))
    monkeypatch.setattr(office, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(InputError, match="unpacks to"):
        refuse_table(file)


def test_a_workbooks_cells_stay_text(tmp_path):
    cells = ["<r>a&b</r>", "<r><t>x</t></r>", "=1+1", "a\x01b"]
    office.write_workbook(tmp_path / "t.xlsx", {"sheet": [["text"], *zip(cells)]})
    read = [text for _, text in read_texts(TextFile(tmp_path / "t.xlsx"), "text", None)]
    assert read == [*cells[:3], "ab"]


def test_word_paragraphs_include_tables_and_tracked_insertions(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("Ka ")
    for change, text in (("ins", "miaw"), ("del", "ksew")):
        wrapper = docx.oxml.OxmlElement(f"w:{change}")
        wrapper.append(paragraph.add_run(text)._r)
        paragraph._p.append(wrapper)
    document.add_table(1, 1).cell(0, 0).text = "U ksew"
    document.save(tmp_path / "t.docx")
    assert office.word_paragraphs(tmp_path / "t.docx") == ["Ka miaw", "U ksew"]


@settings(max_examples=500)
@given(st.text('ab,;\t"\n\r ', max_size=30), st.sampled_from(["a,b\n", "b\ta\n", "a\n", ""]))
def test_a_junk_table_gives_rows_or_our_error(text, header):
    with contextlib.suppress(InputError):
        rows = list(read_texts(GivenText("fuzz", text=header + text), "a", None))
        assert [number for number, _ in rows] == [str(n + 1) for n in range(len(rows))]


@given(
    st.lists(st.from_regex(r'\n?[a비,;"][a비,;"\n]*', fullmatch=True), max_size=4),
    st.sampled_from(",;\t"),
)
def test_any_cells_survive_a_table(cells, separator):
    rows = [(str(number), cell) for number, cell in enumerate(cells)]
    csv.writer(saved := io.StringIO(), delimiter=separator).writerows([("id", "text"), *rows])
    assert list(read_texts(GivenText("table", text=saved.getvalue()), "text", "id")) == rows


@pytest.mark.parametrize("kind", ["xlsx", "docx"])
def test_a_damaged_office_file_gives_text_or_our_error(tmp_path, kind):
    path, random = tmp_path / f"t.{kind}", Random(0)
    workbook, document = openpyxl.Workbook(), docx.Document()
    workbook.active["A1"], workbook.active["A2"] = "text", "비"
    document.add_paragraph("비")
    (workbook if kind == "xlsx" else document).save(path)
    whole, refused = path.read_bytes(), 0
    for place in random.sample(range(len(whole)), 40):
        path.write_bytes(whole[:place] + random.choice([b"", b"?" + whole[place + 1 :]]))
        try:
            if kind == "xlsx":
                assert list(read_texts(TextFile(path), "text", None)) == [("1", "비")]
            else:
                assert office.word_paragraphs(path) == ["비"]
        except InputError:
            refused += 1
    assert refused > 10


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.xls", b"\xd0\xcf\x11\xe0\0\0", "is not a text file; save it as .xlsx"),
        ("t.hwp", b"\xd0\xcf\x11\xe0\0\0", "is not a text file; save it as .docx"),
        ("t.txt.gz", gzip.compress(b"text"), "is not a text file; unpack it"),
        ("t.rtf", rb"{\rtf1\ansi text}", "save it as plain text"),
    ],
)
def test_other_kinds_of_file_are_named(write, name, content, message):
    with pytest.raises(InputError, match=message):
        list(TextFile(write(content, name), "cp1252").lines())


def test_a_failed_write_leaves_the_old_file(write, tmp_path):
    path = write("old")
    with pytest.raises(OSError), whole_file(path) as scratch:
        scratch.write_text("half")
        raise OSError("disk full")
    assert [entry.read_text() for entry in tmp_path.iterdir()] == ["old"]


def test_csv_holds_no_formula():
    stream = io.StringIO()
    write_csv(stream, ["a", "b", "c"], [["=1+1", -1, None]])
    assert stream.getvalue() == "a,b,c\n'=1+1,-1,\n"
