"""The `--format` writers for text. Each takes a stream of (row id or None, sentence) pairs."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TextIO

from khasi_chunker.sentence import Sentence
from khasi_chunker.views.drawing import PAGE_END, PAGE_START
from parsing_core.files.writing import id_comment, json_line, one_line

Results = Iterable[tuple[str | None, Sentence]]


def write_lines(render: Callable[[Sentence], str], results: Results, stream: TextIO) -> None:
    for row_id, sentence in results:
        title = "" if row_id is None else f"{one_line(row_id)}\t"
        stream.write(f"{title}{render(sentence)}\n")


def write_conll(results: Results, stream: TextIO) -> None:
    for row_id, sentence in results:
        stream.write(id_comment(row_id) + sentence.to_conll())


def write_json(results: Results, stream: TextIO) -> None:
    for row_id, sentence in results:
        words = [word._asdict() for word in sentence.words]
        chunks = [{**chunk._asdict(), "words": [*chunk.words]} for chunk in sentence.chunks]
        stream.write(json_line(row_id, sentence.text, sentence.start, words=words, chunks=chunks))


def write_html(results: Results, stream: TextIO) -> None:
    stream.write(PAGE_START)
    stream.writelines(sentence.to_html(row_id) for row_id, sentence in results)
    stream.write(PAGE_END)


WRITERS: dict[str, Callable[[Results, TextIO], None]] = {
    "brackets": partial(write_lines, Sentence.to_brackets),
    "inline": partial(write_lines, Sentence.to_inline),
    "conll": write_conll,
    "json": write_json,
    "html": write_html,
}
