"""Read the sheet that a speaker has corrected."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from typing import NamedTuple

from khasi_chunker.bio import may_follow
from khasi_chunker.formats.text import as_bio
from khasi_chunker.sentence import Sentence
from parsing_core.errors import InputError
from parsing_core.files.columns import check_lines
from parsing_core.files.excel import NotInTable
from parsing_core.files.tables import read_columns
from parsing_core.files.text import TextFile

COLUMNS = ("sentence", "word", "POS", "chunk")
CHECKED = "checked"
# Tags are open strings, so only a list can tell a new tag from a mistyped one.
TAG_COLUMNS = ("POS tags", "chunk tags")
MEANS = " = "  # a tag picked from a drop-down list comes with its meaning
_YES, _NO = "yes y x ok true 1 ✓ ✔ hooid haoid".split(), ["", *"no n false 0 em".split()]
logger = logging.getLogger(__name__)


class Row(NamedTuple):
    number: int
    word: str
    pos: str
    tag: str
    checked: str = "yes"  # a sheet without this column is read whole


def read_sheet(file: TextFile) -> list[Sentence]:
    """The sentences that are checked, on any of their rows. All mistakes make one error."""
    listed, every = _listed_tags(file), list(_sentence_rows(file))
    checked = [rows for rows in every if any(row.checked not in _NO for row in rows)]
    if problems := [problem for rows in checked for problem in _problems(rows, listed)]:
        raise InputError("\n".join(f"{file}, row {number}: {text}" for number, text in problems))
    if every and not checked:
        remedy = f"put yes in the column {CHECKED!r} beside each one that has been reviewed"
        raise InputError(f"{file} has no checked sentence; {remedy}")
    if len(checked) < len(every):
        logger.warning("%s: %d of its %d sentences are checked.", file, len(checked), len(every))
    return [_sentence(file, rows) for rows in checked]


def _sentence_rows(file: TextFile) -> Iterator[list[Row]]:
    """A row with no sentence number belongs to the sentence above it."""
    rows: list[Row] = []
    current, finished = "", set()
    for number, cells in read_columns(file, COLUMNS, optional=[CHECKED]):
        sentence, word, pos, tag, *mark = (cell.strip() for cell in cells)
        if not (word or pos or tag):
            continue
        if sentence and sentence != current:
            if sentence in finished:
                remedy = "keep each sentence's rows together, in their order, under its own number"
                problem = f"sentence {sentence} began earlier; {remedy}"
                raise InputError(f"{file}, row {number}: {problem}")
            if rows:
                yield rows
            finished.add(sentence)
            current, rows = sentence, []
        tag = _bare(tag)
        rows.append(Row(number, word, _bare(pos), as_bio(tag) or tag, *map(str.lower, mark)))
        check_lines(file, rows[0].number, len(rows))
    if rows:
        yield rows


def _bare(cell: str) -> str:
    return cell.partition(MEANS)[0].strip() or "_"


def _listed_tags(file: TextFile) -> list[set[str]]:
    try:
        rows = [cells for _, cells in read_columns(replace(file, sheet="tags"), TAG_COLUMNS)]
    except NotInTable:
        rows = []
    return [{_bare(row[column]) for row in rows} - {"_"} for column in (0, 1)]


def _sentence(file: TextFile, rows: list[Row]) -> Sentence:
    pos, tags = [row.pos for row in rows], [row.tag for row in rows]
    return Sentence(
        [row.word for row in rows],
        None if set(pos) == {"_"} else pos,
        None if set(tags) == {"_"} else tags,
        source=f"{file}, row {rows[0].number}",
    )


def _problems(rows: list[Row], listed: list[set[str]]) -> Iterator[tuple[int, str]]:
    """Either kind of tag may be left out, if it is for the whole sentence."""
    has_pos, has_tags = any(r.pos != "_" for r in rows), any(r.tag != "_" for r in rows)
    previous: str | None = "O"  # None after a bad tag, so that one slip is told once
    for number, word, pos, tag, checked in rows:
        if not word:
            yield number, "the word is missing; type it, or delete the row"
        if checked not in _YES + _NO:
            yield number, f"{checked!r} in the column {CHECKED!r} is unclear; write yes or no"
        if has_pos and (problem := _tag_problem("POS", pos, listed[0])):
            yield number, problem
        if has_tags and (problem := _tag_problem("chunk", tag, listed[1])):
            yield number, problem
            previous = None
            continue
        if previous and not may_follow(previous, tag):
            remedy = f"open the chunk with B{tag[1:]}, or correct the row above"
            yield number, f"{tag} continues no {tag[2:]} chunk; {remedy}"
        previous = tag


def _tag_problem(name: str, tag: str, known: set[str]) -> str | None:
    if tag == "_":
        return f"the {name} tag is missing; fill it in"
    if name == "chunk" and not as_bio(tag) and tag not in known:
        return f"{tag!r} is not a chunk tag; write B-TYPE, I-TYPE or the letter O, as in B-NP"
    if known and tag not in known:
        likely = get_close_matches(tag.upper(), sorted(known), 1, cutoff=0)[0]
        remedy = f"correct it ({likely}?), or add it to sheet 'tags'"
        return f"{tag!r} is not a known {name} tag; {remedy}"
    return None
