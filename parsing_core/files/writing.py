"""Write files whole or not at all, and never over a workbook that someone has edited."""

import hashlib
import io
import os
import secrets
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from parsing_core import InputError, PathLike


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
            if target.exists():
                target.open("r+b").close()  # so that a lock shows before the work is done
            scratch.touch(target.stat().st_mode if target.exists() else 0o666)
            yield scratch
            os.replace(scratch, target)
    except PermissionError as error:
        if error.filename not in (str(target), os.fspath(path)) or not target.exists():
            raise
        remedy = "close it in Excel or wherever it is open, or name another file"
        raise InputError(f"{path} is in use or read-only; {remedy}") from None
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: PathLike, text: str) -> None:
    with whole_file(path) as scratch:
        scratch.write_text(text, "utf-8", newline="")


def write_workbook(
    path: PathLike,
    contents: Mapping[str, Iterable[Sequence[object]]],
    finish: Callable[[Any], None] = lambda workbook: None,
) -> None:
    """A sheet for each name, with a header row. A string stays text, whatever it looks like.

    `finish` gets the XlsxWriter workbook once its cells are written.
    """
    import xlsxwriter
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    _refuse_edited(path)
    with whole_file(path) as scratch, tempfile.TemporaryDirectory() as folder, ExitStack() as files:
        packed = io.BytesIO()
        workbook = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": folder})
        as_text = workbook.add_format({"num_format": "@"})
        for name, rows in contents.items():
            sheet = workbook.add_worksheet(name)
            files.enter_context(sheet.row_data_fh)  # Windows cannot delete a file that is open
            sheet.freeze_panes(1, 0)
            sheet.set_column("A:G", 16)
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    if isinstance(cell, str):
                        text = ILLEGAL_CHARACTERS_RE.sub("", cell)
                        failed = text and sheet.write_string(row, column, text, as_text)
                    else:
                        failed = sheet.write(row, column, cell)
                    if failed:
                        limits = "1,048,576 rows, and 32,767 characters in a cell"
                        raise InputError(f"{path}: Excel holds {limits}; write another format")
        finish(workbook)
        try:
            workbook.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # the disk's own error
        with zipfile.ZipFile(packed, "a") as archive:
            archive.comment = _seal(archive)
        scratch.write_bytes(packed.getvalue())
        _refuse_edited(path)  # it may have been saved while we worked


def _seal(archive: zipfile.ZipFile) -> bytes:
    """A checksum of the workbook's parts. Any program that saves it drops or outdates this."""
    checksums = repr([part.CRC for part in archive.infolist()])
    return hashlib.sha256(checksums.encode()).hexdigest().encode()


def _refuse_edited(path: PathLike) -> None:
    if not Path(path).is_file() or Path(path).stat().st_size == 0:
        return
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        if archive.comment == _seal(archive):
            return
    raise InputError(f"{path} may hold someone's edits; name another --output, or delete it first")
