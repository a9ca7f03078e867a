"""What a user may give as a corpus: files, folders, sentences, or a name from the catalogue.

A catalogue corpus is downloaded once, from a pinned commit, and checked.
"""

import hashlib
import logging
import os
import random
import re
import tomllib
from collections.abc import Callable, Iterable
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

from parsing_core import InputError, PathLike
from parsing_core.files.text import STDIN

HOST = "https://raw.githubusercontent.com"
DATA_VARIABLE = "PARSERS_DATA"
MIN_SENTENCES_TO_HOLD_OUT = 100
PART_NAMES = {
    "train": "train(ing)?",
    "dev": "dev(el(opment)?)?|val(id(ation)?)?",
    "test": "test(ing)?",
}
_NOT_DATA = re.compile(
    r"(?i)[.~].*|__macosx|stats\.xml|eval\.log|thumbs\.db|desktop\.ini"
    r"|(readme|licen[cs]e|contributing)(\.(md|rst|txt))?"
)
logger = logging.getLogger(__name__)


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
        raise InputError(
            f"could not download {url} {_download_fault(error)}, or save it as {name}/{file} "
            f"in a folder and set {DATA_VARIABLE} to that folder"
        ) from error


def _download_fault(error: Exception) -> str:
    """What went wrong, and the first thing to try."""
    response = getattr(error, "response", None)
    if response is None:
        problem = "it arrived damaged" if type(error) is ValueError else type(error).__name__
        return f"({problem}); try again"
    is_gone = response.status_code in (404, 410)
    remedy = "it is no longer there, so upgrade this package" if is_gone else "wait and try again"
    return f"(HTTP {response.status_code} {response.reason}); {remedy}"


def _has_blob_id(path: Path, entry: dict[str, str]) -> bool:
    """Git's own checksum, for a file whose sha256 we do not know. Pooch checks the others."""
    if "git_blob" not in entry:
        return True
    content = path.read_bytes()
    blob = hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()
    return blob == entry["git_blob"]


def gather[AnySentence](
    corpus: PathLike | Iterable[PathLike | AnySentence],
    split: str,
    task: str,
    read: Callable[[PathLike], Iterable[AnySentence]],
) -> list[AnySentence]:
    """All the sentences. `read` takes a file or a name, and a folder stands for its `split`."""
    sentences: list[AnySentence] = []
    for item in [corpus] if isinstance(corpus, str | os.PathLike) else corpus:
        if not isinstance(item, str | os.PathLike):
            sentences.append(item)
            continue
        sources = _part_of(Path(item), split) if is_own_folder(item, task) else [item]
        for source in sources:
            if not (found := list(read(source))):
                raise InputError(f"{source} has no sentences; give a corpus with at least one")
            sentences += found
    if not sentences:
        raise InputError(f"the {split} data has no sentences; give a corpus with at least one")
    return sentences


def _part_of(folder: Path, split: str) -> list[Path]:
    """So that training never takes in a folder's test file, nor scoring its training file."""
    named = files_by_part(folder)
    if "" in named:
        return named[""]
    if split not in named:
        raise InputError(f"{folder} has no {split} file; name the files that you mean")
    logger.info("The %s part of %s is: %s", split, folder, ", ".join(p.name for p in named[split]))
    return named[split]


def is_own_folder(corpus: PathLike, task: str) -> bool:
    """As with shipped models, a catalogue name wins over a folder of that name."""
    listed = isinstance(corpus, str) and catalogue().get(corpus, {}).get("task") == task
    if listed and Path(corpus).is_dir():
        logger.warning("Using the catalogue's %s. For your folder, write ./%s", corpus, corpus)
    return Path(corpus).is_dir() and not listed


def files_by_part(folder: Path) -> dict[str, list[Path]]:
    """Either every file's name tells its part, or none does and all are one corpus, under ""."""
    files = [path for path in sorted(folder.iterdir()) if not _NOT_DATA.fullmatch(path.name)]
    # A UD release has each part's raw text beside its treebank.
    files = [p for p in files if p.suffix != ".txt" or p.with_suffix(".conllu") not in files]
    remedy = "put train, dev or test in each file's name, or name the files that you mean"
    named: dict[str, list[Path]] = {}
    for path in files:
        if path.is_dir():
            raise InputError(f"{path} is a folder inside the corpus; move it, or name the files")
        parts = [
            part
            for part, spellings in PART_NAMES.items()
            if re.search(rf"(?i)(?<![a-z])({spellings})(set|data)?(?![a-z])", path.name)
        ]
        if len(parts) > 1:
            raise InputError(f"{path} is named both {' and '.join(parts)}; rename it")
        named.setdefault(parts[0] if parts else "", []).append(path)
    if "" in named and len(named) > 1:
        raise InputError(f"{named[''][0]} names no part, though files beside it do; {remedy}")
    return named


def seeded_tenth[AnySentence](
    sentences: list[AnySentence], seed: int
) -> tuple[list[AnySentence], list[AnySentence]]:
    """Nine tenths of the sentences and the other tenth, each in its order."""
    dev = set(random.Random(seed).sample(range(len(sentences)), len(sentences) // 10))
    return [s for i, s in enumerate(sentences) if i not in dev], [sentences[i] for i in sorted(dev)]
