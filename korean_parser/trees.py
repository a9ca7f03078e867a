"""Dependency trees as arrays: checking them, and finding the best one under arc scores.

Here `heads[i]` is the position of word i's head, counted from 0, and the root points at itself.
"""

import numpy as np
from numpy.typing import NDArray
from ufal.chu_liu_edmonds import chu_liu_edmonds


def are_trees(heads: NDArray) -> NDArray:
    """For heads (sentences, words): whether each row has one root and no cycle."""
    rows = np.arange(len(heads))[:, None]
    ancestors = heads
    for _ in range(heads.shape[1].bit_length()):  # each round doubles the distance climbed
        ancestors = ancestors[rows, ancestors]
    top = ancestors[:, :1]
    return ((ancestors == top) & (heads[rows, top] == top)).all(axis=1)


def best_trees(scores: NDArray, head_final: bool = False) -> NDArray:
    """The best single-rooted tree for each of scores (sentences, word, candidate head).

    With `head_final`, every head lies to the right of its word, so the last word is the root.
    """
    length = scores.shape[1]
    if head_final:
        heads = np.where(np.tri(length, dtype=bool), -np.inf, scores).argmax(axis=2)
        heads[:, -1] = length - 1
        return heads
    heads = scores.argmax(axis=2)
    for row in np.flatnonzero(~are_trees(heads)):
        heads[row] = _maximum_spanning_tree(scores[row])
    return heads


def _maximum_spanning_tree(scores: NDArray) -> NDArray:
    length = len(scores)
    graph = np.full((length + 1, length + 1), np.nan)
    graph[1:, 1:] = scores
    np.fill_diagonal(graph, np.nan)
    # Root arcs cost more than any tree can gain, so the best tree uses only one.
    graph[1:, 0] = scores.diagonal().astype(float) - (length * float(np.ptp(scores)) + 1)
    heads = np.array(chu_liu_edmonds(graph)[0][1:]) - 1
    return np.where(heads < 0, np.arange(length), heads)
