"""Greedy and beam search, on a stand-in network whose scores depend on all earlier steps."""

import numpy as np
import pytest

import korean_parser
from korean_parser import InputError
from korean_parser.paper.search import Candidates, beam_search, greedy_search
from tests.support import KOREAN_SAMPLE


class RandomNetwork:
    def __init__(self, seed):
        self.random = np.random.default_rng(seed)
        self.vectors = self.random.normal(0, 1, (3, 6, 4)).astype("float32")

    def run(self, inputs, part):
        if part == "encoder":
            return {"words": self.vectors[inputs["which"], : inputs["mask"].shape[1] + 1]}
        words = inputs["words"]
        top = words[np.arange(len(words)), inputs["context"][:, 0, 0]]
        output = np.tanh(np.roll(inputs["output"], 1, axis=1) + top)
        pointer = np.einsum("be,bne->bn", output, words)[:, None]
        return {"pointer": pointer, "next_output": output, "next_cell": output}


def start(network, lengths, which):
    mask = np.arange(max(lengths)) < np.c_[lengths]
    return Candidates(network, {"mask": mask, "which": np.array(which)}, units=4)


def brute_force(network, length, which):
    """Follow every sequence of actions, and give the likeliest one's heads."""
    candidates, scores = start(network, [length], [which]), np.ones(1)
    for _ in range(2 * length):
        probabilities = candidates.step()
        rows, pointed = np.nonzero(probabilities)
        scores = scores[rows] * probabilities[rows, pointed]
        candidates.keep(rows)
        candidates.apply(pointed, probabilities[rows])
    assert scores.sum() == pytest.approx(1, abs=1e-4)
    return candidates.stacks.heads[scores.argmax(), 1:].tolist()


def heads(candidates, lengths):
    return [
        row[1 : n + 1].tolist() for row, n in zip(candidates.stacks.heads, lengths, strict=True)
    ]


def test_a_wide_beam_agrees_with_brute_force_and_a_beam_of_one_with_greedy():
    lengths, differences = [4, 1, 3], 0
    for network in map(RandomNetwork, range(10)):
        wide, narrow, greedy = (start(network, lengths, [0, 1, 2]) for _ in range(3))
        beam_search(wide, 200)
        beam_search(narrow, 1)
        greedy_search(greedy)
        assert heads(wide, lengths) == [brute_force(network, n, i) for i, n in enumerate(lengths)]
        assert heads(narrow, lengths) == heads(greedy, lengths)
        differences += heads(wide, lengths) != heads(greedy, lengths)
    assert differences


def test_a_beam_parses_with_labels_and_is_only_for_the_stack_pointer():
    greedy = korean_parser.load("paper-demo").parse("고양이가 작은 생선을 먹었다.")
    assert korean_parser.load("paper-demo", beam=4).parse(greedy[0].text) == greedy
    with pytest.raises(InputError, match="leave the beam out"):
        korean_parser.evaluate(KOREAN_SAMPLE, korean_parser.load("ud", beam=4))
