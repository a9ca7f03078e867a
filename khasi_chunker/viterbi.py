"""The best tag sequence under a CRF's scores."""

import numpy as np
from numpy.typing import NDArray


def viterbi(emissions: NDArray, transitions: NDArray, lengths: NDArray) -> NDArray:
    """emissions (sentences, words, tags), transitions (previous, next) -> tags (sentences, words).

    Beyond a sentence's length, the tag is -1.
    """
    paths = np.full(emissions.shape[:2], -1)
    for length in set(lengths.tolist()) - {0}:
        rows = lengths == length
        paths[rows, :length] = _without_padding(emissions[rows, :length], transitions)
    return paths


def _without_padding(emissions: NDArray, transitions: NDArray) -> NDArray:
    best = emissions.transpose(1, 2, 0).copy()  # sentences last, so that NumPy's loops are long
    moves = transitions[:, :, None]
    for word in range(1, len(best)):
        best[word] += (best[word - 1, :, None] + moves).max(axis=0)
    path = np.empty((len(best), len(emissions)), np.intp)
    path[-1] = best[-1].argmax(axis=0)
    for word in range(len(best) - 2, -1, -1):
        path[word] = (best[word] + transitions[:, path[word + 1]]).argmax(axis=0)
    return path.T
