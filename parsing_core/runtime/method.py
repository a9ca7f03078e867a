"""What stands between sentences and a network. Each package has one for `paper` and for `best`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from parsing_core.batching import Arrays, Example, collate
from parsing_core.runtime.network import Network
from parsing_core.vocabulary import Vocabulary

S = TypeVar("S")  # either package's Sentence


class Method(ABC, Generic[S]):
    """Turns sentences into a network's inputs and targets, and its scores into analyses.

    It is plain Python and NumPy. The Keras side is in the module that `network_module` names,
    which is imported only when it is needed, and has two functions:

        build(method, training inputs, **makers of the user's own layers) -> keras.Model
        losses(method, model) -> each output's loss and its weight
    """

    network_module: str
    settings: Any

    @property
    @abstractmethod
    def vocabularies(self) -> dict[str, Vocabulary]:
        """Every table of strings, both the inputs' and the outputs'."""

    @abstractmethod
    def learn(self, sentences: Sequence[S]) -> None:
        """Add the training sentences' strings to the vocabularies."""

    @abstractmethod
    def encode(self, sentences: Sequence[S]) -> Arrays:
        """The network's inputs, with a row for each word."""

    @abstractmethod
    def targets(self, sentences: Sequence[S]) -> Arrays:
        """The gold analysis as ids, with a row for each word."""

    @abstractmethod
    def annotate(self, network: Network, batch: Arrays, sentences: Sequence[S]) -> None:
        """Decode a batch of inputs, and write the result into its sentences."""

    def teach(self, inputs: Arrays, targets: Arrays) -> Example:
        """A batch as the network trains on it. Some networks are shown part of the answer."""
        return inputs, targets

    def example(self, sentence: S, features: Arrays) -> Example:
        """What the network trains on for one sentence, whose `encode` gave `features`."""
        inputs, targets = self.teach(collate([features]), collate([self.targets([sentence])]))
        return (
            {name: array[0] for name, array in inputs.items()},
            {name: array[0] for name, array in targets.items()},
        )
