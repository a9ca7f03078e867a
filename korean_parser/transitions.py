"""The stack of the stack-pointer network, and its two actions (Eq. 5).

Position 0 is an artificial root and the words are 1 to n. Pointing at a word pushes it as a child
of the word on top; pointing at the top itself pops it. A sentence takes 2n steps.
"""

from collections.abc import Sequence

import numpy as np

NOBODY = -1


class Stacks:
    """One stack for each sentence of a batch. A stack is the path from its top up to the root."""

    def __init__(self, lengths: Sequence[int] | np.ndarray, padded_length: int = 0) -> None:
        self.rows = np.arange(len(lengths))
        positions = np.arange((padded_length or max(lengths)) + 1)
        self.unattached = (positions > 0) & (positions <= np.array(lengths)[:, None])
        self.heads: np.ndarray = np.full(self.unattached.shape, NOBODY, np.int32)
        self.latest_child = np.full(self.unattached.shape, NOBODY, np.int32)
        self.top = np.zeros(len(lengths), np.int32)

    def context(self) -> np.ndarray:
        """The three words of Eq. 4: the top, and the next child's grandparent and sibling."""
        rows, top = self.rows, self.top
        return np.stack([top, self.heads[rows, top], self.latest_child[rows, top]], axis=-1)

    def allowed(self) -> np.ndarray:
        """Where the pointer may go. The root word stays until the end, so it is the only one."""
        allowed = self.unattached.copy()
        above_root_word = self.heads[self.rows, self.top] > 0
        allowed[self.rows, self.top] = above_root_word | ~self.unattached.any(axis=1)
        return allowed

    def apply(self, pointed: np.ndarray) -> np.ndarray:
        """Push or pop, and return which rows pushed. A finished row stays at position 0."""
        pushed = pointed != self.top
        rows, parents, children = self.rows[pushed], self.top[pushed], pointed[pushed]
        self.heads[rows, children] = parents
        self.latest_child[rows, parents] = children
        self.unattached[rows, children] = False
        below = np.maximum(self.heads[self.rows, self.top], 0)
        self.top = np.where(pushed, pointed, below).astype(np.int32)
        return pushed

    def keep(self, rows: np.ndarray) -> None:
        """Go on with copies of these rows, as a beam search does."""
        self.rows, self.top = np.arange(len(rows)), self.top[rows]
        self.unattached, self.heads = self.unattached[rows], self.heads[rows]
        self.latest_child = self.latest_child[rows]


def oracle(heads: Sequence[int]) -> list[int]:
    """The positions to point at to build a tree: children inside-out, the left ones first."""
    children: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for child, head in enumerate(heads, 1):
        children[head].insert(0 if child < head else len(children[head]), child)
    pointed: list[int] = []
    stack = [0]
    while len(pointed) < 2 * len(heads):
        if waiting := children[stack[-1]]:
            stack.append(waiting.pop(0))
            pointed.append(stack[-1])
        else:
            pointed.append(stack.pop())
    return pointed
