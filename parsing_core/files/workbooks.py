"""Write an Excel workbook, but never over one that someone has edited."""

import hashlib
import io
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from parsing_core.errors import InputError
from parsing_core.files.text import PathLike
from parsing_core.files.writing import whole_file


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
    with whole_file(path) as scratch, tempfile.TemporaryDirectory() as folder:
        packed = io.BytesIO()
        workbook = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": folder})
        as_text = workbook.add_format({"num_format": "@"})
        for name, rows in contents.items():
            sheet = workbook.add_worksheet(name)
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
