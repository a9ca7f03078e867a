"""The two presets. Vary one with `dataclasses.replace(PAPER, parts=("first", "last"))`."""

from dataclasses import dataclass
from typing import ClassVar

from parsing_core import InputError
from parsing_core.settings import BaseSettings, Schedule

# The optional parts of Eq. 7. Their matrices in the paper are W1, W2, Wl-1 and Wl.
SYLLABLE_PARTS = ("first", "first_two", "last_two", "last")
ATTENTION_HEADS = 4


@dataclass(frozen=True)
class Settings(BaseSettings):
    features: str = "affixes"
    decoder: str = "head-selection"
    parts: tuple[str, ...] = SYLLABLE_PARTS
    pos_tags: str | None = None  # where POS inputs come from, if there are any
    min_count: int = 2  # rarer strings share the unknown id, and so train it
    max_new_features: int | None = 48_000  # the most that one training run adds to a table
    embedding_width: int = 48
    feature_dropout: float = 0.2
    rare_dropout: float = 0.7  # the share of training words that lose their rarest features
    encoder_units: int = 128  # in each direction
    encoder_depth: int = 2
    residual: bool = True
    arc_units: int = 128
    label_units: int = 64
    dropout: float = 0.33
    tag_weight: float = 0.5  # of the auxiliary POS losses
    schedule: Schedule = Schedule(
        word_budget=2_800_000, learning_rate=4e-3, weight_decay=0.1, patience=25
    )
    cnn: bool = True  # whether Eq. 7 has its CNN over the syllables
    decoder_units: int | None = None  # of Eq. 4's LSTM; by default, 2 * encoder_units

    choices: ClassVar = {
        "features": ("affixes", "syllables"),
        "decoder": ("head-selection", "stack-pointer"),
        "parts": SYLLABLE_PARTS,
        "pos_tags": (None, "given", "kiwi", "kkma"),
    }

    @property
    def preset(self) -> str:
        return "paper" if self.decoder == "stack-pointer" else "best"

    def unused(self) -> dict[str, str]:
        unused: dict[str, str] = {}
        if self.features != "syllables":
            unused |= dict.fromkeys(("parts", "pos_tags", "cnn"), 'features="syllables"')
        if self.decoder == "head-selection":
            unused["decoder_units"] = 'decoder="stack-pointer"'
        else:
            unused["tag_weight"] = 'decoder="head-selection"'
        return unused

    def check(self) -> None:
        super().check()
        if self.decoder == "stack-pointer" and self.arc_units % ATTENTION_HEADS:
            raise InputError(f"arc_units is {self.arc_units}; give a multiple of {ATTENTION_HEADS}")


BEST = Settings()
PAPER = Settings(
    features="syllables",
    decoder="stack-pointer",
    max_new_features=None,
    embedding_width=64,
    feature_dropout=0.15,
    encoder_units=96,
    residual=False,
    decoder_units=128,
    dropout=0.25,
    schedule=Schedule(
        word_budget=1_150_000,
        batch_words=750,
        learning_rate=0.016,
        weight_decay=0.2,
        optimizer="muon",
    ),
)
PRESETS = {"best": BEST, "paper": PAPER}
