"""The corpus catalogue. A corpus is downloaded once, from a pinned commit, and checked."""

import hashlib
import os
import tomllib
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

from parsing_core.errors import InputError
from parsing_core.files.text import STDIN, PathLike

HOST = "https://raw.githubusercontent.com"
DATA_VARIABLE = "PARSERS_DATA"


def data_file(name: str) -> Path:
    """A file that is installed with the packages."""
    return Path(str(resources.files("parsing_data") / name))


@cache
def catalogue() -> dict[str, Any]:
    return tomllib.loads(data_file("corpora.toml").read_text("utf-8"))


def catalogue_entry(source: PathLike, split: str, task: str) -> tuple[str, str] | None:
    """The corpus and split that `NAME` or `NAME:SPLIT` stands for, or None if it is a file."""
    path = Path(source)
    if source == STDIN or (path.exists() and not path.is_dir()):
        return None
    names = [name for name, corpus in catalogue().items() if corpus["task"] == task]
    name, _, chosen = str(source).partition(":")
    if name not in names:
        raise InputError(f"{source} does not exist; give a file, or one of: {', '.join(names)}")
    return name, chosen or split


def locate(source: PathLike, split: str, task: str) -> PathLike:
    """`source` itself, or the file that this catalogue name stands for."""
    entry = catalogue_entry(source, split, task)
    return fetch(*entry) if entry else source


def fetch(name: str, split: str) -> Path:
    """A corpus file: from the folder that PARSERS_DATA names, the cache, or the network."""
    files = catalogue()[name]["files"]
    if split not in files:
        raise InputError(f"{name} has no part {split!r}; it has: {', '.join(files)}")
    entry = files[split]
    file = entry.get("file", entry["source"].rpartition("/")[2])
    if folder := os.environ.get(DATA_VARIABLE):
        local = Path(folder, name, file)
        if local.exists():
            return local

    import pooch

    url = f"{HOST}/{entry['source']}"

    def download(url: str, target: str, _: object) -> None:
        pooch.HTTPDownloader(timeout=30)(url, target, None)
        if not _has_blob_id(Path(target), entry):
            raise ValueError("wrong git blob id")

    cache_folder = Path(pooch.os_cache("korean-khasi-parsers"), name)
    cached = cache_folder / file
    if cached.exists() and not _has_blob_id(cached, entry):
        cached.unlink()
    try:
        return Path(
            pooch.retrieve(url, entry.get("sha256"), file, cache_folder, downloader=download)
        )
    except (OSError, ValueError) as error:
        problem = "it arrived damaged" if type(error) is ValueError else type(error).__name__
        raise InputError(
            f"could not download {url} ({problem}); try again, or save it as {name}/{file} "
            f"in a folder and set {DATA_VARIABLE} to that folder"
        ) from error


def _has_blob_id(path: Path, entry: dict[str, str]) -> bool:
    """Git's own checksum, for a file whose sha256 we do not know. Pooch checks the others."""
    if "git_blob" not in entry:
        return True
    content = path.read_bytes()
    blob = hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()
    return blob.startswith(entry["git_blob"])
