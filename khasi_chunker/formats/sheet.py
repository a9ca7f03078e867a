"""The sheet that a speaker corrects in Excel: a row for each word, and a list of the tags."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import zip_longest

from khasi_chunker.bio import may_follow
from khasi_chunker.sentence import Sentence
from parsing_core.errors import InputError
from parsing_core.files.columns import check_lines
from parsing_core.files.office import write_workbook
from parsing_core.files.tables import MissingColumn, read_columns
from parsing_core.files.text import PathLike, TextFile

COLUMNS = ("sentence", "word", "POS", "chunk")
# Tags are open strings, so only a list can tell a new tag from a mistyped one.
TAG_COLUMNS = ("POS tags", "chunk tags")
_CHUNK_TAG = re.compile(r"O|[BI]-[A-Z]\w*")
Row = tuple[int, str, str, str]  # its number, word, POS tag and chunk tag


def write_sheet(
    path: PathLike,
    results: Iterable[tuple[str | None, Sentence]],
    pos_tags: Sequence[str],
    chunk_tags: Sequence[str],
) -> None:
    """Write (row id or None, sentence) pairs."""
    known_pos = set(pos_tags)

    def word_rows() -> Iterator[Sequence[str]]:
        number = 0
        for number, (row_id, sentence) in enumerate(results, 1):
            ids = [] if row_id is None else [row_id]
            if number == 1:
                yield (*COLUMNS, "id") if ids else COLUMNS
            known_pos.update(sentence.pos or ())
            yield from ((str(number), w.form, w.pos, w.chunk, *ids) for w in sentence.words)
        if not number:
            yield COLUMNS

    def tag_rows() -> Iterator[Sequence[str]]:
        kinds = sorted({tag[2:] for tag in chunk_tags} - {""})
        every_chunk_tag = ["O", *(f"{prefix}-{kind}" for kind in kinds for prefix in "BI")]
        yield TAG_COLUMNS
        yield from zip_longest(sorted(known_pos), every_chunk_tag, fillvalue="")

    write_workbook(path, {"words": word_rows(), "tags": tag_rows()})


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
        check_lines(file, rows[0][0], len(rows))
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
