import datetime
import shutil
import tempfile
import zipfile
from random import Random

import docx
import openpyxl
import psutil
import pytest
import xlsxwriter

from parsing_core import InputError
from parsing_core.files import office
from parsing_core.files.tables import read_texts, refuse_table
from parsing_core.files.text import TextFile
from parsing_core.files.word import word_text
from parsing_core.files.writing import write_workbook


@pytest.fixture
def path(tmp_path):
    return tmp_path / "t.xlsx"


def texts(path, sheet=None):
    return list(read_texts(TextFile(path, sheet=sheet), "text", "id"))


def saved(path, **sheets):
    workbook = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(path)
    return path


def test_the_sheet_with_the_columns_is_found(path, write, monkeypatch):
    saved(path, notes=[["notes"]], data=[["Title"], ["id", "text"], [12, "a"], [13, None]])
    assert texts(path) == [("12", "a")]
    with pytest.raises(InputError, match="--column; its columns are: id, text"):
        refuse_table(TextFile(path))
    with pytest.raises(InputError, match="cannot be read as .xlsx"):
        texts(write("id,text", "fake.xlsx"))
    monkeypatch.setattr(office, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(InputError, match="unpacks to"):
        texts(path)


def test_of_several_sheets_one_must_be_named(path):
    saved(path, jan=[["id", "text"], [1, "a"]], feb=[["id", "text"], [1, "b"]])
    with pytest.raises(InputError, match=r"several sheets \(jan, feb\); pick one with --sheet"):
        texts(path)
    assert texts(path, "feb") == [("1", "b")]
    with pytest.raises(InputError, match="no sheet 'mar'.*jan"):
        texts(path, "mar")


@pytest.mark.parametrize(
    ("value", "pattern", "shown"),
    [
        (123, "00000", "00123"),
        (123456, "000", "123456"),
        (1012345678, r"000\-0000\-0000", "010-1234-5678"),
        (17, '"A0-"0', "A0-17"),
        (2024030112345678, "General", "2024030112345678"),
        (4.5, "General", "4.5"),
        (datetime.date(2024, 3, 1), "yyyy-mm-dd", "2024-03-01"),
    ],
)
def test_an_id_is_the_one_that_the_user_sees(path, value, pattern, shown):
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["id", "text"])
        sheet.write(1, 0, value, workbook.add_format({"num_format": pattern}))
        sheet.write(1, 1, "a")
    assert texts(path) == [(shown, "a")]


def test_merged_cells_line_breaks_and_formulas(path):
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["id", "text"])
        sheet.merge_range("A2:A4", "A7")
        sheet.write_column("B2", ["a\r\nb", "c"])
        sheet.write_formula("B4", "=NA()", value="#N/A")
        sheet.write_formula("B5", "=TRIM(C5)", value="d")
        sheet.merge_range("B6:B7", "once")
        sheet.write_column("A6", ["x", "y"])
    assert texts(path) == [("A7", "a\r\nb"), ("A7", "c"), ("", "d"), ("x", "once")]


def test_a_formula_without_a_value_matters_only_in_a_wanted_column(path):
    rows = [["id", "text", "other"], [1, "a", "=B2"]]
    assert texts(saved(path, data=rows)) == [("1", "a")]
    with pytest.raises(InputError, match="row 3: a formula has no stored value"):
        texts(saved(path, data=[*rows, [2, "=B2"]]))


def rewritten(path, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content.replace(old, new))
    return path


def test_escaped_characters_are_decoded(path):
    saved(path, data=[["id", "text"], [1, "HERE"]])
    assert texts(rewritten(path, b"HERE", b"a_xD83D__xDE0A__x000d_b")) == [("1", "a😊\rb")]


def test_a_strict_workbook_is_named(path):
    usual = b"http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    strict = b"http://purl.oclc.org/ooxml/officeDocument/relationships"
    with pytest.raises(InputError, match="save it as an Excel Workbook"):
        texts(rewritten(saved(path, data=[["id", "text"]]), usual, strict))


def test_a_title_that_is_worded_as_the_column_is_not_taken_for_the_header(path):
    saved(path, data=[["text"], [], ["name", "text"], ["Kim", "a"]])
    with pytest.raises(InputError, match="both row 1 and row 3"):
        list(read_texts(TextFile(path), "text", None))


def test_an_error_in_the_rows_leaves_no_file_open_for_windows_to_trip_over(path, monkeypatch):
    def rows():
        yield ["text"]
        raise InputError("bad input")

    def remove_as_windows_does(folder, **_):
        if any(file.path.startswith(folder) for file in psutil.Process().open_files()):
            raise PermissionError("in use")
        shutil.rmtree(folder)

    monkeypatch.setattr(
        tempfile.TemporaryDirectory, "_rmtree", staticmethod(remove_as_windows_does)
    )
    with pytest.raises(InputError, match="bad input"):
        write_workbook(path, {"sheet": rows()})


def test_a_workbooks_cells_stay_text(path):
    cells = ["<r>a&b</r>", "<r><t>x</t></r>", "=1+1", "_x000D_", "a\x01b"]
    write_workbook(path, {"sheet": [["id", "text"], *enumerate(cells)]})
    assert [text for _, text in texts(path)] == [*cells[:-1], "ab"]


