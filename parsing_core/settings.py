"""Choosing a run's settings. Each one changes the model, or is refused."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, TypeVar

import numpy as np

from parsing_core.errors import InputError
from parsing_core.schedule import (
    CORRECTIONS,
    FINE_TUNING,
    FINE_TUNING_RATES,
    MIN_SENTENCES_TO_HOLD_OUT,
)

# These leave the meaning of every weight alone, so fine-tuning may change them.
REGULARISATION = ("dropout", "feature_dropout", "rare_dropout", "min_count", "max_new_features")
_TUNABLE = (*REGULARISATION, "tag_weight", "np_vp", "schedule")


@dataclass(frozen=True)
class BaseSettings:
    """What each package's `Settings` must tell about itself."""

    choices: ClassVar[Mapping[str, Collection[object]]]  # for the fields that name something

    @property
    def preset(self) -> str:
        """The preset whose network these settings are for."""
        raise NotImplementedError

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


S = TypeVar("S", bound=Any)  # either package's Settings


def choose_settings(
    presets: Mapping[str, S], preset: str | S | None, base: S | None, epochs: int | None
) -> S:
    """The settings of a run: a preset's, the caller's own, or those of the model to fine-tune."""
    if isinstance(preset, str) and preset not in presets:
        raise InputError(f"there is no preset {preset!r}; choose from: {', '.join(presets)}")
    if isinstance(preset, str | None):
        named = presets[preset or (base.preset if base else "best")]
        settings = _for_fine_tuning(base, named) if base else named
    else:
        settings = preset
        settings.check()
        if base:
            _check_same_network(base, settings)
    if epochs is None:
        return settings
    return replace(settings, schedule=replace(settings.schedule, epochs=epochs))


def fine_tuning_on(sentences: int, settings: S, preset: object) -> S:
    """The fewer the sentences, the gentler, unless the caller gave settings of their own."""
    if isinstance(preset, BaseSettings):
        return settings
    if sentences >= MIN_SENTENCES_TO_HOLD_OUT:
        rate = float(np.interp(sentences, [*FINE_TUNING_RATES], [*FINE_TUNING_RATES.values()]))
        return replace(settings, schedule=replace(settings.schedule, learning_rate=rate))
    # Dropout would spread a few corrections over the whole model, and spoil it for other text.
    by_heart = {"dropout": 0.0, "feature_dropout": 0.0, "rare_dropout": 0.0, "min_count": 1}
    changes: Any = {name: by_heart[name] for name in by_heart if name not in settings.unused()}
    # An epoch of one or two sentences is a single step, so the fewest need the most epochs.
    epochs = settings.schedule.epochs or max(60, 1200 // sentences)
    return replace(settings, **changes, schedule=replace(CORRECTIONS, epochs=epochs))


def _for_fine_tuning(base: S, preset: S) -> S:
    """What the base was trained with suited its own corpus, so only its shape is kept."""
    if preset.preset != base.preset:
        raise InputError("a fine-tuned model keeps its own preset; leave the preset out")
    regularisation = {name: getattr(preset, name) for name in REGULARISATION}
    return replace(base, **regularisation, schedule=FINE_TUNING)


def _check_same_network(base: S, settings: S) -> None:
    for field in fields(settings):
        old, new = getattr(base, field.name), getattr(settings, field.name)
        if old != new and field.name not in (*_TUNABLE, *base.unused()):
            raise InputError(
                f"{field.name} is {new!r}, but the model to fine-tune has {old!r}; "
                "leave the preset out, or vary that model's own `settings`"
            )
