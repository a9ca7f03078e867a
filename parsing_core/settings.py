"""Choosing a run's settings. Each one changes the model, or is refused."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Self

from parsing_core import InputError

# These leave the meaning of every weight alone, so fine-tuning may change them.
_OF_THE_PRESET = "dropout feature_dropout rare_dropout min_count max_new_features schedule".split()
_TUNABLE = (*_OF_THE_PRESET, "tag_weight", "np_vp")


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
    optimizer: str = "adam"  # or "muon"

    def __post_init__(self) -> None:
        for name in ("epochs", "word_budget", "batch_words", "patience"):
            value = getattr(self, name)
            if value is not None and value < 1:
                raise InputError(f"{name} is {value}; give 1 or more")
        if self.optimizer not in ("adam", "muon"):
            raise InputError(f"optimizer is {self.optimizer!r}; choose from: adam, muon")
        if self.rare_boost and self.optimizer != "adam":
            raise InputError('rare_boost changes nothing without optimizer="adam", so leave it out')

    def for_corpus(self, words: int) -> tuple[int, int]:
        """Epochs and batch size. A small corpus gets small batches, to have enough updates."""
        epochs = self.epochs or min(60, max(10, round(self.word_budget / words)))
        return epochs, min(self.batch_words, max(32, words // 60))


@dataclass(frozen=True)
class BaseSettings:
    """What each package's `Settings` must tell about itself."""

    choices: ClassVar[Mapping[str, Collection[object]]]  # for the fields that name something

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Self:
        values: Any = {name: tuple(v) if isinstance(v, list) else v for name, v in saved.items()}
        return cls(**values | {"schedule": Schedule(**saved["schedule"])})

    def unused(self) -> dict[str, str]:
        """The fields that this kind of network never reads, each with what would read it."""
        raise NotImplementedError

    def check(self) -> None:
        for field in fields(self):
            name, value = field.name, getattr(self, field.name)
            if problem := self._problem(name, value, field.default):
                raise InputError(f"{name} is {value!r}; {problem}")

    def _problem(self, name: str, value: object, default: object) -> str | None:
        if name in self.choices:
            items = value if isinstance(default, tuple) else [value]
            if not isinstance(items, tuple | list) or not set(items) <= set(self.choices[name]):
                how = "give a tuple of any of" if isinstance(default, tuple) else "choose from"
                return f"{how}: {', '.join(map(str, self.choices[name]))}"
        elif name.endswith("dropout"):
            if not (isinstance(value, int | float) and 0 <= value <= 1):
                return "give a share from 0 to 1"
        elif type(value) is int and not isinstance(default, float | bool) and value < 1:
            return "give 1 or more"
        if value != default and name in self.unused():
            return f"that changes nothing without {self.unused()[name]}, so leave it out"
        return None


def choose_settings[AnySettings: Any](
    presets: Mapping[str, AnySettings],
    preset: str | AnySettings | None,
    base: AnySettings | None,
    epochs: int | None,
) -> AnySettings:
    """A preset's settings or the caller's own. Fine-tuning keeps the shape of the `base`."""
    if isinstance(preset, str) and preset not in presets:
        raise InputError(f"there is no preset {preset!r}; choose from: {', '.join(presets)}")
    if isinstance(preset, str | None):
        settings = presets[preset or (base.preset if base else "best")]
        if base and settings.preset != base.preset:
            raise InputError("a fine-tuned model keeps its own preset; leave the preset out")
        if base:  # what it was trained with suited its own corpus
            settings = replace(base, **{name: getattr(settings, name) for name in _OF_THE_PRESET})
    else:
        settings = preset
        settings.check()
        if base:
            _check_same_network(base, settings)
    if epochs is None:
        return settings
    return replace(settings, schedule=replace(settings.schedule, epochs=epochs))


def _check_same_network[AnySettings: Any](base: AnySettings, settings: AnySettings) -> None:
    for field in fields(settings):
        old, new = getattr(base, field.name), getattr(settings, field.name)
        if old != new and field.name not in (*_TUNABLE, *base.unused()):
            raise InputError(
                f"{field.name} is {new!r}, but the model to fine-tune has {old!r}; "
                "leave the preset out, or vary that model's own `settings`"
            )
