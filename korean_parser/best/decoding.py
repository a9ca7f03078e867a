"""The method of `best`: every word points at its head, all in one pass."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from korean_parser.features import Features
from korean_parser.scheme import Scheme
from korean_parser.sentence import Sentence
from korean_parser.settings import Settings
from korean_parser.trees import best_trees
from parsing_core.batching import Arrays, Example
from parsing_core.runtime.analyser import Losses, Method, OwnLayers
from parsing_core.runtime.network import Model, Network

LIKELIEST = -1  # as a `heads` input: label the arc that the network itself finds likeliest


@dataclass
class HeadSelection(Method[Sentence]):
    """Inside the network, a head is a position from 0, and the root points at itself."""

    settings: Settings
    features: Features
    scheme: Scheme

    def build(self, training_inputs: Arrays, own: OwnLayers) -> Model:
        from korean_parser.best.network import build

        return build(self.settings, self.features, training_inputs, self.scheme, own)

    def losses(self, model: Model) -> Losses:
        from parsing_core.training import WordLoss

        return {
            name: (WordLoss(), 1.0 if name in ("arcs", "labels") else self.settings.tag_weight)
            for name in model.output
        }

    def targets(self, sentences: Sequence[Sentence]) -> Arrays:
        words = [word for sentence in sentences for word in sentence.words]
        targets = self.scheme.arcs(sentences)
        for name, tags in self.scheme.tags.items():
            if tags.items:
                targets[name] = tags.ids(getattr(word, name) for word in words)
        if self.scheme.edits.items:
            targets["edits"] = self.scheme.edits.ids(self.scheme.edits_of(words))
        return targets

    def force(self, inputs: Arrays, targets: Arrays) -> Example:
        """The labeller is shown the gold arcs."""
        heads = targets.pop("heads")
        own_position = np.arange(heads.shape[1], dtype=np.int32)
        arcs = np.select([heads > 0, heads == 0], [heads - 1, own_position], default=heads)
        return {**inputs, "heads": arcs}, {"arcs": arcs, **targets}

    def decode(self, network: Network, batch: Arrays) -> Arrays:
        mask = batch["mask"]
        scores = network.run({**batch, "heads": np.full(mask.shape, LIKELIEST, np.int32)})
        arcs, heads = scores["arcs"], np.zeros(mask.shape, np.intp)
        lengths = mask.sum(axis=1)
        for n in set(lengths.tolist()):
            rows = lengths == n
            heads[rows, :n] = best_trees(arcs[rows, :n, :n], self.scheme.head_final)
        is_root = heads == np.arange(mask.shape[1])
        chosen = np.take_along_axis(arcs, heads[..., None], axis=-1)
        return {
            "heads": np.where(is_root, 0, heads + 1),
            # The few arcs that had to move to make a tree keep their first choice's label scores.
            # Running the network again for them would cost 5% of the speed, and gain 0.1 LAS.
            "labels": self.scheme.best_labels(scores["labels"], is_root),
            "confidence": 1 / np.exp(np.minimum(arcs - chosen, 50)).sum(axis=-1),
            **{name: scores[name].argmax(axis=-1) for name in self.scheme.tags if name in scores},
            **({"edits": scores["edits"]} if self.scheme.edits.items else {}),
        }
