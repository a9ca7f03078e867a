"""The `--format` writers. Each takes a stream of sentences with their origins."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import tee
from typing import TextIO

from korean_parser.sentence import Sentence, draw
from korean_parser.views import clauses
from parsing_core.cli.output import Origin, json_line, text_output, with_origins, write_table

Results = Iterable[tuple[Origin, Sentence]]
Rows = Iterator[list[object]]


def write_trees(results: Results, stream: TextIO) -> None:
    for origin, sentence in results:
        title = "" if origin.id is None else f"[{origin.title()}] "
        stream.write(f"{title}{sentence}\n\n")


def write_conllu(results: Results, stream: TextIO, confidence: bool = False) -> None:
    for number, (origin, sentence) in enumerate(results, 1):
        stream.write(origin.comments() + sentence.to_conllu(str(number), confidence))


def write_json(results: Results, stream: TextIO) -> None:
    for origin, sentence in results:
        words = sentence.to_records()
        stream.write(json_line(origin, sentence.text, sentence.start, words=words))


def write_svg(results: Results, stream: TextIO) -> None:
    first, second = tee(results)
    stream.write(draw((s for _, s in first), (origin.title() for origin, _ in second)))


def clause_rows(sentence: Sentence) -> Rows:
    return (clause.row(sentence.text) for clause in sentence.clauses)


def phrase_rows(sentence: Sentence) -> Rows:
    for phrase in sentence.noun_phrases:
        yield [phrase.text, phrase.bare, phrase.start, phrase.end]


WRITERS: dict[str, Callable[[Results, TextIO], None]] = {
    "tree": write_trees,
    "conllu": write_conllu,
    "json": write_json,
    "svg": write_svg,
}
TABLES = {
    "clauses": (clauses.COLUMNS, clause_rows),
    "phrases": (["phrase", "bare", "start", "end"], phrase_rows),
}
FORMATS_BY_SUFFIX = {
    **dict.fromkeys([".conllu", ".conll"], ["conllu"]),
    **dict.fromkeys([".json", ".jsonl"], ["json"]),
    **dict.fromkeys([".csv", ".xlsx"], [*TABLES]),
    ".svg": ["svg"],
}


def write(results: Results, name: str, path: str | None, confidence: bool = False) -> None:
    if name in WRITERS:
        writer = partial(write_conllu, confidence=True) if confidence else WRITERS[name]
        with text_output(path) as stream:
            writer(results, stream)
        return
    columns, rows_of = TABLES[name]
    rows = (
        (origin, [*place, *row])
        for origin, place, sentence in _numbered(results)
        for row in rows_of(sentence)
    )
    write_table(path, name, with_origins(["id", "sentence", *columns], rows))


def _numbered(results: Results) -> Iterator[tuple[Origin, tuple[object, int], Sentence]]:
    """Each sentence's id and its number within that row. Without a table, it is its own row."""
    previous, within = Origin(), 0
    for number, (origin, sentence) in enumerate(results, 1):
        same_row = (origin.id, origin.file) == (previous.id, previous.file)
        within = within + 1 if same_row and origin.id is not None else 1
        previous = origin
        yield origin, (number if origin.id is None else origin.id, within), sentence
