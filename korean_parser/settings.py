"""The two presets. Vary one with `dataclasses.replace(PAPER, parts=("first", "last"))`."""

from dataclasses import dataclass
from typing import Literal

from parsing_core.schedule import Schedule

# The optional parts of Eq. 7. Their matrices in the paper are W1, W2, Wl-1 and Wl.
SYLLABLE_PARTS = ("first", "first_two", "last_two", "last")


@dataclass(frozen=True)
class Settings:
    features: Literal["affixes", "syllables"] = "affixes"
    decoder: Literal["head-selection", "stack-pointer"] = "head-selection"
    # For `syllables` only: the parts of Eq. 7 to use, and where POS inputs come from, if any.
    parts: tuple[str, ...] = SYLLABLE_PARTS
    pos_tags: Literal["given", "kiwi", "kkma"] | None = None
    min_count: int = 2  # rarer strings share the unknown id, and so train it
    max_new_features: int = 48_000  # the most that one training run adds to a table
    embedding_width: int = 48
    feature_dropout: float = 0.2
    rare_dropout: float = 0.7  # the share of training words that lose their rarest features
    encoder_units: int = 128  # in each direction
    encoder_depth: int = 2
    residual: bool = True
    arc_units: int = 128
    label_units: int = 64
    dropout: float = 0.33
    tag_weight: float = 0.5  # of the auxiliary POS losses of `head-selection`
    schedule: Schedule = Schedule(
        word_budget=2_800_000, learning_rate=4e-3, weight_decay=0.1, patience=25
    )

    @property
    def kind(self) -> tuple[str, str]:
        """What a model must share with the one that it is fine-tuned from."""
        return self.features, self.decoder


BEST = Settings()
PAPER = Settings(
    features="syllables",
    decoder="stack-pointer",
    embedding_width=64,
    residual=False,
    arc_units=256,
    label_units=128,
    schedule=Schedule(word_budget=1_800_000, learning_rate=3e-3, weight_decay=0.05),
)
PRESETS = {"best": BEST, "paper": PAPER}
