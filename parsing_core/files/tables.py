"""Named columns of a CSV, TSV or XLSX table, a row at a time."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import chain, islice, pairwise

from parsing_core import InputError
from parsing_core.files import excel
from parsing_core.files.excel import HEADER_ROWS, Header, NotInTable, Row, Sheets
from parsing_core.files.text import TextFile

MAX_CELL_CHARACTERS = 1 << 24
_ERROR_VALUES = "#N/A #NAME? #NULL! #NUM! #REF! #VALUE! #DIV/0! #SPILL! #CALC!".split()
# A cell that opens with a quotation mark but is not quoted as a spreadsheet would have done it.
_LITERAL_QUOTE = re.compile(r'(?:^|\t)"(?:[^"]|"")*+"[^\t\r\n]')
_UNCLOSED_QUOTE = re.compile(r'"(?:[^"]|"")*+')


def read_texts(
    file: TextFile, column: str, id_column: str | None, keep: Sequence[str] = ()
) -> Iterator[tuple[str, ...]]:
    """Each row's id, text and kept cells. With no id column, rows count from 1 below the header."""
    names = [column, *keep, id_column] if id_column else [column, *keep]
    for count, (_, (text, *others)) in enumerate(read_columns(file, names), 1):
        row_id = others.pop().strip() if id_column else str(count)
        if text and text not in _ERROR_VALUES:
            yield row_id, text, *others


def read_columns(
    file: TextFile,
    names: Sequence[str],
    optional: Mapping[str, str] = {},
    check_header: Callable[[list[str]], None] = lambda header: None,
) -> Iterator[Row]:
    """The line or row number and the named cells of every row below the header, even if blank.

    The `optional` columns come last, each with its default if the table lacks it.
    """
    with _sheets(file) as sheets:
        _, header, rows_below = _find_header(file, sheets, names)
        folded = [_fold(cell) for cell in header]
        check_header(folded)
        wanted = [_fold(name) for name in (*names, *optional)]
        if twice := [name for name in wanted if folded.count(name) > 1]:
            raise InputError(f"{file} has the column {twice[0]!r} twice; rename one")
        places = {name: folded.index(name) for name in wanted if name in folded}
        for number, cells in rows_below(list(places.values())):
            if len(header) > 1 and cells == header:  # joined files repeat it
                cells = []
            cells += [""] * (len(header) - len(cells))
            yield number, [cells[places[n]] if n in places else optional[n] for n in wanted]


def refuse_table(file: TextFile) -> None:
    """A table read as prose would mix ids and dates into the sentences."""
    with _sheets(file) as sheets:
        columns = _listing([header.cells for headers in sheets.values() for header in headers])
    raise InputError(f"{file} is a table, so name its text column with --column; {columns}")


def _sheets(file: TextFile) -> AbstractContextManager[Sheets]:
    if file.suffix == ".xlsx":
        return excel.sheets(file)
    return nullcontext({"": _possible_headers(file)})


def _find_header(file: TextFile, sheets: Sheets, names: Sequence[str]) -> Header:
    found, seen = {}, []
    for title, possible in sheets.items():
        headers = list(possible)
        seen += [header.cells for header in headers]
        fitting = [h for h in headers if {*map(_fold, names)} <= {*map(_fold, h.cells)}]
        if not fitting:
            continue
        found[title] = first = fitting[0]
        for other in fitting:  # a title may be worded as the column is
            if other.number > first.number and _filled(other.cells) > _filled(first.cells):
                problem = f"has {names[0]!r} in both row {first.number} and row {other.number}"
                raise InputError(f"{file} {problem}; delete the one that is not the header")
    if len(found) > 1:
        problem = f"has a column {names[0]!r} on several sheets ({', '.join(found)})"
        raise InputError(f"{file} {problem}; pick one with --sheet")
    if not found:
        if file.suffix != ".xlsx":
            file.refuse_other_kinds()
        present = {_fold(cell) for header in seen for cell in header}
        missing = next((name for name in names if _fold(name) not in present), names[-1])
        raise NotInTable(f"{file} has no column {missing!r}; {_listing(seen)}")
    return found.popitem()[1]


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _listing(seen: list[list[str]]) -> str:
    header = max(seen, key=_filled, default=[])
    return "its columns are: " + (", ".join(cell[:40] for cell in header if cell) or "none")


def _fold(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).lstrip("\ufeff").casefold().split())


def _possible_headers(file: TextFile) -> Iterator[Header]:
    """Each opening line, under each separator, with the rows below it."""
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    lines = file.lines()
    opening = list(islice(lines, HEADER_ROWS))
    for number, line in enumerate(opening, 1):
        usual = "," if file.suffix == ".csv" else "\t"
        for separator in [s for s in "\t,;|" if s in line] or [usual]:
            header = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))
            below = chain(opening[number:], lines)
            rows = _rows(file, below, number, separator, len(header))
            yield Header(number, header, lambda places, rows=rows: rows)


def _rows(
    file: TextFile, lines: Iterator[str], number: int, separator: str, width: int
) -> Iterator[Row]:
    pairs = pairwise(chain(lines, [""]))
    for line, following in pairs:
        number += 1
        first = number
        if separator == "\t" and '"' in line and _quotes_nothing(line, following, width):
            cells = line.rstrip("\r\n").split("\t")
        else:
            # The reader takes further lines only while a quoted cell goes on.
            reader = csv.reader(
                chain([line.lstrip("\ufeff")], (more for more, _ in pairs)),
                delimiter=separator,
                skipinitialspace=separator != "\t",
                strict=True,
            )
            try:
                cells = next(reader)
            except csv.Error as error:
                remedy = 'put the cell in double quotes, and write each " inside it as ""'
                raise file.error(first, f"a quotation mark is astray ({error}); {remedy}") from None
            number += reader.line_num - 1
        if width == 1:  # with one column, a separator can only be part of the text
            cells = [line.rstrip("\r\n")] if len(cells) > 1 else cells or [""]
        elif any(map(str.strip, cells[width:])):
            remedy = f"put double quotes around text that holds {separator!r}"
            raise file.error(first, f"the row has more cells than the header; {remedy}")
        yield first, cells


def _quotes_nothing(line: str, following: str, width: int) -> bool:
    """Whether a quotation mark in this TSV line is only text, as it is in most TSV files."""
    if _LITERAL_QUOTE.search(line):
        return True
    cells = line.rstrip("\r\n").split("\t")
    lone = '"' in cells[:-1] or (cells[-1] == '"' and (width == 1 or not following.strip()))
    # A quoted cell may go on over a line break, but then the two lines are not both whole rows.
    whole_rows = len(cells) == width and (
        following.count("\t") >= max(1, width - 1) or not following
    )
    unclosed = any(map(_UNCLOSED_QUOTE.fullmatch, cells))
    return (lone and len(cells) <= width) or (unclosed and whole_rows)
