"""BIO chunk tags: B-X opens a chunk of type X, I-X continues it, and O is outside any."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def chunk_spans(tags: Sequence[str]) -> list[tuple[str, int, int]]:
    """Each chunk's type, first word and end. As in conlleval, a stray I-X opens a chunk too."""
    spans: list[tuple[str, int, int]] = []
    for index, tag in enumerate(tags):
        prefix, _, kind = tag.partition("-")
        if prefix == "I" and spans and spans[-1][0] == kind and spans[-1][2] == index:
            spans[-1] = (kind, spans[-1][1], index + 1)
        elif kind:
            spans.append((kind, index, index + 1))
    return spans


def may_follow(previous: str, tag: str) -> bool:
    return not tag.startswith("I-") or previous[2:] == tag[2:]


def repaired(tags: Sequence[str]) -> list[str]:
    """The same chunks, each opened by B-."""
    pairs = zip(["O", *tags], tags, strict=False)
    return [tag if may_follow(previous, tag) else "B" + tag[1:] for previous, tag in pairs]


def only_np_and_vp(tags: Sequence[str]) -> list[str]:
    """The paper's scheme. LTRC's verb groups (VGF, VGNF, ...) are VPs; other chunks become O."""
    kept = [tag[:2] + "VP" if tag[2:4] == "VG" else tag for tag in repaired(tags)]
    return [tag if tag[2:] in ("NP", "VP") else "O" for tag in kept]


def penalties(tags: Sequence[str]) -> tuple[NDArray, NDArray]:
    """Scores that rule out invalid BIO: for the first tag, and for each pair (previous, next)."""
    allowed = [[may_follow(previous, tag) for tag in tags] for previous in ["O", *tags]]
    scores = np.where(allowed, 0, -np.inf).astype(np.float32)
    return scores[0], scores[1:]
