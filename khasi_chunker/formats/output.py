"""The `--format` writers for text. Each takes a stream of sentences with their origins."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TextIO

from khasi_chunker.drawing import PAGE_END, PAGE_START
from khasi_chunker.sentence import Sentence
from parsing_core.cli.output import Origin, json_line

Results = Iterable[tuple[Origin, Sentence]]


def write_lines(render: Callable[[Sentence], str], results: Results, stream: TextIO) -> None:
    for origin, sentence in results:
        title = origin.title("\t")
        stream.write(f"{render(sentence)}\n" if title is None else f"{title}\t{render(sentence)}\n")


def write_conll(results: Results, stream: TextIO) -> None:
    for origin, sentence in results:
        stream.write(origin.comments() + sentence.to_conll())


def write_json(results: Results, stream: TextIO) -> None:
    for origin, sentence in results:
        words = [word._asdict() for word in sentence.words]
        chunks = [{**chunk._asdict(), "words": [*chunk.words]} for chunk in sentence.chunks]
        stream.write(json_line(origin, sentence.text, sentence.start, words=words, chunks=chunks))


def write_html(results: Results, stream: TextIO) -> None:
    stream.write(PAGE_START)
    stream.writelines(sentence.to_html(origin.title()) for origin, sentence in results)
    stream.write(PAGE_END)


WRITERS: dict[str, Callable[[Results, TextIO], None]] = {
    "brackets": partial(write_lines, Sentence.to_brackets),
    "inline": partial(write_lines, Sentence.to_inline),
    "conll": write_conll,
    "json": write_json,
    "html": write_html,
}
FORMATS_BY_SUFFIX = {
    **dict.fromkeys([".conll", ".tsv"], ["conll"]),
    **dict.fromkeys([".json", ".jsonl"], ["json"]),
    **dict.fromkeys([".html", ".htm"], ["html"]),
    ".xlsx": ["xlsx"],
}
