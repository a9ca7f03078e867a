"""How long to train, and on which sentences."""

import logging
import random
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from parsing_core.errors import InputError
from parsing_core.files.text import PathLike
from parsing_core.runtime.network import Network, SavedNetwork
from parsing_core.runtime.saving import check_destination

T = TypeVar("T")
S = TypeVar("S")  # either package's Settings
MIN_SENTENCES_TO_HOLD_OUT = 100
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Schedule:
    """The training half of a preset."""

    epochs: int | None = None  # by default, enough to read `word_budget` words, within 10 to 60
    word_budget: int = 3_000_000
    batch_words: int = 500
    learning_rate: float = 3e-3
    weight_decay: float = 0.0
    patience: int = 15  # epochs without a better dev score before training stops

    def __post_init__(self) -> None:
        if self.epochs is not None and self.epochs < 1:
            raise InputError(f"epochs is {self.epochs}; give 1 or more")

    def for_corpus(self, words: int) -> tuple[int, int]:
        """Epochs and batch size. A small corpus gets small batches, to have enough updates."""
        epochs = self.epochs or min(60, max(10, round(self.word_budget / words)))
        return epochs, min(self.batch_words, max(32, words // 60))


FINE_TUNING = Schedule(word_budget=1_000_000, learning_rate=1e-3)


def hold_out(sentences: list[T], seed: int) -> tuple[list[T], list[T]]:
    """Split off a seeded tenth as dev data, unless there are too few sentences to spare any."""
    if len(sentences) < MIN_SENTENCES_TO_HOLD_OUT:
        logger.info("Too few sentences to hold any out: the dev score is on the training data.")
        return sentences, sentences
    return seeded_tenth(sentences, seed)


def seeded_tenth(sentences: list[T], seed: int) -> tuple[list[T], list[T]]:
    """Nine tenths of the sentences and the other tenth, each in its order."""
    dev = set(random.Random(seed).sample(range(len(sentences)), len(sentences) // 10))
    return [s for i, s in enumerate(sentences) if i not in dev], [sentences[i] for i in sorted(dev)]


def choose_settings(
    presets: Mapping[str, S], preset: str | S | None, base: S | None, epochs: int | None
) -> S:
    """The settings of a run: a preset's, the caller's own, or those of the model to fine-tune."""
    if isinstance(preset, str) and preset not in presets:
        raise InputError(f"there is no preset {preset!r}; choose from: {', '.join(presets)}")
    settings: Any = presets[preset] if isinstance(preset, str) else preset or presets["best"]
    if base and preset and settings.kind != base.kind:  # type: ignore[attr-defined]
        raise InputError("a fine-tuned model keeps its own preset; leave the preset out")
    if base and isinstance(preset, str | None):
        # What the base was trained with suited its corpus, so only its shape is kept.
        tuning = ("dropout", "feature_dropout", "rare_dropout", "min_count", "max_new_features")
        kept = {name: getattr(settings, name) for name in tuning}
        settings = replace(base, **kept, schedule=FINE_TUNING)  # type: ignore[type-var]
    if epochs is None:
        return settings
    return replace(settings, schedule=replace(settings.schedule, epochs=epochs))


@contextmanager
def training_run(out: PathLike | None, base: Network | None) -> Iterator[Path | None]:
    """Check `out` before any work, and give the checkpoint that lies beside it until the end."""
    if out is None:
        yield None
        return
    check_destination(out)
    if isinstance(base, SavedNetwork) and base.folder.resolve() == Path(out).resolve():
        raise InputError(f"{out} is the model to start from, and would be lost; name a new folder")
    checkpoint = Path(f"{Path(out).resolve()}.checkpoint.npz")
    yield checkpoint
    checkpoint.unlink(missing_ok=True)
