"""The workbook that a speaker corrects: a row for each word, and a list of the tags."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from itertools import zip_longest
from typing import Any, NamedTuple

from khasi_chunker.bio import may_follow
from khasi_chunker.formats.text import as_bio
from khasi_chunker.sentence import Sentence
from parsing_core import InputError, PathLike
from parsing_core.cli.output import Origin, with_origins
from parsing_core.files.excel import NotInTable
from parsing_core.files.tables import read_columns
from parsing_core.files.text import TextFile, check_lines
from parsing_core.files.writing import write_workbook

COLUMNS = ("sentence", "word", "POS", "chunk")
CHECKED, DOUBTFUL, CONTEXT, ORDER = "checked", "doubtful", "context", "word order"
# Tags are open strings, so only a list can tell a new tag from a mistyped one.
TAG_COLUMNS = ("POS tags", "chunk tags")
MEANS = re.compile(r"(?<=\w)\s*=\s*| = ")  # a tag from a drop-down list comes with its meaning
HOW_TO_LIST = "List each tag once, with any meaning, as in: B-NP = begins a noun phrase"
_YES, _NO = "yes y x ok true 1 ✓ ✔ hooid haoid".split(), ["", *"no n false 0 em".split()]
logger = logging.getLogger(__name__)
DOUBTFUL_BELOW = 0.9
CONTEXT_WORDS = 12  # on each side; a longer sentence would not fit on the screen


class Row(NamedTuple):
    number: int
    sentence: str
    word: str
    pos: str
    tag: str
    checked: str
    context: str
    order: str


def read_sheet(file: TextFile) -> list[Sentence]:
    """The sentences that have tags and are checked, on any row. All mistakes make one error."""
    listed, every = _listed_tags(file), list(_sentence_rows(file))
    checked = [
        rows
        for rows in every
        if any(row.checked not in _NO for row in rows) and any(r.pos + r.tag != "__" for r in rows)
    ]
    problems: dict[str, list[int]] = {}
    for number, text in (problem for rows in checked for problem in _problems(rows, listed)):
        problems.setdefault(text, []).append(number)
    if problems:
        raise InputError("\n".join(f"{file}, {_places(n)}: {text}" for text, n in problems.items()))
    if every and not checked:
        remedy = f"tag some, and put yes beside each if there is a column {CHECKED!r}"
        raise InputError(f"{file} has no checked sentence; {remedy}")
    if len(checked) < len(every):
        logger.warning("%s: %d of its %d sentences are checked.", file, len(checked), len(every))
    meanings = listed[0] | listed[1]
    return [_sentence(file, rows, meanings) for rows in checked]


def _places(numbers: list[int]) -> str:
    rows = ", ".join(map(str, numbers[:8])) + ", ..." * (len(numbers) > 8)
    return f"{len(numbers)} times, in rows {rows}" if numbers[1:] else f"row {rows}"


def _sentence_rows(file: TextFile) -> Iterator[list[Row]]:
    """A row with no sentence number belongs to the sentence above it."""
    rows: list[Row] = []
    current, finished = "", set()
    for row in _in_word_order(file, list(_rows(file))):
        if row.sentence and row.sentence != current:
            if row.sentence in finished:
                remedy = "keep each sentence's rows together, in their order, under its own number"
                problem = f"sentence {row.sentence} began earlier; {remedy}"
                raise InputError(f"{file}, row {row.number}: {problem}")
            if rows:
                yield rows
            finished.add(row.sentence)
            current, rows = row.sentence, []
        rows.append(row)
    if rows:
        yield rows


def _rows(file: TextFile) -> Iterator[Row]:
    def check_header(names: list[str]) -> None:
        notes = [place for place, name in enumerate(names) if name in (DOUBTFUL, CONTEXT)]
        strangers = set(names[: min(notes, default=0)]) - {*map(str.lower, COLUMNS)}
        if strangers and CHECKED not in names:
            remedy = f"name it {CHECKED!r} again, or delete it to have every sentence read"
            raise InputError(
                f"{file} has the column {max(strangers)!r} in place of {CHECKED!r}; {remedy}"
            )

    optional = {CHECKED: "yes", CONTEXT: "", ORDER: ""}
    current, numbers = "", list[int]()  # the latest sentence, and its rows so far
    for number, cells in read_columns(file, COLUMNS, optional, check_header):
        sentence, word, pos, tag, checked, context, order = (cell.strip() for cell in cells)
        if word or pos or tag:
            if sentence not in ("", current):
                current, numbers = sentence, []
            numbers.append(number)
            check_lines(file, numbers[0], len(numbers))
            tag = as_bio(_bare(tag)) or _bare(tag)
            yield Row(number, sentence, word, _bare(pos), tag, checked.lower(), context, order)


def _in_word_order(file: TextFile, rows: list[Row]) -> list[Row]:
    """Undo any sorting. Without the column that tells how, it can only be noticed."""
    numbers = [int(row.order) for row in rows if row.order.isdecimal()]
    if not numbers:
        _refuse_shuffled(file, rows)
    if numbers == sorted(numbers):
        return rows
    sentences: dict[str, dict[int, Row]] = {}
    for row in rows:
        places = sentences.setdefault(row.sentence, {})
        if not (row.sentence and row.order.isdecimal()) or int(row.order) in places:
            remedy = f"give it a sentence and a {ORDER!r} of its own, or sort the sheet back"
            raise InputError(f"{file}, row {row.number}: this row's place is unknown; {remedy}")
        places[int(row.order)] = row
    return [places[n] for places in sorted(sentences.values(), key=min) for n in sorted(places)]


def _refuse_shuffled(file: TextFile, rows: list[Row]) -> None:
    """A context shows what follows its word, and that must not have stood on an earlier row."""
    passed = set()  # the gap before each word so far, with the words around it

    def gap(sentence: str, words: list[str], at: int) -> tuple:
        return sentence, tuple(words[:at][-8:]), tuple(words[at:][:8])

    for row in rows:
        words = row.context.split()
        at = next((i for i, word in enumerate(words) if re.fullmatch(r"\[.+\]", word)), None)
        if at is not None:
            words[at] = words[at][1:-1]
            if gap(row.sentence, words, at + 1) in passed:
                remedy = "undo the sorting, so that each sentence reads from top to bottom"
                raise InputError(f"{file}, row {row.number}: words are out of order; {remedy}")
            passed.add(gap(row.sentence, words, at))


def _bare(cell: str) -> str:
    return MEANS.split(cell)[0].strip() or "_"


def _listed_tags(file: TextFile) -> list[dict[str, str]]:
    """The POS tags and the chunk tags, each with its meaning."""
    try:
        rows = [cells for _, cells in read_columns(replace(file, sheet="tags"), TAG_COLUMNS)]
    except NotInTable:
        rows = []
    return [
        {_bare(cell): "".join(MEANS.split(cell, 1)[1:]) for cell in cells if cell.strip()}
        for cells in ([row[0] for row in rows], [row[1] for row in rows])
    ]


def _sentence(file: TextFile, rows: list[Row], meanings: dict[str, str]) -> Sentence:
    pos, tags = [row.pos for row in rows], [row.tag for row in rows]
    return Sentence(
        [row.word for row in rows],
        None if set(pos) == {"_"} else pos,
        None if set(tags) == {"_"} else tags,
        source=f"{file}, row {rows[0].number}",
        meanings=meanings,
    )


def _problems(rows: list[Row], listed: list[dict[str, str]]) -> Iterator[tuple[int, str]]:
    """Either kind of tag may be left out, if it is for the whole sentence."""
    has_pos, has_tags = any(r.pos != "_" for r in rows), any(r.tag != "_" for r in rows)
    previous: str | None = "O"  # None after a bad tag, so that one slip is told once
    for number, _, word, pos, tag, checked, *_ in rows:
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


def _tag_problem(name: str, tag: str, known: dict[str, str]) -> str | None:
    if tag == "_":
        return f"the {name} tag is missing; fill it in"
    if name == "chunk" and not as_bio(tag):
        return f"{tag!r} is not a chunk tag; write B-TYPE, I-TYPE or the letter O, as in B-NP"
    spellings = {tag, "B" + tag[1:], tag[2:]} if name == "chunk" else {tag}  # B-NP lists I-NP too
    if known and spellings.isdisjoint(known) and (name, tag) != ("chunk", "O"):
        likely = get_close_matches(tag.upper(), sorted(known), 1, cutoff=0)[0]
        remedy = f"correct it ({likely}?), or add it to sheet 'tags'"
        return f"{tag!r} is not a known {name} tag; {remedy}"
    return None


def write_sheet(
    path: PathLike,
    results: Iterable[tuple[Origin, Sentence]],
    pos_tags: Sequence[str] = (),
    chunk_tags: Sequence[str] = (),
    meanings: Mapping[str, str] = {},
) -> None:
    """Without a model's tags, it is a blank workbook, which has no draft to check or to doubt."""
    if not str(path).lower().endswith(".xlsx"):
        raise InputError("to write a workbook, give --output FILE.xlsx")
    kinds = {tag[2:] for tag in [*chunk_tags, *filter(as_bio, meanings)]} - {""}
    known_chunks = [f"{prefix}-{kind}" for kind in sorted(kinds) for prefix in "BI"]
    known_pos = {*pos_tags, *(tag for tag in meanings if not as_bio(tag) and tag not in kinds)}
    header = [*COLUMNS, CHECKED, DOUBTFUL, CONTEXT] if chunk_tags else [*COLUMNS, CONTEXT]

    def word_rows() -> Iterator[tuple[Origin, Sequence[str]]]:
        for number, (origin, sentence) in enumerate(results, 1):
            known_pos.update(sentence.pos or ())
            for index, (form, *tags, _, _) in enumerate(sentence.words):
                doubtful = sentence.confidence and sentence.confidence[index] < DOUBTFUL_BELOW
                notes = ["", "?" if doubtful else ""] if chunk_tags else []
                cells = [str(number), form, *("" if tag == "_" else tag for tag in tags), *notes]
                yield origin, [*cells, _context(sentence.forms, index)]

    def tag_rows() -> Iterator[Sequence[str]]:
        yield [*TAG_COLUMNS, HOW_TO_LIST]
        for tags in zip_longest(sorted(known_pos), ["O", *known_chunks] if kinds else []):
            yield [f"{tag} = {meanings[tag]}" if meanings.get(tag) else tag for tag in tags]

    # The last column numbers the words, so that the sheet can be read however it is sorted.
    words = ([*row, n or ORDER] for n, row in enumerate(with_origins(header, word_rows())))
    write_workbook(path, {"words": words, "tags": tag_rows()}, partial(_guide, header))


