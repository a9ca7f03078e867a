"""The two presets. Vary one with `dataclasses.replace(PAPER, units=64, bidirectional=False)`."""

from dataclasses import dataclass
from typing import ClassVar

from parsing_core import InputError
from parsing_core.settings import BaseSettings, Schedule

FEATURES = ("words", "pos", "words+pos")
_OF_WORDS = ("feature_dropout", "rare_dropout", "word_units")


@dataclass(frozen=True)
class Settings(BaseSettings):
    tagger: str = "joint"
    features: str = "words"
    np_vp: bool = False  # reduce the corpus to NP and VP chunks, as in the paper
    use_capitals: bool = True  # if not, a text gets the same tags however it is capitalised
    min_count: int = 2  # rarer strings share the unknown id, and so train it
    max_new_features: int | None = 30_000  # the most that one training run adds to the table
    embedding_width: int = 32
    feature_dropout: float = 0.2
    rare_dropout: float = 0.7  # the share of training words that lose their rarest features
    word_units: int = 96
    units: int = 96  # of the recurrent layer, in each direction
    depth: int = 1
    bidirectional: bool = True
    dropout: float = 0.3
    tag_weight: float = 1.0  # of the POS loss of `joint`
    schedule: Schedule = Schedule(
        word_budget=3_200_000, batch_words=1000, learning_rate=6e-3, weight_decay=0.2, patience=25
    )
    transform: bool = True  # whether labels are `POS.CHUNK`, as in the paper, or chunk tags alone
    folding: tuple[str, ...] = ()  # pairs of small letters, as "ñn", which reads ñ as n

    choices: ClassVar = {"tagger": ("joint", "transformed"), "features": FEATURES}

    @property
    def preset(self) -> str:
        return "paper" if self.tagger == "transformed" else "best"

    def unused(self) -> dict[str, str]:
        if self.tagger == "transformed":
            return dict.fromkeys(("depth", "tag_weight", *_OF_WORDS), "preset best")
        unused = dict.fromkeys(("bidirectional", "transform"), "preset paper")
        if "pos" in self.features:
            unused["tag_weight"] = 'features="words"'
        if "words" not in self.features:
            of_table = ("embedding_width", "min_count", "max_new_features")
            unused |= dict.fromkeys((*of_table, *_OF_WORDS), "words among the features")
        return unused

    def check(self) -> None:
        super().check()
        if any(len(pair) != 2 for pair in self.folding):
            raise InputError(f"folding is {self.folding!r}; give pairs of letters, as ('ñn', 'ïi')")
        if self.tagger == "transformed" and self.features != "pos":
            raise InputError("preset paper reads POS tags alone; to read words, use preset best")


BEST = Settings()
PAPER = Settings(
    tagger="transformed",
    features="pos",
    min_count=1,
    embedding_width=64,
    units=256,
    dropout=0.4,
    schedule=Schedule(
        word_budget=750_000,
        batch_words=1000,
        learning_rate=0.025,
        weight_decay=0.2,
        patience=10,
        optimizer="muon",
    ),
)
PRESETS = {"best": BEST, "paper": PAPER}
