"""Write files whole or not at all, and the parts of output that both commands share."""

import csv
import json
import os
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from parsing_core.errors import InputError
from parsing_core.files.text import PathLike


def scratch_path(path: Path) -> Path:
    """An unused name on the same disk as `path`, so that renaming it is one step."""
    return path.with_name(f".{path.name[:64]}.{secrets.token_hex(4)}.part")


@contextmanager
def naming_faults(path: PathLike, scratch: Path) -> Iterator[None]:
    """Have a full or read-only disk reported under the name that the user gave."""
    try:
        yield
    except OSError as error:
        if error.errno and str(error.filename or scratch).startswith(str(scratch)):
            error.filename, error.filename2 = os.fspath(path), None
        raise


@contextmanager
def whole_file(path: PathLike) -> Iterator[Path]:
    """Give a path to write to, which replaces `path` only if the block ends without error."""
    if Path(path).is_dir():
        raise InputError(f"{path} is a folder; name a file to write")
    if Path(path).exists() and not Path(path).is_file():  # a pipe or a device cannot be replaced
        yield Path(path)
        return
    target = Path(path).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = scratch_path(target)
    try:
        with naming_faults(path, scratch):
            scratch.touch(target.stat().st_mode if target.exists() else 0o666)
            yield scratch
            os.replace(scratch, target)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: PathLike, text: str) -> None:
    with whole_file(path) as scratch:
        scratch.write_text(text, "utf-8", newline="")


def write_csv(stream: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write CSV in which a spreadsheet finds no formula."""

    def as_text(cell: object) -> object:
        formula = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
        return f"'{cell}" if formula else cell

    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([as_text(cell) for cell in row] for row in rows)


def one_line(text: str) -> str:
    return " ".join(text.split())


def id_comment(row_id: str | None) -> str:
    """The line that ties a sentence in a column format to its table row, if it has one."""
    return "" if row_id is None else f"# id = {one_line(row_id)}\n"


def json_line(row_id: str | None, text: str, start: int, **analysis: object) -> str:
    """A sentence as one line of JSON: its row, text and offsets, then its analysis."""
    row = {} if row_id is None else {"id": row_id}
    record = {**row, "text": text, "start": start, "end": start + len(text), **analysis}
    return json.dumps(record, ensure_ascii=False) + "\n"
