"""Inline `word/POS/CHUNK` and column files. Either may leave out the POS or the chunk tags."""

import re
from collections.abc import Iterator, Sequence

from khasi_chunker.sentence import Sentence
from parsing_core.reading import NumberedLine, TextFile, blocks, peek

# E-, S-, L- and U- come from the BIOES and BILOU schemes, and `_` is no tag.
_CHUNK_TAG = re.compile(r"O|_|[BIESLU]-[^\s./]+")
_AS_BIO = str.maketrans("ESLU", "IBIB")
# `#` alone is a word, so a comment must look like the ones that we write.
_NOT_A_WORD = re.compile(r"# \w+ = |-DOCSTART-|(?i:word\s+pos\s+chunk\s*$)")
Item = tuple[int, Sequence[str]]  # a line number, and one word's fields


def read_inline(file: TextFile, lines: Iterator[NumberedLine]) -> Iterator[Sentence]:
    """One sentence a line. Fields are split from the right, since a word may hold a slash."""
    opening, lines = peek(lines, 50)
    items = [item for _, line in opening for item in line.split()]
    has_chunks = _mostly_chunk_tags([item.rpartition("/")[2] for item in items])
    width = 3 if has_chunks and sum(item.count("/") > 1 for item in items) > len(items) / 2 else 2
    layout = "word/POS/CHUNK" if width == 3 else "word/CHUNK" if has_chunks else "word/POS"
    for number, line in lines:
        rows = [item.rsplit("/", width - 1) for item in line.split()]
        for row in rows:
            if len(row) < width or not all(row):
                raise file.error(number, f"{'/'.join(row)[:40]!r} lacks a part; write {layout}")
        if rows:
            yield _sentence(file, [(number, row) for row in rows], has_chunks)


def read_columns(file: TextFile, lines: Iterator[NumberedLine]) -> Iterator[Sentence]:
    """One word a line: the word first, its POS tag second, and its chunk tag last."""
    opening, lines = peek((line for line in lines if not _NOT_A_WORD.match(line[1])), 50)
    rows = [_fields(line) for _, line in opening]
    width = max(map(len, rows), key=[len(row) for row in rows].count, default=0)
    has_chunks = width > 2 or (width == 2 and _mostly_chunk_tags([row[-1] for row in rows]))
    for block in blocks(lines):
        items = [(number, _fields(line)) for number, line in block]
        for number, fields in items:
            if len(fields) != width or not all(fields[:2]):
                found = f"found {sum(map(bool, fields))} fields where other lines have {width}"
                raise file.error(number, f"{found}; give a word and its tags on each line")
        yield _sentence(file, items, has_chunks)


def _fields(line: str) -> list[str]:
    fields = [field.strip() for field in line.strip().split("\t")]
    return fields if len(fields) > 1 else line.split()


def _mostly_chunk_tags(tags: list[str]) -> bool:
    return sum(bool(_CHUNK_TAG.fullmatch(tag)) for tag in tags) > len(tags) / 2


def _sentence(file: TextFile, items: Sequence[Item], has_chunks: bool) -> Sentence:
    has_pos = len(items[0][1]) > 1 + has_chunks
    pos = [fields[1] if has_pos else "_" for _, fields in items]
    tags = [fields[-1] if has_chunks else "_" for _, fields in items]
    unlabelled = set(tags) == {"_"}
    for (number, _), tag in zip(items, tags, strict=True):
        if not unlabelled and (tag == "_" or not _CHUNK_TAG.fullmatch(tag)):
            raise file.error(number, f"{tag[:40]!r} is not a chunk tag; write B-TYPE, I-TYPE or O")
    return Sentence(
        [fields[0] for _, fields in items],
        None if set(pos) == {"_"} else pos,
        None if unlabelled else [tag[0].translate(_AS_BIO) + tag[1:] for tag in tags],
        source=f"{file}, line {items[0][0]}",
    )
