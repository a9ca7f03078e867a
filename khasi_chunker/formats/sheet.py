"""The sheet that a speaker corrects in Excel: a row for each word, and a list of the tags."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import zip_longest
from typing import Any

from khasi_chunker.bio import may_follow
from khasi_chunker.sentence import Sentence
from parsing_core.errors import InputError
from parsing_core.reading import PathLike, TextFile
from parsing_core.tables import MissingColumn, read_columns
from parsing_core.writing import whole_file

COLUMNS = ("sentence", "word", "POS", "chunk")
# Tags are open strings, so only a list can tell a new tag from a mistyped one.
TAG_COLUMNS = ("POS tags", "chunk tags")
EXCEL_ROWS = 1_048_576
_CHUNK_TAG = re.compile(r"O|[BI]-[A-Z]\w*")
Row = tuple[int, str, str, str]  # its number, word, POS tag and chunk tag


def write_sheet(
    path: PathLike,
    results: Iterable[tuple[str | None, Sentence]],
    pos_tags: Sequence[str],
    chunk_tags: Sequence[str],
) -> None:
    """Write (row id or None, sentence) pairs. Every cell is text, so Excel changes none."""
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    def append(sheet: Any, values: Iterable[str | None]) -> None:
        cells = [WriteOnlyCell(sheet, v and ILLEGAL_CHARACTERS_RE.sub("", v)) for v in values]
        for cell in cells:
            cell.data_type, cell.number_format = "s", "@"
        sheet.append(cells)

    workbook = openpyxl.Workbook(write_only=True)
    words, tags = workbook.create_sheet("words"), workbook.create_sheet("tags")
    words.freeze_panes = "A2"
    for sheet, column in ((words, "B"), (words, "C"), (tags, "A"), (tags, "B")):
        sheet.column_dimensions[column].width = 20
    rows, known_pos = 0, set(pos_tags)
    for number, (row_id, sentence) in enumerate(results, 1):
        ids = [] if row_id is None else [row_id]
        if number == 1:
            append(words, (*COLUMNS, "id") if ids else COLUMNS)
        rows += len(sentence)
        if rows >= EXCEL_ROWS:
            raise InputError(f"Excel holds under {EXCEL_ROWS:,} words; use --format conll")
        known_pos.update(sentence.pos or ())
        for word in sentence.words:
            append(words, (str(number), word.form, word.pos, word.chunk, *ids))
    if not rows:
        append(words, COLUMNS)
    kinds = sorted({tag[2:] for tag in chunk_tags} - {""})
    every_chunk_tag = ["O", *(f"{prefix}-{kind}" for kind in kinds for prefix in "BI")]
    for values in (TAG_COLUMNS, *zip_longest(sorted(known_pos), every_chunk_tag)):
        append(tags, values)
    with whole_file(path) as scratch:
        workbook.save(scratch)


def read_sheet(file: TextFile) -> Iterator[Sentence]:
    """A row with no sentence number belongs to the sentence above it."""
    listed = _listed_tags(file)
    rows: list[Row] = []
    current, finished = "", set()
    for number, cells in read_columns(file, COLUMNS):
        sentence, word, pos, tag = (cell.strip() for cell in cells)
        if not (word or pos or tag):
            continue
        if sentence and sentence != current:
            if sentence in finished:
                remedy = "keep each sentence's rows together, in their order, under its own number"
                raise _error(file, number, f"sentence {sentence} began earlier; {remedy}")
            if rows:
                yield _sentence(file, rows, listed)
            finished.add(sentence)
            current, rows = sentence, []
        rows.append((number, word, pos or "_", tag or "_"))
    if rows:
        yield _sentence(file, rows, listed)


def _listed_tags(file: TextFile) -> list[set[str]]:
    try:
        rows = [cells for _, cells in read_columns(file, TAG_COLUMNS)]
    except MissingColumn:
        rows = []
    return [{row[column].strip() for row in rows} - {""} for column in (0, 1)]


def _sentence(file: TextFile, rows: list[Row], listed: list[set[str]]) -> Sentence:
    _, forms, pos, tags = map(list, zip(*rows, strict=True))
    used = [set(column) != {"_"} for column in (pos, tags)]
    for (number, word, *cells), previous in zip(rows, ["O", *tags], strict=False):
        if not word:
            raise _error(file, number, "the word is missing; type it, or delete the row")
        for name, tag, known, needed in zip(COLUMNS[2:], cells, listed, used, strict=True):
            if needed and (problem := _tag_problem(name, tag, known)):
                raise _error(file, number, problem)
        if not may_follow(previous, tag := cells[1]):
            remedy = f"open the chunk with B{tag[1:]}, or correct the row above"
            raise _error(file, number, f"{tag} continues no {tag[2:]} chunk; {remedy}")
    source = f"{file}, row {rows[0][0]}"
    return Sentence(forms, pos if used[0] else None, tags if used[1] else None, source=source)


def _tag_problem(name: str, tag: str, known: set[str]) -> str | None:
    if tag == "_":
        return f"the {name} tag is missing; fill it in"
    if name == "chunk" and not _CHUNK_TAG.fullmatch(tag) and tag not in known:
        return f"{tag!r} is not a chunk tag; write B-TYPE, I-TYPE or the letter O, as in B-NP"
    if known and tag not in known:
        likely = get_close_matches(tag.upper(), sorted(known), 1, cutoff=0)[0]
        return (
            f"{tag!r} is not a known {name} tag; correct it ({likely}?), or add it to sheet 'tags'"
        )
    return None


def _error(file: TextFile, row: int, message: str) -> InputError:
    return InputError(f"{file}, row {row}: {message}")
