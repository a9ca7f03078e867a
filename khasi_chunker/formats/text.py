"""Inline `word/POS/CHUNK` and column files. Either may leave out the POS or the chunk tags."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from statistics import mode

from khasi_chunker.sentence import Sentence
from parsing_core import InputError
from parsing_core.files.text import NumberedLine, TextFile, blocks, peek, unquoted

# B-NP, B_NP or NP-B. E, S, M, L and U come from the BIOES, BMES and BILOU schemes.
_PLACE_FIRST = re.compile(r"(?i)(?P<place>[BIESMLU])[-_](?P<kind>[^\s/]+)")
_PLACE_LAST = re.compile(r"(?i)(?P<kind>[^\s/]+)[-_](?P<place>[BIESLU])")
_AS_BIO = str.maketrans("ESMLU", "IBIIB")
# Meant as a chunk tag, though it has no type or a space in it. It is refused, not taken for POS.
_FAULTY_TAG = re.compile(r"[BIESM]|[BIESMLU]-.+")
_MAYBE_COMMENT = re.compile(r"#+\s")
# `#` alone is a word, so other comments than ours are told by not fitting the columns.
_NOT_A_WORD = re.compile(r"# \S+ = |-DOCSTART-|(?i:\w*\s*\b(word|token)\s+pos\s+chunk\b)")
_JOINED_FIELDS = re.compile(r"\S+[,;](O|[BI]-\w+)")
ANY_COLUMN = -1
Item = tuple[int, Sequence[str]]  # a line number, and one word's fields


@lru_cache(maxsize=1000)
def as_bio(tag: str) -> str | None:
    """A chunk tag in our spelling, or None if it is no chunk tag. `_` is one not yet known."""
    if tag in ("O", "o", "_"):
        return tag.upper()
    if not (parts := _PLACE_FIRST.fullmatch(tag) or _PLACE_LAST.fullmatch(tag)):
        return None
    kind = parts["kind"].upper() if parts["place"].islower() else parts["kind"]
    return f"{parts['place'].upper().translate(_AS_BIO)}-{kind}"


def read_inline(file: TextFile, lines: Iterator[NumberedLine]) -> Iterator[Sentence]:
    """One sentence a line. Fields are split from the right, since a word may hold a slash."""
    opening, lines = peek(lines, 50)
    items = [item for _, line in opening for item in line.split()]
    has_chunks = _mostly_chunk_tags([item.rpartition("/")[2] for item in items])
    width = 3 if has_chunks and mostly([item.count("/") > 1 for item in items]) else 2
    layout = "word/POS/CHUNK" if width == 3 else "word/CHUNK" if has_chunks else "word/POS"
    for number, line in lines:
        rows = [item.rsplit("/", width - 1) for item in line.split()]
        for row in rows:
            if len(row) < width or not all(row):
                raise file.error(number, f"{'/'.join(row)[:40]!r} lacks a part; write {layout}")
        if rows:
            yield _sentence(file, [(number, row) for row in rows], has_chunks)


def read_columns(
    file: TextFile, lines: Iterator[NumberedLine], tag_column: int | None = None
) -> Iterator[Sentence]:
    """One word a line: the word, then its POS tag, and its chunk tag in a later column.

    `tag_column` counts from 1. With `ANY_COLUMN`, it does not matter which tags are read.
    """
    opening, lines = peek((line for line in unquoted(lines) if not _NOT_A_WORD.match(line[1])), 80)
    sure = [line for line in opening if not _MAYBE_COMMENT.match(line[1])] or opening
    width, word, tag_columns = _layout(file, sure)
    chunk = _chosen(file, tag_columns, tag_column)
    has_pos = word + 1 < min(tag_columns, default=width)
    places = [word, *[word + 1] * has_pos, *([chunk] if chunk else [])]
    for block in blocks(file, lines):
        items: list[Item] = []
        for number, line in block:
            fields = _fields(line)
            if line.count("\t") == width - 1 and line.split("\t")[word].isspace():
                fields = [field.strip() or field for field in line.split("\t")]  # a space as a word
            # A note needs a tab before it, or it might be the rest of a type, as in B-Due Date.
            has_note = chunk and "\t" in line and _is_tag_and_note(fields[tag_columns[-1] :])
            fits = (len(fields) == width or has_note) and all(fields[: word + 2])
            is_word = fits and (not chunk or as_bio(fields[chunk]))
            if not (items or is_word) and _MAYBE_COMMENT.match(line):
                continue
            if not fits:
                found = f"found {sum(map(bool, fields))} fields where other lines have {width}"
                remedy = "give a word and its tags on each line, with no space inside a tag"
                raise file.error(number, f"{found}; {remedy}")
            items.append((number, [fields[place] for place in places]))
        if items:
            yield _sentence(file, items, has_chunks=bool(chunk))


def _chosen(file: TextFile, tag_columns: list[int], wanted: int | None) -> int | None:
    if wanted == ANY_COLUMN or (wanted is None and len(tag_columns) < 2):
        return max(tag_columns, default=None)
    if wanted is None or wanted - 1 not in tag_columns:
        numbers = " and ".join(f"column {column + 1}" for column in tag_columns) or "no column"
        remedy = "pick one with --tag-column N, or in Python with read_corpus(..., tag_column=N)"
        raise InputError(f"{file} has chunk tags in {numbers}; {remedy}")
    return wanted - 1


def _layout(file: TextFile, opening: list[NumberedLine]) -> tuple[int, int, list[int]]:
    """The usual number of fields, the column of the word, and those that hold chunk tags."""
    if mostly([_JOINED_FIELDS.fullmatch(line.strip()) for _, line in opening]):
        remedy = "put tabs between them"
        raise file.error(opening[0][0], f"commas or semicolons join the fields; {remedy}")
    rows = [_fields(line) for _, line in opening]
    width = mode([len(row) for row in rows] or [0])
    firsts = [row[0] for row in rows]
    numbered = width > 1 and {"1", "2", "3"} <= set(firsts) and all(map(str.isdecimal, firsts))
    word = int(numbered)
    columns = {c: [row[c] for row in rows if len(row) > c] for c in range(word + 1, width)}
    tagged = [
        c for c, cells in columns.items() if _mostly_chunk_tags([x for x in cells if x != "_"])
    ]
    if tagged:
        return width, word, tagged
    if width == 10 and firsts[0] in ("1", "1-2", "#"):
        raise file.error(opening[0][0], "this is CoNLL-U; give a word and its tags on each line")
    if mostly([len(row) > word + 1 and row[-1] == "_" for row in rows]):  # not labelled yet
        return width, word, [width - 1]
    if width > word + 2:
        remedy = "write B-TYPE, I-TYPE or O. To label prose, use `chunk --format xlsx`"
        raise file.error(opening[0][0], f"no column holds chunk tags; {remedy}")
    return width, word, []


def _is_tag_and_note(fields: list[str]) -> bool:
    """Some lines may have a note after the chunk tag. A second tag would mean a second word."""
    return [i for i, field in enumerate(fields) if as_bio(field)] == [0]


def _fields(line: str) -> list[str]:
    fields = [field.strip() for field in line.strip().split("\t")]
    return fields if len(fields) > 1 else line.split()


def _mostly_chunk_tags(tags: list[str]) -> bool:
    return mostly([as_bio(tag) or _FAULTY_TAG.fullmatch(tag) for tag in tags])


def mostly(outcomes: Sequence[object]) -> bool:
    return sum(map(bool, outcomes)) > len(outcomes) / 2


def _sentence(file: TextFile, items: Sequence[Item], has_chunks: bool) -> Sentence:
    has_pos = len(items[0][1]) > 1 + has_chunks
    pos = [fields[1] if has_pos else "_" for _, fields in items]
    tags = [fields[-1] if has_chunks else "_" for _, fields in items]
    unlabelled = set(tags) == {"_"}
    for (number, _), tag in zip(items, tags, strict=True):
        if not unlabelled and (tag == "_" or not as_bio(tag)):
            raise file.error(number, f"{tag[:40]!r} is not a chunk tag; write B-TYPE, I-TYPE or O")
    return Sentence(
        [fields[0] for _, fields in items],
        None if set(pos) == {"_"} else pos,
        None if unlabelled else [as_bio(tag) or tag for tag in tags],
        source=f"{file}, line {items[0][0]}",
    )