def _context(forms: list[str], index: int) -> str:
    words = [*forms[:index][-CONTEXT_WORDS:], f"[{forms[index]}]"]
    return " ".join(words + forms[index + 1 :][:CONTEXT_WORDS])[:1000]


def _guide(header: list[str], workbook: Any) -> None:
    """Drop-down lists, a colour for doubtful words, and a line above each sentence."""
    workbook.get_worksheet_by_name("tags").set_column("A:B", 36)
    sheet = workbook.get_worksheet_by_name("words")
    widths = {"word": 16, "POS": 30, "chunk": 30, CONTEXT: 100}  # a list is as wide as its column
    lists = {"POS": "=tags!$A$2:$A$200", "chunk": "=tags!$B$2:$B$200", CHECKED: ["yes", "no"]}
    for column, name in enumerate(header):
        sheet.set_column(column, column, widths.get(name, 9))
        if name in lists:
            drop_down = {"validate": "list", "source": lists[name], "show_error": False}
            sheet.data_validation(1, column, 1_048_575, column, drop_down)  # typing is fine too
    looks = {'=$F2="?"': {"bg_color": "#FFF3B0"}, "=$A2<>$A1": {"top": 1}}
    for formula, look in looks.items():
        rule = {"type": "formula", "criteria": formula, "format": workbook.add_format(look)}
        sheet.conditional_format("A2:G1048576", rule)
