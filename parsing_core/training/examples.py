"""A training corpus as arrays, and its batches for each epoch."""

from collections.abc import Iterator, Sequence, Sized

import numpy as np

from parsing_core.batching import Example, WordRows, by_length
from parsing_core.runtime.method import Method
from parsing_core.vocabulary import IGNORED


class Examples:
    """It keeps a row for each word. What grows faster, such as stacks, is made batch by batch."""

    def __init__(self, method: Method, sentences: Sequence[Sized]) -> None:
        self.lengths = np.array([len(sentence) for sentence in sentences])
        self.inputs = WordRows(method.encode(sentences), self.lengths.tolist())
        self.targets = WordRows(method.targets(sentences), self.lengths.tolist())
        self._teach = method.teach

    def steps(self, batch_words: int) -> int:
        return len(by_length(self.lengths.tolist(), batch_words))

    def epoch(self, batch_words: int, seed: Sequence[int], devices: int) -> Iterator[Example]:
        """Batches of similar length, in random order."""
        random = np.random.default_rng(seed)
        order = random.permutation(len(self.lengths))  # varies which sentences share a batch
        groups = by_length(self.lengths[order].tolist(), batch_words)
        for group in random.permutation(len(groups)):
            chosen = order[groups[group]]
            missing = -len(chosen) % devices  # repeat some, so that every device has as many
            chosen = np.resize(chosen, len(chosen) + missing)
            targets = self.targets.batch(chosen, IGNORED)
            del targets["mask"]
            yield self._teach(self.inputs.batch(chosen), targets)
