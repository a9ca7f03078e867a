"""The training, dev and test parts of a corpus, from the catalogue, a folder or a single file."""

import hashlib
import logging
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from parsing_core.corpora import catalogue, catalogue_entry
from parsing_core.errors import InputError
from parsing_core.files.text import PathLike
from parsing_core.schedule import seeded_tenth

MIN_SENTENCES_TO_SPLIT = 20
_PART_NAMES = {
    "train": "train(ing)?",
    "dev": "dev(el(opment)?)?|val(id(ation)?)?",
    "test": "test(ing)?",
}
_NOT_DATA = re.compile(
    r"(?i)[.~]|readme|licen[cs]e|contributing|stats\.xml|thumbs\.db|desktop\.ini"
)
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Splits:
    """Three lists of sentences. Only `test` is never seen while a model is trained and chosen."""

    train: Sequence[Any]
    dev: Sequence[Any]
    test: Sequence[Any]
    name: str = "your corpus"

    def sample(self, train: int, held_out: int) -> "Splits":
        """At most this many sentences of each part, spread evenly over it."""

        def spread(sentences: Sequence[Any], most: int) -> Sequence[Any]:
            return sentences[:: max(1, len(sentences) // most)][:most]

        dev, test = spread(self.dev, held_out), spread(self.test, held_out)
        return replace(self, train=spread(self.train, train), dev=dev, test=test)

    @cached_property
    def checksum(self) -> str:
        return hashlib.sha256(
            repr([*map(list, (self.train, self.dev, self.test))]).encode()
        ).hexdigest()

    def __str__(self) -> str:
        seen = {sentence.text for sentence in self.train}
        repeated = sum(sentence.text in seen for sentence in self.test)
        sizes = f"{len(self.train):,} training, {len(self.dev):,} dev and {len(self.test):,} test"
        overlap = f"; {repeated:,} of the test sentences also occur in training" * bool(repeated)
        return f"{self.name}: {sizes} sentences{overlap}"


def read_splits(corpus: PathLike | Splits, task: str, read: Callable[[PathLike], list]) -> Splits:
    """A part that the corpus lacks is a seeded tenth of its training sentences."""
    if isinstance(corpus, Splits):
        return corpus
    title = Path(os.path.abspath(corpus)).name
    if _is_own_folder(corpus, task):
        sources, title = _files_by_part(Path(corpus)), f"{title}/"
    elif entry := catalogue_entry(corpus, "train", task):
        name, train = entry
        listed = catalogue()[name].get("parts", catalogue()[name]["files"])
        sources = {part: [f"{name}:{part}"] for part in _PART_NAMES if part in listed}
        sources["train"] = [f"{name}:{train}"]
    else:
        sources = {"train": [corpus]}
    parts = {part: [s for file in files for s in read(file)] for part, files in sources.items()}
    for part in ("test", "dev"):
        if not parts.get(part):
            if len(parts["train"]) < MIN_SENTENCES_TO_SPLIT:
                raise InputError(f"{corpus} is too small to split; add a {part} file, or sentences")
            logger.info("%s has no %s part, so a tenth of its training part is used.", corpus, part)
            parts["train"], parts[part] = seeded_tenth(parts["train"], seed=0)
    return Splits(**parts, name=title)


def _is_own_folder(corpus: PathLike, task: str) -> bool:
    """As with shipped models, a catalogue name wins over a folder of that name."""
    listed = isinstance(corpus, str) and catalogue().get(corpus, {}).get("task") == task
    if listed and Path(corpus).is_dir():
        logger.warning("Using the catalogue's %s. For your folder, write ./%s", corpus, corpus)
    return Path(corpus).is_dir() and not listed


def _files_by_part(folder: Path) -> dict[str, list[PathLike]]:
    """Files are sorted by their names. If none names a part, all of them are one corpus."""
    files = [p for p in sorted(folder.iterdir()) if p.is_file() and not _NOT_DATA.match(p.name)]
    # A UD release has each part's raw text beside its treebank.
    files = [p for p in files if p.suffix != ".txt" or p.with_suffix(".conllu") not in files]
    named: dict[str, list[PathLike]] = {}
    for path in files:
        parts = [
            part
            for part, spellings in _PART_NAMES.items()
            if re.search(rf"(?i)(?<![a-z])({spellings})(?![a-z])", path.name)
        ]
        if len(parts) > 1:
            raise InputError(f"{path} is named both {' and '.join(parts)}; rename it")
        named.setdefault(parts[0] if parts else "", []).append(path)
    others = named.pop("", [])
    if "train" not in named:
        named["train"] = others
    elif others:
        logger.info("Left out, as they name no part: %s", ", ".join(Path(p).name for p in others))
    if not named["train"]:
        raise InputError(f"{folder} has no training file; name its files train, dev and test")
    return named
