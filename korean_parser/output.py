"""The `--format` writers. Each takes a stream of (row id or None, sentence) pairs."""

from collections.abc import Callable, Iterable, Iterator
from itertools import tee
from typing import TextIO

from korean_parser.sentence import Sentence, draw
from korean_parser.views.phrases import Phrase
from parsing_core.files.writing import id_comment, json_line, one_line, write_csv

Results = Iterable[tuple[str | None, Sentence]]
_ROLES = ("predicate", "subject", "object")


def write_trees(results: Results, stream: TextIO) -> None:
    for row_id, sentence in results:
        title = "" if row_id is None else f"[{one_line(row_id)}] "
        stream.write(f"{title}{sentence}\n\n")


def write_conllu(results: Results, stream: TextIO) -> None:
    for number, (row_id, sentence) in enumerate(results, 1):
        stream.write(id_comment(row_id) + sentence.to_conllu(str(number)))


def write_json(results: Results, stream: TextIO) -> None:
    for row_id, sentence in results:
        words = sentence.to_records()
        stream.write(json_line(row_id, sentence.text, sentence.start, words=words))


def write_svg(results: Results, stream: TextIO) -> None:
    first, second = tee(results)
    stream.write(draw((sentence for _, sentence in first), (row_id for row_id, _ in second)))


def write_clauses(results: Results, stream: TextIO) -> None:
    offsets = [f"{role}_{edge}" for role in _ROLES for edge in ("start", "end")]
    header = ["id", "sentence", *_ROLES, "subject_bare", "object_bare", *offsets]

    def rows() -> Iterator[list[object]]:
        for place, sentence in _numbered(results):
            for clause in sentence.clauses:
                parts: list[Phrase | None] = [getattr(clause, role) for role in _ROLES]
                texts = [part and part.text for part in parts]
                bare = [part and part.bare for part in parts[1:]]
                edges = [n for p in parts for n in ((p.start, p.end) if p else (None, None))]
                yield [*place, *texts, *bare, *edges]

    write_csv(stream, header, rows())


def write_phrases(results: Results, stream: TextIO) -> None:
    rows = (
        [*place, phrase.text, phrase.bare, phrase.start, phrase.end]
        for place, sentence in _numbered(results)
        for phrase in sentence.noun_phrases
    )
    write_csv(stream, ["id", "sentence", "phrase", "bare", "start", "end"], rows)


def _numbered(results: Results) -> Iterator[tuple[tuple[object, int], Sentence]]:
    """Each sentence's id and its number within that row. Without a table, it is its own row."""
    previous, within = None, 0
    for number, (row_id, sentence) in enumerate(results, 1):
        within = within + 1 if row_id is not None and row_id == previous else 1
        previous = row_id
        yield (number if row_id is None else row_id, within), sentence


WRITERS: dict[str, Callable[[Results, TextIO], None]] = {
    "tree": write_trees,
    "conllu": write_conllu,
    "json": write_json,
    "svg": write_svg,
    "clauses": write_clauses,
    "phrases": write_phrases,
}
