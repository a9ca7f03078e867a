"""Where results go and in which format, and how each says where its text came from."""

import csv
import json
import re
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple, TextIO

from parsing_core import InputError
from parsing_core.files.text import NOT_TEXT
from parsing_core.files.writing import whole_file, write_workbook

# Programs would misread our text in these, and a browser would obey any markup in it.
_TELLING_SUFFIXES = (
    """.conllu .csv .hta .htm .html .json .jsonl .mht .mhtml .png .shtml .svg .svgz
    .tab .tsv .xht .xhtml .xml .xsl .xslt""".split()
    + list(NOT_TEXT)
)
_FORMULA = re.compile(r"[\t\r]|\s*[-=+@]")
_PLAIN_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,8}|-?(0|[1-9][0-9]{0,8})\.[0-9]{1,6}")


class Origin(NamedTuple):
    """A sentence's table row, its file if there are several, and the row's `--keep` cells."""

    id: str | None = None
    file: str | None = None
    kept: Mapping[str, str] = {}

    def fields(self, taken: Collection[str]) -> dict[str, str]:
        """What is known, by name. A kept column gives way to a name that the format has taken."""
        known = {"id": self.id, "file": self.file}
        fields = {name: value for name, value in known.items() if value is not None}
        for name, cell in self.kept.items():
            is_taken = name.lower() in map(str.lower, [*taken, *fields])
            fields[f"kept_{name}" if is_taken else name] = cell
        return fields

    def title(self, separator: str = ", ") -> str | None:
        """The same without names, for a sentence from a table."""
        if self.id is None:
            return None
        return separator.join(map(_one_line, self.fields(taken=()).values()))

    def comments(self) -> str:
        """The same as the lines that open a sentence in a column format."""
        fields = self.fields(taken=("sent_id", "text")).items()
        return "".join(f"# {'_'.join(name.split())} = {_one_line(cell)}\n" for name, cell in fields)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def choose_format(
    name: str | None, path: str | None, by_suffix: Mapping[str, Sequence[str]], default: str
) -> str:
    """`--format`, or else the first that suits the suffix of `--output`."""
    suffix = Path(path or "").suffix.lower()
    if suffix not in by_suffix:
        if suffix in _TELLING_SUFFIXES:
            choices = ", ".join([".txt", *by_suffix])
            raise InputError(f"cannot write {suffix} files; end --output in one of {choices}")
        return name or default
    if name and name not in by_suffix[suffix]:
        remedy = f"use --format {' or '.join(by_suffix[suffix])}, or another suffix"
        raise InputError(f"--format {name} does not suit --output {path}; {remedy}")
    return name or by_suffix[suffix][0]


@contextmanager
def text_output(path: str | None, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Standard output, or a file that is written whole."""
    if path is None:
        yield sys.stdout
        return
    with whole_file(path) as scratch, scratch.open("w", encoding=encoding, newline="") as stream:
        yield stream


def with_origins(
    header: Sequence[str], rows: Iterable[tuple[Origin, Sequence[object]]]
) -> Iterator[Sequence[object]]:
    """The header and the rows of a table, each followed by what it lacks of its origin."""
    count = 0
    for count, (origin, cells) in enumerate(rows, 1):
        added = {name: cell for name, cell in origin.fields(header).items() if name not in header}
        if count == 1:
            yield [*header, *added]
        yield [*cells, *map(_number_or_text, added.values())]
    if not count:
        yield header


def _number_or_text(cell: str) -> object:
    """A spreadsheet can average a rating only if it is a number. 007 and 1.10 must stay text."""
    is_number = _PLAIN_NUMBER.fullmatch(cell) and str(json.loads(cell)) == cell
    return json.loads(cell) if is_number else cell


def write_table(path: str | None, name: str, rows: Iterable[Sequence[object]]) -> None:
    """A workbook if the suffix says so, or else CSV in which a spreadsheet finds no formula."""
    if path and path.lower().endswith(".xlsx"):
        write_workbook(path, {name: rows})
        return
    with text_output(path, "utf-8-sig") as stream:  # Excel needs the BOM to see UTF-8
        # The writer quotes a cell for a lone CR only if its own rows end in CR LF.
        lines = SimpleNamespace(write=lambda line: stream.write(line[:-2] + "\n"))
        csv.writer(lines).writerows(map(_no_formula, row) for row in rows)


def _no_formula(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def json_line(origin: Origin, text: str, start: int, **analysis: object) -> str:
    """A sentence as one line of JSON: its origin, text and offsets, then its analysis."""
    record = {"text": text, "start": start, "end": start + len(text), **analysis}
    return json.dumps(origin.fields(taken=record) | record, ensure_ascii=False) + "\n"


def print_scores(scores: Any, as_json: bool) -> None:
    print(json.dumps(scores.to_dict(), ensure_ascii=False) if as_json else scores)
