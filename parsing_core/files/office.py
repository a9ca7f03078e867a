"""Excel and Word files."""

import datetime
import io
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager

from parsing_core.errors import InputError
from parsing_core.files.text import PathLike
from parsing_core.files.writing import whole_file

MAX_UNPACKED_BYTES = 2_000_000_000
MAX_WORD_TEXT_BYTES = 200_000_000  # without pictures; a Word file is read whole, unlike a sheet
Row = tuple[int, list[str]]


@contextmanager
def _opening(path: PathLike, kind: str) -> Iterator[None]:
    try:
        with zipfile.ZipFile(path) as archive:
            parts = archive.infolist()
        _check_size(path, parts, MAX_UNPACKED_BYTES)
        if kind == "docx":
            _check_size(path, [p for p in parts if "media/" not in p.filename], MAX_WORD_TEXT_BYTES)
        yield
    except (InputError, FileNotFoundError, PermissionError, MemoryError):
        raise
    except Exception as error:  # the libraries raise a dozen kinds for a damaged file
        remedy = f"open it and save it again as .{kind}, without a password"
        raise InputError(f"{path} cannot be read as .{kind} ({error}); {remedy}") from error


def _check_size(path: PathLike, parts: list[zipfile.ZipInfo], limit: int) -> None:
    if (size := sum(part.file_size for part in parts)) > limit:
        sizes = f"unpacks to {size // 10**6:,} MB and the limit is {limit // 10**6:,} MB"
        raise InputError(f"{path} {sizes}; split it")


def sheets(path: PathLike) -> Iterator[Iterator[Row]]:
    """The numbered rows of each visible sheet of a workbook, with cells as text."""
    import openpyxl

    def rows(sheet: openpyxl.worksheet.worksheet.Worksheet) -> Iterator[Row]:
        with _opening(path, "xlsx"):
            sheet.reset_dimensions()  # some programs state too small a size
            for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
                yield number, [_as_text(cell) for cell in row]

    with _opening(path, "xlsx"):
        workbook = openpyxl.load_workbook(path, read_only=True, data_only=True)
    with closing(workbook):
        yield from (rows(sheet) for sheet in workbook.worksheets if sheet.sheet_state == "visible")


def _as_text(cell: object) -> str:
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return "" if cell is None else str(cell)


def write_workbook(path: PathLike, contents: Mapping[str, Iterable[Sequence[str]]]) -> None:
    """A sheet for each name, with a header row. Every cell is text, so Excel changes none."""
    import xlsxwriter
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    with whole_file(path) as scratch, tempfile.TemporaryDirectory() as folder:
        workbook = xlsxwriter.Workbook(
            packed := io.BytesIO(), {"constant_memory": True, "tmpdir": folder}
        )
        as_text = workbook.add_format({"num_format": "@"})
        for name, rows in contents.items():
            sheet = workbook.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            sheet.set_column("A:E", 16, as_text)
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    text = ILLEGAL_CHARACTERS_RE.sub("", cell)
                    if text and sheet.write_string(row, column, text):
                        limits = "1,048,576 rows, and 32,767 characters in a cell"
                        raise InputError(f"{path}: Excel holds {limits}; use another --format")
        try:
            workbook.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # the disk's own error
        scratch.write_bytes(packed.getvalue())


def word_paragraphs(path: PathLike) -> list[str]:
    """The paragraphs of a Word file's body and tables, with tracked changes accepted."""
    import docx

    with _opening(path, "docx"):
        body = docx.Document(str(path)).element.body
        # A text box is stored twice, the second time for old versions of Word.
        paragraphs = body.xpath(".//w:p[not(ancestor::*[local-name()='Fallback'])]")
        own_runs = "./w:r | ./*[not(self::w:r or self::w:del or self::w:moveFrom)]//w:r"
        return ["".join(run.text for run in p.xpath(own_runs)) for p in paragraphs]
