"""A word with its tags, and a chunk of words."""

from typing import NamedTuple


class Word(NamedTuple):
    """`start` and `end` are character offsets into the text that was chunked."""

    form: str
    pos: str
    chunk: str
    start: int
    end: int


class Chunk(NamedTuple):
    """`words` are the chunk's positions in its sentence; `start` and `end` are offsets."""

    type: str
    text: str
    start: int
    end: int
    words: range
