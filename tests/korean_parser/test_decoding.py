from itertools import product

import numpy as np
import pytest

from korean_parser.transitions import Stacks, oracle
from korean_parser.trees import are_trees, best_trees


def reaches_one_root(heads):
    def top(word):
        for _ in heads:
            word = heads[word]
        return word

    tops = {top(word) for word in range(len(heads))}
    return len(tops) == 1 and heads[min(tops)] == min(tops)


def all_trees(n):
    return [heads for heads in product(range(n), repeat=n) if reaches_one_root(heads)]


@pytest.mark.parametrize("n", [1, 2, 3, 4, 5])
def test_tree_check_agrees_with_brute_force(n):
    candidates = np.array(list(product(range(n), repeat=n)))
    assert [*map(tuple, candidates[are_trees(candidates)])] == all_trees(n)


@pytest.mark.parametrize("head_final", [False, True])
@pytest.mark.parametrize("n", [1, 2, 3, 4, 5])
def test_best_tree_agrees_with_brute_force(n, head_final):
    trees = np.array(all_trees(n))
    if head_final:
        trees = trees[(trees[:, :-1] > np.arange(n - 1)).all(axis=1)]
    scores = np.random.default_rng(n).normal(0, 5, (40, n, n)).astype("float32")
    expected = trees[scores[:, np.arange(n), trees].sum(axis=-1).argmax(axis=1)]
    assert (best_trees(scores, head_final) == expected).all()


def finished(stacks):
    heads = stacks.heads[0, 1:] - 1
    return tuple(np.where(heads < 0, np.arange(len(heads)), heads))


@pytest.mark.parametrize("n", [1, 2, 3, 4])
def test_allowed_actions_reach_every_tree_and_nothing_else(n):
    def replay(actions):
        stacks = Stacks([n])
        for action in actions:
            stacks.apply(np.array([action]))
        return stacks

    runs = [()]
    for _ in range(2 * n):
        runs = [(*run, a) for run in runs for a in np.flatnonzero(replay(run).allowed()[0])]
    assert {finished(replay(run)) for run in runs} == set(all_trees(n))
    for tree in all_trees(n):
        actions = tuple(oracle([0 if head == i else head + 1 for i, head in enumerate(tree)]))
        assert actions in runs
        assert finished(replay(actions)) == tree


def test_children_come_inside_out_with_their_sibling():
    actions = oracle([3, 3, 0, 3])
    assert actions == [3, 2, 2, 1, 1, 4, 4, 3]
    stacks = Stacks([4])
    for action in actions[:3]:
        stacks.apply(np.array([action]))
    assert stacks.context().tolist() == [[3, 0, 2]]
