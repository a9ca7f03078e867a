"""What a user may give as a corpus: files, folders, catalogue names, or sentences."""

import logging
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from parsing_core.corpora import catalogue
from parsing_core.errors import InputError
from parsing_core.files.text import PathLike

S = TypeVar("S")  # either package's Sentence
PART_NAMES = {
    "train": "train(ing)?",
    "dev": "dev(el(opment)?)?|val(id(ation)?)?",
    "test": "test(ing)?",
}
_NOT_DATA = re.compile(
    r"(?i)[.~]|readme|licen[cs]e|contributing|stats\.xml|thumbs\.db|desktop\.ini"
)
logger = logging.getLogger(__name__)


def gather(
    corpus: PathLike | Iterable[PathLike | S],
    split: str,
    task: str,
    read: Callable[[PathLike], Iterable[S]],
) -> list[S]:
    """All the sentences. `read` takes a file or a name, and a folder stands for its `split`."""
    sentences: list[S] = []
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
    """So that training on a folder never takes in its test file."""
    named = files_by_part(folder)
    files = named["train"] if len(named) == 1 else named.get(split)
    if not files:
        raise InputError(f"{folder} has no {split} file; name the files that you mean")
    if len(named) > 1:
        logger.info("The %s part of %s is: %s", split, folder, ", ".join(p.name for p in files))
    return files


def is_own_folder(corpus: PathLike, task: str) -> bool:
    """As with shipped models, a catalogue name wins over a folder of that name."""
    listed = isinstance(corpus, str) and catalogue().get(corpus, {}).get("task") == task
    if listed and Path(corpus).is_dir():
        logger.warning("Using the catalogue's %s. For your folder, write ./%s", corpus, corpus)
    return Path(corpus).is_dir() and not listed


def files_by_part(folder: Path) -> dict[str, list[Path]]:
    """Files are sorted by their names. If none names a part, all of them are one corpus."""
    files = [p for p in sorted(folder.iterdir()) if p.is_file() and not _NOT_DATA.match(p.name)]
    # A UD release has each part's raw text beside its treebank.
    files = [p for p in files if p.suffix != ".txt" or p.with_suffix(".conllu") not in files]
    named: dict[str, list[Path]] = {}
    for path in files:
        parts = [
            part
            for part, spellings in PART_NAMES.items()
            if re.search(rf"(?i)(?<![a-z])({spellings})(?![a-z])", path.name)
        ]
        if len(parts) > 1:
            raise InputError(f"{path} is named both {' and '.join(parts)}; rename it")
        named.setdefault(parts[0] if parts else "", []).append(path)
    others = named.pop("", [])
    if "train" not in named:
        named["train"] = others
    elif others:
        logger.info("Left out, as they name no part: %s", ", ".join(p.name for p in others))
    return named
