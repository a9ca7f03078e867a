"""Further parts of Eq. 7, which a user's functions work out from a word's text."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from parsing_core import InputError

# Each name's function gives a string, a list of strings, or a vector.
WordFeatures = Mapping[str, Callable[[str], Any]]
STRING, STRINGS = "a string", "a list of strings"
Kind = str | int  # one of those two, or the length of the vector


def own_values(
    name: str, function: Callable[[str], Any], forms: Sequence[str], kinds: dict[str, Kind]
) -> list[Any]:
    """The function's result for each form. The first one ever is noted in `kinds`."""
    values = [function(form) for form in forms]
    for form, value in zip(forms, values, strict=True):
        kind = _kind(value)
        if kind is None or kind != kinds.setdefault(name, kind):
            raise InputError(
                f"the word feature {name!r} gave {value!r:.60} for {form!r}; for all words "
                f"alike, give {STRING}, {STRINGS}, or a vector of finite numbers of one length"
            )
    return values


def _kind(value: Any) -> Kind | None:
    if isinstance(value, str):
        return STRING
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return STRINGS
    vector = np.asarray(value)
    is_vector = vector.ndim == 1 and vector.dtype.kind in "biuf" and np.isfinite(vector).all()
    return len(vector) if is_vector else None
