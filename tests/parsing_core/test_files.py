import io

import docx
import openpyxl
import pytest

from parsing_core import office
from parsing_core.errors import InputError
from parsing_core.reading import TextFile
from parsing_core.tables import read_texts, refuse_table
from parsing_core.writing import whole_file, write_csv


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
    path = write('id\ttext\n1\t"a" b\n2\t"\n3\tc"\n4\td\n', "t.tsv")
    assert [text for _, text in read_texts(TextFile(path), "text", None)] == [
        '"a" b',
        '"',
        'c"',
        "d",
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
    monkeypatch.setitem(office.MAX_UNPACKED_BYTES, "xlsx", 100)
    with pytest.raises(InputError, match="unpacks to"):
        refuse_table(file)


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
