"""The decoder of `best`: every word points at its head, all in one pass."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from korean_parser.scheme import Scheme
from korean_parser.sentence import Sentence
from korean_parser.settings import Settings
from korean_parser.trees import best_trees
from parsing_core.batching import Arrays, Example
from parsing_core.runtime.network import Network

if TYPE_CHECKING:
    from parsing_core.training import Losses

LIKELIEST = -1  # as a `heads` input: label the arc that the network itself finds likeliest


class HeadSelection:
    exportable = True

    def __init__(self, settings: Settings, scheme: Scheme) -> None:
        self.settings, self.scheme = settings, scheme
        self.tags = {name: tags for name, tags in scheme.tags.items() if len(tags)}

    def connect(self, states: Any, mask: Any, attention: Any = None) -> tuple[dict, dict]:
        """The further inputs and the outputs of a network whose encoder gives `states`."""
        import keras

        from korean_parser.layers import ArcScorer, LabelScorer
        from parsing_core.layers.base import ids_input, named

        settings = self.settings
        heads = ids_input("heads")
        attention = attention or ArcScorer(settings.arc_units, settings.dropout)
        arcs = named(attention, "attention")(states, mask=mask)
        labeller = LabelScorer(
            len(self.scheme.labels), settings.label_units, settings.dropout, name="labeller"
        )
        outputs = {"arcs": arcs, "labels": labeller(states, states, heads, arcs)}
        if self.tags:
            hidden = keras.layers.Dense(96, "relu", name="tag_hidden")(states)
            for name, tags in self.tags.items():
                outputs[name] = keras.layers.Dense(len(tags), name=name)(hidden)
        return {"heads": heads}, outputs

    def losses(self) -> Losses:
        from parsing_core.training import WordLoss

        weights = {"arcs": 1.0, "labels": 1.0, **dict.fromkeys(self.tags, self.settings.tag_weight)}
        return {name: (WordLoss(), weight) for name, weight in weights.items()}

    def example(self, sentence: Sentence, features: Arrays) -> Example:
        heads = np.array([(word.head or word.id) - 1 for word in sentence], np.int32)
        targets = {"arcs": heads, "labels": self.scheme.labels.ids(w.label for w in sentence)}
        for name, tags in self.tags.items():
            targets[name] = tags.ids(getattr(word, name) for word in sentence)
        return {**features, "heads": heads}, targets

    def decode(self, network: Network, batch: Arrays) -> Arrays:
        """Each word's head (as in `trees`), label, confidence and tags."""
        mask = batch["mask"]
        scores = network.engine({**batch, "heads": np.full(mask.shape, LIKELIEST, np.int32)})
        arcs, heads = scores["arcs"], np.zeros(mask.shape, np.intp)
        lengths = mask.sum(axis=1)
        for n in set(lengths.tolist()):
            rows = lengths == n
            heads[rows, :n] = best_trees(arcs[rows, :n, :n], self.scheme.head_final)
        # The few arcs that had to move to make a tree keep the label scores of their first choice.
        # Running the network again for them would cost 5% of the speed, and gain 0.1 LAS.
        labels = self.scheme.best_labels(scores["labels"], heads == np.arange(mask.shape[1]))
        chosen = np.take_along_axis(arcs, heads[..., None], axis=-1)
        return {
            "heads": heads,
            "labels": labels,
            "confidence": 1 / np.exp(np.minimum(arcs - chosen, 50)).sum(axis=-1),
            **{name: scores[name].argmax(axis=-1) for name in self.tags},
        }
