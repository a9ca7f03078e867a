"""Named columns of a CSV, TSV or XLSX table, a row at a time."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise

from parsing_core.errors import InputError
from parsing_core.files.office import Row, sheets
from parsing_core.files.text import TextFile

TABLE_SUFFIXES = (".csv", ".xlsx")
HEADER_ROWS = 20  # titles and notes may stand above the header
MAX_CELL_CHARACTERS = 1 << 24
# A cell that opens with a quotation mark but is not quoted as a spreadsheet would have done it.
_LITERAL_QUOTE = re.compile(r'(?:^|\t)"(?:[^"]|"")*+"[^\t\r\n]')
_UNCLOSED_QUOTE = re.compile(r'"(?:[^"]|"")*+')


class MissingColumn(InputError):
    """No row near the top of the table has all the wanted names."""


def read_texts(file: TextFile, column: str, id_column: str | None) -> Iterator[tuple[str, str]]:
    """Each row's id and text. Without an id column, rows are numbered from 1 below the header."""
    names = [column, id_column] if id_column else [column]
    for count, (_, cells) in enumerate(read_columns(file, names), 1):
        yield cells[1].strip() if id_column else str(count), cells[0]


def read_columns(file: TextFile, names: Sequence[str]) -> Iterator[Row]:
    """The line or row number and the named cells of every row below the header."""
    wanted = [_fold(name) for name in names]
    seen = []
    for header, rows in _possible_headers(file):
        folded = [_fold(cell) for cell in header]
        if set(wanted) <= set(folded):
            if any(folded.count(name) > 1 for name in wanted):
                raise InputError(f"{file} has a column of {list(names)} twice; rename one")
            places = [folded.index(name) for name in wanted]
            for number, cells in rows:
                if len(header) == 1 or cells != header:  # joined files repeat the header
                    yield number, [cells[i] if i < len(cells) else "" for i in places]
            return
        seen.append(header)
    found = {_fold(cell) for header in seen for cell in header}
    missing = next((name for name in names if _fold(name) not in found), names[-1])
    raise MissingColumn(f"{file} has no column {missing!r}; {_listing(seen)}")


def refuse_table(file: TextFile) -> None:
    """A table read as prose would mix ids and dates into the sentences."""
    if file.suffix in TABLE_SUFFIXES:
        columns = _listing([header for header, _ in _possible_headers(file)])
        raise InputError(f"{file} is a table, so name its text column with --column; {columns}")


def _listing(headers: list[list[str]]) -> str:
    header = max(headers, key=lambda cells: sum(map(bool, cells)), default=[])
    return "its columns are: " + (", ".join(cell[:40] for cell in header if cell) or "none")


def _fold(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).lstrip("\ufeff").casefold().split())


def _possible_headers(file: TextFile) -> Iterator[tuple[list[str], Iterator[Row]]]:
    """Each opening row, of each sheet or under each separator, with the rows below it."""
    if file.suffix == ".xlsx":
        for rows in sheets(file.path):
            yield from ((cells, rows) for _, cells in islice(rows, HEADER_ROWS))
        return
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    lines = file.lines()
    for number, line in enumerate(islice(lines, HEADER_ROWS), 1):
        for separator in [s for s in "\t,;|" if s in line] or [",\t"[file.suffix != ".csv"]]:
            header = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))
            yield header, _rows(file, lines, number, separator, len(header))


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
        if cells:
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
