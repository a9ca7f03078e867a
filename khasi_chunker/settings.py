"""The two presets. Vary one with `dataclasses.replace(PAPER, units=64, bidirectional=False)`."""

from dataclasses import dataclass
from typing import Literal

from parsing_core.schedule import Schedule

FEATURES = ("words", "pos", "words+pos")


@dataclass(frozen=True)
class Settings:
    tagger: Literal["joint", "transformed"] = "joint"
    features: str = "words"
    np_vp: bool = False  # reduce the corpus to NP and VP chunks, as in the paper
    use_capitals: bool = True  # if not, a text gets the same tags however it is capitalised
    min_count: int = 2  # rarer strings share the unknown id, and so train it
    max_new_features: int = 30_000  # the most that one training run adds to the table
    embedding_width: int = 32
    feature_dropout: float = 0.2
    rare_dropout: float = 0.7  # the share of training words that lose their rarest features
    word_units: int = 96
    units: int = 96  # of the recurrent layer, in each direction
    depth: int = 1
    bidirectional: bool = True  # for `transformed` only
    dropout: float = 0.3
    tag_weight: float = 1.0  # of the POS loss of `joint`
    schedule: Schedule = Schedule(
        word_budget=3_200_000, batch_words=1000, learning_rate=6e-3, weight_decay=0.2, patience=25
    )

    @property
    def kind(self) -> str:
        """What a model must share with the one that it is fine-tuned from."""
        return self.tagger


BEST = Settings()
PAPER = Settings(
    tagger="transformed",
    features="pos",
    min_count=1,
    embedding_width=64,
    units=256,
    dropout=0.4,
    schedule=Schedule(
        word_budget=1_500_000, batch_words=1000, learning_rate=4e-3, weight_decay=1.0, patience=10
    ),
)
PRESETS = {"best": BEST, "paper": PAPER}
