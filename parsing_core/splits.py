"""The training, dev and test parts of a corpus, from the catalogue, a folder or a single file."""

import hashlib
import logging
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from parsing_core import InputError, PathLike, corpora

MIN_SENTENCES_TO_SPLIT = 20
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
            count = min(most, len(sentences))
            return [sentences[index * len(sentences) // count] for index in range(count)]

        dev, test = spread(self.dev, held_out), spread(self.test, held_out)
        return replace(self, train=spread(self.train, train), dev=dev, test=test)

    @cached_property
    def checksum(self) -> str:
        parts = [list(self.train), list(self.dev), list(self.test)]
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    def __str__(self) -> str:
        seen = {sentence.text for sentence in self.train}
        repeated = sum(sentence.text in seen for sentence in self.test)
        sizes = f"{len(self.train):,} training, {len(self.dev):,} dev and {len(self.test):,} test"
        overlap = f"; {repeated:,} of the test sentences also occur in training" if repeated else ""
        return f"{self.name}: {sizes} sentences{overlap}"


def read_parts(
    corpus: PathLike | list[PathLike] | Splits, task: str, read: Callable[[PathLike], list]
) -> Splits:
    """A part that the corpus lacks is a seeded tenth of its training sentences."""
    if isinstance(corpus, Splits):
        return corpus
    title, sources = _sources(corpus, task)
    if "train" not in sources:
        raise InputError(f"{corpus} has no training file; name its files train, dev and test")
    parts = {part: [s for file in files for s in read(file)] for part, files in sources.items()}
    for part in ("test", "dev"):
        if not parts.get(part):
            if len(parts["train"]) < MIN_SENTENCES_TO_SPLIT:
                raise InputError(f"{corpus} is too small to split; add a {part} file, or sentences")
            logger.info("%s has no %s part, so a tenth of its training part is used.", corpus, part)
            parts["train"], parts[part] = corpora.seeded_tenth(parts["train"], seed=0)
    return Splits(**parts, name=title)


def _sources(corpus: PathLike | list[PathLike], task: str) -> tuple[str, dict[str, list]]:
    """The corpus's title, and what to read for each part that it has."""
    if not isinstance(corpus, str | os.PathLike):
        return Splits.name, {"train": list(corpus)}
    title = Path(os.path.abspath(corpus)).name
    if corpora.is_own_folder(corpus, task):
        named = corpora.files_by_part(Path(corpus))
        return f"{title}/", {part or "train": files for part, files in named.items()}
    if entry := corpora.catalogue_entry(corpus, "train", task):
        name, train = entry
        about = corpora.catalogue()[name]
        listed = about.get("parts", about["files"])
        sources = {part: [f"{name}:{part}"] for part in corpora.PART_NAMES if part in listed}
        return title, sources | {"train": [f"{name}:{train}"]}
    return title, {"train": [corpus]}
