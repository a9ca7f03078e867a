"""Excel and Word files."""

import datetime
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager

from parsing_core.errors import InputError
from parsing_core.reading import PathLike

MAX_UNPACKED_BYTES = {"xlsx": 2_000_000_000, "docx": 200_000_000}  # a Word file is read whole
Row = tuple[int, list[str]]


@contextmanager
def _opening(path: PathLike, kind: str) -> Iterator[None]:
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(
                part.file_size for part in archive.infolist() if "media/" not in part.filename
            )
        if size > MAX_UNPACKED_BYTES[kind]:
            limit = f"the limit is {MAX_UNPACKED_BYTES[kind] // 10**6:,} MB"
            raise InputError(f"{path} unpacks to {size // 10**6:,} MB and {limit}; split it")
        yield
    except (InputError, FileNotFoundError, PermissionError):
        raise
    except Exception as error:  # the libraries raise a dozen kinds for a damaged file
        remedy = f"open it and save it again as .{kind}, without a password"
        raise InputError(f"{path} cannot be read as .{kind} ({error}); {remedy}") from error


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


def word_paragraphs(path: PathLike) -> list[str]:
    """The paragraphs of a Word file's body and tables, with tracked changes accepted."""
    import docx

    with _opening(path, "docx"):
        body = docx.Document(str(path)).element.body
        # A text box is stored twice, the second time for old versions of Word.
        paragraphs = body.xpath(".//w:p[not(ancestor::*[local-name()='Fallback'])]")
        own_runs = "./w:r | ./*[not(self::w:r or self::w:del or self::w:moveFrom)]//w:r"
        return ["".join(run.text for run in p.xpath(own_runs)) for p in paragraphs]