def test_a_workbook_is_replaced_only_while_nobody_has_saved_it(path):
    def edit():
        workbook = openpyxl.load_workbook(path)
        workbook.active["B2"] = "mine"
        workbook.save(path)

    def rows(meanwhile=lambda: None):
        yield ["id", "text"]
        meanwhile()
        yield [1, "new"]

    write_workbook(path, {"sheet": [["old"]]})
    write_workbook(path, {"sheet": rows()})
    assert texts(path) == [("1", "new")]
    for late in (rows(meanwhile=edit), rows()):
        with pytest.raises(InputError, match="may hold someone's edits"):
            write_workbook(path, {"sheet": late})
        assert texts(path) == [("1", "mine")]


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(*content):
    return f"<w:p>{''.join(content)}</w:p>"


BOX = f"<w:txbxContent>{paragraph(run('box'))}</w:txbxContent>"
BOXES = f"<w:r><mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}</mc:Fallback></w:r>"
ROW = "<w:tr><w:trPr>{}</w:trPr><w:tc>{}</w:tc></w:tr>"


@pytest.mark.parametrize(
    ("inside", "seen"),
    [
        (f"<w:ins>{run('new')}</w:ins><w:del>{run('old')}</w:del>", "<new>"),
        (f"<w:moveFrom>{run('there')}</w:moveFrom><w:moveTo>{run('here')}</w:moveTo>", "<here>"),
        (run("hidden", "<w:vanish/>") + run("shown", "<w:vanish w:val='0'/>"), "<shown>"),
        (run("shown", "<w:vanish w:val='off'/>"), "<shown>"),
        (f"<w:sdt><w:sdtPr><w:showingPlcHdr w:val='0'/></w:sdtPr>{run('mine')}</w:sdt>", "<mine>"),
        ("<w:r><w:br w:type='page'/><w:noBreakHyphen/><w:tab/></w:r>", "<\n-\t>"),
        (f"<w:r><w:ruby><w:rt>{run('학')}</w:rt>{run('學')}</w:ruby></w:r>", "<學>"),
        (f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{run('Click')}</w:sdt>", "<>"),
        (f"<w:sdt><w:sdtPr/>{run('filled')}</w:sdt>", "<filled>"),
        (f"<w:r><w:instrText>PAGE</w:instrText></w:r>{run('7')}", "<7>"),
        (f"<w:ins>{BOXES}</w:ins>", "<>\n\nbox"),
        (f"<w:del>{BOXES}</w:del>", "<>"),
        ("<w:pPr><w:rPr><w:del/></w:rPr></w:pPr></w:p><w:p>", "<>"),
        ("<w:r><w:footnoteReference w:id='2'/></w:r>", "<>\n\nnote"),
        ("<w:del><w:r><w:footnoteReference w:id='2'/></w:r></w:del>", "<>"),
        (
            f"</w:p>{ROW.format('', paragraph(run('cell')))}"
            f"{ROW.format('<w:del/>', paragraph(run('gone')))}<w:p>",
            "<\n\ncell\n\n>",
        ),
    ],
    ids=lambda value: value[:25],
)
def test_a_word_file_gives_what_its_reader_sees(tmp_path, inside, seen):
    parts = {
        "document": paragraph(run("&lt;"), inside, run("&gt;")),
        "footnotes": f"<w:footnote w:id='2'>{paragraph(run('note'))}</w:footnote>",
    }
    with zipfile.ZipFile(tmp_path / "t.docx", "w") as archive:
        for name, xml in parts.items():
            whole = f"<w:{name} xmlns:w='urn:w' xmlns:mc='urn:mc'>{xml}</w:{name}>"
            archive.writestr(f"word/{name}.xml", whole)
    assert word_text(tmp_path / "t.docx") == seen + "\n\n"


def test_a_word_file_whose_text_we_cannot_tell_is_refused(tmp_path):
    document, path = docx.Document(), tmp_path / "t.docx"
    hidden, heir = (document.styles.add_style(name, 1) for name in ("Secret", "Heir"))
    hidden.font.hidden, heir.base_style = True, hidden
    document.add_paragraph("seen")
    document.save(path)
    assert word_text(path) == "seen\n\n"
    with pytest.raises(InputError, match="embeds another document"):
        word_text(rewritten(path, b"<w:body>", b"<w:body><w:altChunk/>"))
    document.add_paragraph("unseen", heir)
    document.save(path)
    with pytest.raises(InputError, match="the style 'Heir' hides"):
        word_text(path)


@pytest.mark.parametrize("kind", ["xlsx", "docx"])
def test_a_damaged_office_file_gives_text_or_our_error(tmp_path, kind):
    path, random = tmp_path / f"t.{kind}", Random(0)
    if kind == "xlsx":
        saved(path, data=[["id", "text"], [1, "비"]])
    else:
        document = docx.Document()
        document.add_paragraph("비")
        document.save(path)
    whole, refused = path.read_bytes(), 0
    for place in random.sample(range(len(whole)), 40):
        path.write_bytes(whole[:place] + random.choice([b"", b"?" + whole[place + 1 :]]))
        try:
            if kind == "xlsx":
                assert texts(path) == [("1", "비")]
            else:
                assert word_text(path) == "비\n\n"
        except InputError:
            refused += 1
    assert refused > 10
