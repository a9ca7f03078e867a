"""Write files whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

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
