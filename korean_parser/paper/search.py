"""Looking for the best tree (Eqs. 1 and 2), one decoding step at a time."""

import numpy as np

from korean_parser.transitions import Stacks
from parsing_core.batching import Arrays, softmax
from parsing_core.runtime.network import Network


class Candidates:
    """Parses in the making, a row for each. To begin with there is one for each sentence."""

    def __init__(self, network: Network, batch: Arrays, units: int) -> None:
        self.network = network
        self.encoded = _read_only(network.run(batch, "encoder"))  # Eqs. 7 and 3
        self.stacks = Stacks(batch["mask"].sum(axis=1))
        rows, positions = self.stacks.heads.shape
        self.sentences = np.arange(rows)  # the one that each row parses
        self.output = self.cell = np.zeros((rows, units), np.float32)  # d_i and c_i of Eq. 4
        # For each word, the d_i that pushed it and the probability that it had then.
        self.pushes = np.zeros((rows, positions, units), np.float32)
        self.confidence = np.zeros((rows, positions))

    def step(self) -> np.ndarray:
        """Eqs. 4 and 6: the probability of pointing at each position, (rows, 1 + words)."""
        allowed = self.stacks.allowed()
        stack = {"context": self.stacks.context()[:, None], "allowed": allowed[:, None]}
        state = {"output": self.output, "cell": self.cell}
        scores = self.network.run({**self.encoded, **stack, **state}, "step")
        self.output, self.cell = scores["next_output"], scores["next_cell"]
        return softmax(np.where(allowed, scores["pointer"][:, 0], -np.inf))

    def apply(self, pointed: np.ndarray, probabilities: np.ndarray) -> None:
        """Eq. 5: push the word that each row points at, or pop it if it is on top."""
        rows = np.flatnonzero(self.stacks.apply(pointed))
        self.pushes[rows, pointed[rows]] = self.output[rows]
        self.confidence[rows, pointed[rows]] = probabilities[rows, pointed[rows]]

    def keep(self, rows: np.ndarray) -> None:
        """Go on with these rows, in this order. One may be named several times."""
        self.stacks.keep(rows)
        if not np.array_equal(self.sentences[rows], self.sentences):  # a beam's rows stay in theirs
            self.sentences = self.sentences[rows]
            self.encoded = _read_only({name: array[rows] for name, array in self.encoded.items()})
        self.output, self.cell = self.output[rows], self.cell[rows]
        self.pushes, self.confidence = self.pushes[rows], self.confidence[rows]

    def label_scores(self) -> np.ndarray:
        """(rows, 1 + words, labels), once every word has been pushed."""
        inputs = {"pushes": self.pushes, "words": self.encoded["words"]}
        return self.network.run(inputs, "labeller")["labels"]


def _read_only(arrays: Arrays) -> Arrays:
    """So that the network may keep them on its device from one step to the next."""
    for array in arrays.values():
        array.setflags(write=False)
    return arrays


def greedy_search(candidates: Candidates, to_the_end: bool = False) -> list[np.ndarray]:
    """The paper's search: a single candidate, which takes the likeliest action at each step.

    Once every word is attached only pops are left, so it stops there, unless asked to go on.
    It gives the probabilities of each step.
    """
    stacks, steps = candidates.stacks, []
    while stacks.unattached.any() or (to_the_end and stacks.top.any()):
        probabilities = candidates.step()
        candidates.apply(probabilities.argmax(axis=-1), probabilities)
        steps.append(probabilities)
    return steps


def beam_search(candidates: Candidates, width: int) -> None:
    """Keep each sentence's `width` likeliest sequences of actions, and in the end the best."""
    sentences, positions = candidates.stacks.heads.shape
    first_rows = np.arange(sentences) * width
    candidates.keep(np.arange(sentences).repeat(width))
    scores = np.full((sentences, width), -np.inf)  # the log of Eq. 2's product so far
    scores[:, 0] = 0
    while candidates.stacks.unattached.any():
        probabilities = candidates.step()
        with np.errstate(divide="ignore"):  # a forbidden action scores minus infinity
            continued = (scores.reshape(-1, 1) + np.log(probabilities)).reshape(sentences, -1)
        best = np.argsort(-continued, axis=1, kind="stable")[:, :width]
        scores = np.take_along_axis(continued, best, axis=1)
        best = np.where(np.isinf(scores), best[:, :1], best)  # spare places follow the best one
        parents, pointed = np.divmod(best, positions)
        rows = (first_rows[:, None] + parents).ravel()
        candidates.keep(rows)
        candidates.apply(pointed.ravel(), probabilities[rows])
    candidates.keep(first_rows)
