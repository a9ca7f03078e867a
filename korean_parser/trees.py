"""Dependency trees as arrays: checking them, and finding the best one under arc scores.

Here `heads[i]` is the position of word i's head, counted from 0, and the root points at itself.
"""

import numpy as np


def are_trees(heads: np.ndarray) -> np.ndarray:
    """For heads (sentences, words): whether each row has one root and no cycle."""
    rows = np.arange(len(heads))[:, None]
    ancestors = heads
    for _ in range(heads.shape[1].bit_length()):  # each round doubles the distance climbed
        ancestors = ancestors[rows, ancestors]
    top = ancestors[:, :1]
    return ((ancestors == top) & (heads[rows, top] == top)).all(axis=1)


def best_trees(scores: np.ndarray, head_final: bool = False) -> np.ndarray:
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


def _maximum_spanning_tree(scores: np.ndarray) -> list[int]:
    """The algorithm of Chu, Liu and Edmonds. The root is chosen last, so there is only one.

    Each group of words takes its best arc to a head outside it, and groups that form a cycle
    merge. Scores become what an arc would gain over the one that it would replace.
    """
    length = len(scores)
    gains = np.column_stack([scores, scores.diagonal()]).astype(float)  # the last is for the root
    np.fill_diagonal(gains, -np.inf)
    heads = gains[:, :length].argmax(axis=1).tolist()
    gains -= gains[:, :length].max(axis=1, keepdims=True)

    choices = []  # a merged group, and the word and the head of its arc
    path, head = [[0]], heads[0]  # each group's arc leads to the next, and the last's to `head`
    while len(path[-1]) < length:
        start = next((i for i, group in enumerate(path) if head in group), None)
        if start is None:
            path.append([head])
            head = heads[head]
            continue
        merged = [word for group in path[start:] for word in group]
        path[start:] = [merged]
        if len(merged) < length:
            words = np.array(merged)
            rows = gains[words]
            rows[:, words] = -np.inf
            row, head = divmod(int(rows[:, :length].argmax()), length)
            gains[words] = rows - rows[row, head]
            choices.append((merged, merged[row], head))

    # From the largest group down, each keeps its arc unless a larger one's already leaves it.
    root = int(gains[:, length].argmax())
    heads[root], settled = root, {root}
    for group, word, head in reversed(choices):
        if settled.isdisjoint(group):
            heads[word] = head
            settled.add(word)
    return heads
