"""The method of `paper`: a stack-pointer network, which builds the tree from the root down.

The stack and its two actions, Eq. 5, are in korean_parser/transitions.py.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from korean_parser.features import Features
from korean_parser.paper.search import Candidates, beam_search, greedy_search
from korean_parser.scheme import Scheme
from korean_parser.sentence import Sentence
from korean_parser.settings import Settings
from korean_parser.transitions import Stacks, oracle
from parsing_core.batching import Arrays, Example, pad
from parsing_core.runtime.analyser import Losses, Method, OwnLayers
from parsing_core.runtime.network import Model, Network
from parsing_core.vocabulary import IGNORED


@dataclass(frozen=True)
class Step:
    """One step of a parse. Numbers are word ids, with 0 for the artificial root."""

    stack: tuple[int, ...]  # before the action, top last
    probabilities: np.ndarray  # of pointing at 0, 1, ..., n
    action: str  # "push" or "pop"
    word: int
    label: str | None  # of the arc that a push adds


@dataclass
class StackPointer(Method[Sentence]):
    settings: Settings
    features: Features
    scheme: Scheme
    beam: int = 1  # the number of candidates to keep; the paper keeps one

    @property
    def units(self) -> int:
        return self.settings.decoder_units or 2 * self.settings.encoder_units

    def build(self, training_inputs: Arrays, own: OwnLayers) -> Model:
        from korean_parser.paper.network import build

        labels = len(self.scheme.labels)
        return build(self.settings, self.features, training_inputs, self.units, labels, own)

    def parts(self, model: Model) -> dict[str, Model]:
        from korean_parser.paper.network import parts

        return parts(model)

    def losses(self, model: Model) -> Losses:
        """A word has two steps and one label, so with these weights each choice counts the same."""
        from parsing_core.training import WordLoss

        return {"pointer": (WordLoss(), 2.0), "labels": (WordLoss(), 1.0)}

    def targets(self, sentences: Sequence[Sentence]) -> Arrays:
        return self.scheme.arcs(sentences)

    def force(self, inputs: Arrays, targets: Arrays) -> Example:
        """Follow the oracle through the gold trees, and note the stack before each step."""
        words = targets["heads"].shape[1]  # with padding
        trees = [heads[heads != IGNORED].tolist() for heads in targets["heads"]]
        pointed = pad([np.array(oracle(heads), np.int32) for heads in trees], length=2 * words)
        stacks = Stacks([len(heads) for heads in trees], words)
        contexts, allowed, pushed = [], [], []
        for step in pointed.T:
            contexts.append(stacks.context())
            allowed.append(stacks.allowed())
            pushed.append(stacks.apply(step))
        labels = np.take_along_axis(targets["labels"], pointed - 1, axis=1)
        shown = {"context": np.stack(contexts, 1), "allowed": np.stack(allowed, 1)}
        return {**inputs, **shown, "pointed": pointed}, {
            "pointer": np.where(pointed > 0, pointed, IGNORED),  # only padding points at 0
            "labels": np.where(np.stack(pushed, 1), labels, IGNORED),
        }

    def start(self, network: Network, batch: Arrays) -> Candidates:
        """Encode the sentences, and give each a stack that holds only the root."""
        return Candidates(network, batch, self.units)

    def decode(self, network: Network, batch: Arrays) -> Arrays:
        candidates = self.start(network, batch)
        if self.beam == 1:
            greedy_search(candidates)
        else:
            beam_search(candidates, self.beam)
        return {
            "heads": candidates.stacks.heads[:, 1:],
            "labels": self._labels(candidates)[:, 1:],
            "confidence": candidates.confidence[:, 1:],
        }

    def trace(self, network: Network, batch: Arrays) -> list[Step]:
        """Every step of the greedy search, for a batch of one sentence."""
        candidates = self.start(network, batch)
        distributions = [rows[0] for rows in greedy_search(candidates, to_the_end=True)]
        labels, steps, stack = self._labels(candidates)[0], [], [0]
        for probabilities in distributions:
            word = int(probabilities.argmax())
            if word == stack[-1]:
                steps.append(Step(tuple(stack), probabilities, "pop", word, None))
                stack.pop()
            else:
                steps.append(Step(tuple(stack), probabilities, "push", word, labels[word]))
                stack.append(word)
        return steps

    def _labels(self, candidates: Candidates) -> np.ndarray:
        return self.scheme.best_labels(candidates.label_scores(), candidates.stacks.heads == 0)
