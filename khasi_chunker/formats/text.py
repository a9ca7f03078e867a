"""Inline `word/POS/CHUNK` and column files. Either may leave out the POS or the chunk tags."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from statistics import mode

from khasi_chunker.sentence import Sentence
from parsing_core.files.columns import blocks, unquoted
from parsing_core.files.text import NumberedLine, TextFile, peek

# B-NP, B_NP or NP-B. E, S, L and U come from the BIOES and BILOU schemes.
_PLACE_FIRST = re.compile(r"(?i)(?P<place>[BIESLU])[-_](?P<kind>[^\s/]+)")
_PLACE_LAST = re.compile(r"(?i)(?P<kind>[^\s/]+)[-_](?P<place>[BIESLU])")
_AS_BIO = str.maketrans("ESLU", "IBIB")
# `#` alone is a word, so a comment must look like the ones that we write.
_NOT_A_WORD = re.compile(r"# \S+ = |-DOCSTART-|(?i:\w*\s*\b(word|token)\s+pos\s+chunk\b)")
_JOINED_FIELDS = re.compile(r"\S+[,;](O|[BI]-\w+)")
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


def read_columns(file: TextFile, lines: Iterator[NumberedLine]) -> Iterator[Sentence]:
    """One word a line: the word, then its POS tag, and its chunk tag in a later column."""
    opening, lines = peek((line for line in unquoted(lines) if not _NOT_A_WORD.match(line[1])), 80)
    width, word, chunk = _layout(file, opening)
    for block in blocks(file, lines):
        items = []
        for number, line in block:
            fields = _fields(line)
            fits = len(fields) == width or (chunk and _is_tag_and_note(fields[chunk:]))
            if not fits or not all(fields[: word + 2]):
                found = f"found {sum(map(bool, fields))} fields where other lines have {width}"
                raise file.error(number, f"{found}; give a word and its tags on each line")
            items.append((number, fields[word : chunk + 1 if chunk else width]))
        yield _sentence(file, items, has_chunks=bool(chunk))


def _layout(file: TextFile, opening: list[NumberedLine]) -> tuple[int, int, int | None]:
    """The usual number of fields, and the columns of the word and of the chunk tag."""
    if mostly([_JOINED_FIELDS.fullmatch(line.strip()) for _, line in opening]):
        remedy = "put tabs between them"
        raise file.error(opening[0][0], f"commas or semicolons join the fields; {remedy}")
    rows = [_fields(line) for _, line in opening]
    width = mode([len(row) for row in rows] or [0])
    firsts = [row[0] for row in rows]
    numbered = width > 1 and {"1", "2", "3"} <= set(firsts) and all(map(str.isdecimal, firsts))
    word = int(numbered)
    for column in reversed(range(word + 1, width)):
        tags = [row[column] for row in rows if len(row) > column]
        if _mostly_chunk_tags(tags) and set(tags) != {"_"}:
            return width, word, column
    if width == 10 and firsts[0] in ("1", "1-2", "#"):
        raise file.error(opening[0][0], "this is CoNLL-U; give a word and its tags on each line")
    if mostly([len(row) > word + 1 and row[-1] == "_" for row in rows]):  # not labelled yet
        return width, word, width - 1
    if width > word + 2:
        remedy = "write B-TYPE, I-TYPE or O. To label prose, use `chunk --format xlsx`"
        raise file.error(opening[0][0], f"no column holds chunk tags; {remedy}")
    return width, word, None


def _is_tag_and_note(fields: list[str]) -> bool:
    """Some lines may have a note after the chunk tag. A second tag would mean a second word."""
    return [i for i, field in enumerate(fields) if as_bio(field)] == [0]


def _fields(line: str) -> list[str]:
    fields = [field.strip() for field in line.strip().split("\t")]
    return fields if len(fields) > 1 else line.split()


def _mostly_chunk_tags(tags: list[str]) -> bool:
    return mostly([as_bio(tag) for tag in tags])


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
