"""Make shipped weights compress well."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import keras


def round_weights(model: keras.Model) -> None:
    """Keep 8 significant bits, which parse as well as 24 and take a third less room in the wheel.

    The values also fit half precision, in which embedding tables are stored.
    """
    from ml_dtypes import bfloat16

    weights = model.get_weights()
    model.set_weights([w.astype(bfloat16).astype("f4").astype("f2").astype("f4") for w in weights])
