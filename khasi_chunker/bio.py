"""BIO chunk tags, and the best sequence of them under a CRF's scores.

B-X opens a chunk of type X, I-X continues it, and O is outside any.
"""

from collections.abc import Sequence

import numpy as np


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


def penalties(tags: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Scores that rule out invalid BIO: for the first tag, and for each pair (previous, next)."""
    allowed = [[may_follow(previous, tag) for tag in tags] for previous in ["O", *tags]]
    scores = np.where(allowed, 0, -np.inf).astype(np.float32)
    return scores[0], scores[1:]


def viterbi(emissions: np.ndarray, transitions: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """emissions (sentences, words, tags), transitions (previous, next) -> tags (sentences, words).

    Beyond a sentence's length, the tag is -1.
    """
    paths = np.full(emissions.shape[:2], -1)
    for length in set(lengths.tolist()) - {0}:
        rows = lengths == length
        paths[rows, :length] = _without_padding(emissions[rows, :length], transitions)
    return paths


def _without_padding(emissions: np.ndarray, transitions: np.ndarray) -> np.ndarray:
    best = emissions.transpose(1, 2, 0).copy()  # sentences last, so that NumPy's loops are long
    moves = transitions[:, :, None]
    for word in range(1, len(best)):
        best[word] += (best[word - 1, :, None] + moves).max(axis=0)
    path = np.empty((len(best), len(emissions)), np.intp)
    path[-1] = best[-1].argmax(axis=0)
    for word in range(len(best) - 2, -1, -1):
        path[word] = (best[word] + transitions[:, path[word + 1]]).argmax(axis=0)
    return path.T
