"""How long to train, and on which sentences."""

import logging
import random
from dataclasses import dataclass
from typing import TypeVar

from parsing_core.errors import InputError

T = TypeVar("T")
MIN_SENTENCES_TO_HOLD_OUT = 100
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Schedule:
    """The training half of a preset."""

    epochs: int | None = None  # by default, enough to read `word_budget` words, within 10 to 60
    word_budget: int = 3_000_000
    batch_words: int = 500  # at most
    learning_rate: float = 3e-3
    weight_decay: float = 0.0
    patience: int = 15  # epochs without a better dev score before training stops
    enough: float | None = None  # a score at which training stops at once
    rare_boost: float = 0.0  # how many times faster the rarest words' embeddings learn

    def __post_init__(self) -> None:
        for name in ("epochs", "word_budget", "batch_words", "patience"):
            value = getattr(self, name)
            if value is not None and value < 1:
                raise InputError(f"{name} is {value}; give 1 or more")

    def for_corpus(self, words: int) -> tuple[int, int]:
        """Epochs and batch size. A small corpus gets small batches, to have enough updates."""
        epochs = self.epochs or min(60, max(10, round(self.word_budget / words)))
        return epochs, min(self.batch_words, max(32, words // 60))


FINE_TUNING = Schedule(word_budget=1_000_000, learning_rate=1e-3)
# By the number of sentences. At the full rate, 300 of GSD's cost `ud` 1.1 LAS, and at this 0.25.
FINE_TUNING_RATES = {300: 1.5e-4, 1000: FINE_TUNING.learning_rate}
# A few corrected sentences are learnt by heart, mostly in the rows of their own rare words.
CORRECTIONS = Schedule(learning_rate=1e-4, patience=200, enough=100, rare_boost=200)


def hold_out(sentences: list[T], seed: int) -> tuple[list[T], list[T] | None]:
    """Split off a seeded tenth as dev data, unless there are too few sentences to spare any."""
    if len(sentences) < MIN_SENTENCES_TO_HOLD_OUT:
        logger.info("Too few sentences to hold any out: the dev score is on the training data.")
        return sentences, None
    return seeded_tenth(sentences, seed)


def seeded_tenth(sentences: list[T], seed: int) -> tuple[list[T], list[T]]:
    """Nine tenths of the sentences and the other tenth, each in its order."""
    dev = set(random.Random(seed).sample(range(len(sentences)), len(sentences) // 10))
    return [s for i, s in enumerate(sentences) if i not in dev], [sentences[i] for i in sorted(dev)]
