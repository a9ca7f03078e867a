"""Excel and Word files are zip archives of XML. Open one within our limits, or say why not."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from parsing_core import InputError, PathLike

MAX_UNPACKED_BYTES = 2_000_000_000


@contextmanager
def opened(path: PathLike) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            check_size(path, archive.infolist(), MAX_UNPACKED_BYTES)
            yield archive
    except (InputError, FileNotFoundError, PermissionError, MemoryError):
        raise
    except Exception as error:  # the libraries raise a dozen kinds for a damaged file
        suffix = Path(path).suffix
        remedy = f"open it and save it again as {suffix}, without a password"
        raise InputError(f"{path} cannot be read as {suffix} ({error}); {remedy}") from error


def check_size(path: PathLike, parts: list[zipfile.ZipInfo], limit: int) -> None:
    if (size := sum(part.file_size for part in parts)) > limit:
        sizes = f"unpacks to {size // 10**6:,} MB and the limit is {limit // 10**6:,} MB"
        raise InputError(f"{path} {sizes}; split it")
