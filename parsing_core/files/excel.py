"""Read the cells of an Excel workbook as its user sees them, a row at a time."""

import datetime
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from parsing_core import InputError
from parsing_core.files.office import opened
from parsing_core.files.text import TextFile

HEADER_ROWS = 20  # titles and notes may stand above the header
Row = tuple[int, list[str]]
Sheet = Any  # openpyxl does not name this type publicly
_ESCAPED_CHARACTER = re.compile(r"_x([0-9A-Fa-f]{4})_")
_ZEROS_AND_TEXT = re.compile(r'[-0]|\\.|"[^"]*"')


class Header(NamedTuple):
    """A row that may be the header."""

    number: int
    cells: list[str]
    rows_below: Callable[..., Iterator[Row]]  # it takes the places of the wanted columns


Sheets = dict[str, Iterator[Header]]  # by title


class NotInTable(InputError):
    """The wanted sheet or column is missing."""


@contextmanager
def sheets(file: TextFile) -> Iterator[Sheets]:
    """The sheet that the user has named, or else all that are visible."""
    import openpyxl

    with (
        opened(file.path),
        closing(openpyxl.load_workbook(file.path, read_only=True, data_only=True)) as workbook,
    ):
        if not workbook.worksheets:
            remedy = "save it as an Excel Workbook, and not as Strict Open XML"
            raise InputError(f"{file} has no sheet that can be read; {remedy}")
        wanted = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
        if file.sheet:
            wanted = [sheet for sheet in workbook.worksheets if sheet.title == file.sheet]
            if not wanted:
                raise NotInTable(f"{file} has no sheet {file.sheet!r}, but {workbook.sheetnames}")
        yield {sheet.title: _possible_headers(file, sheet) for sheet in wanted}


def _possible_headers(file: TextFile, sheet: Sheet) -> Iterator[Header]:
    sheet.reset_dimensions()  # some programs state too small a size
    for number, row in enumerate(islice(sheet.rows, HEADER_ROWS), 1):
        yield Header(number, [*map(_shown, row)], partial(_rows_below, file, sheet, number))


def _rows_below(file: TextFile, sheet: Sheet, header: int, places: Sequence[int]) -> Iterator[Row]:
    """Rows whose cells at `places` can be relied on.

    A merged cell stands in each of its rows, but the first place, the text's, is read only once.
    """
    merged, uncalculated = _merged_and_uncalculated(sheet)
    standing = dict.fromkeys(places[1:], (0, ""))  # the last row of a merged cell, and its text
    for number, row in enumerate(sheet.iter_rows(min_row=header + 1), header + 1):
        if any((number, place) in uncalculated for place in places):
            remedy = "open the file in a spreadsheet program, and save it"
            raise InputError(f"{file}, row {number}: a formula has no stored value; {remedy}")
        cells = [_shown(cell) for cell in row] + [""] * (max(places) + 1 - len(row))
        for place, (last, text) in standing.items():
            if number <= last:
                cells[place] = text
            elif (number, place) in merged:
                standing[place] = merged[number, place], cells[place]
        yield number, cells


def _merged_and_uncalculated(sheet: Sheet) -> tuple[dict, set]:
    """What openpyxl does not tell while it streams. A cell is (row from 1, column from 0)."""
    from lxml import etree
    from openpyxl.utils import range_boundaries

    merged, uncalculated = {}, set()
    with sheet._get_source() as xml:
        for _, node in etree.iterparse(xml, tag=("{*}row", "{*}mergeCell")):
            if node.get("ref"):
                column, row, _, last_row = range_boundaries(node.get("ref"))
                merged[row, column - 1] = last_row
            for cell in (formula.getparent() for formula in node.iter("{*}f")):
                value = cell.findtext("{*}v")
                if value is None or (value == "" and cell.get("t") != "str"):
                    column, row, _, _ = range_boundaries(cell.get("r"))
                    uncalculated.add((row, column - 1))
            if node.getprevious() is not None:
                del node.getparent()[0]  # to hold only one row in memory
    return merged, uncalculated


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        text = _ESCAPED_CHARACTER.sub(lambda code: chr(int(code[1], 16)), value)
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # an emoji is two
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    if type(value) in (int, float) and value % 1 == 0:
        return _whole_number(int(value), cell.number_format)
    return "" if value is None else str(value)


def _whole_number(number: int, pattern: str) -> str:
    """Ids are given number formats such as 00000, 000-0000 or "A"000."""
    parts = _ZEROS_AND_TEXT.findall(pattern)
    if number < 0 or "0" not in parts or "".join(parts) != pattern:
        return str(number)
    digits = list(str(number).zfill(parts.count("0")))
    shown = [digits.pop() if part == "0" else part.strip('"\\') for part in reversed(parts)][::-1]
    shown.insert(parts.index("0"), "".join(digits))  # those for which the pattern has no room
    return "".join(shown)
