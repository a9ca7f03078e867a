"""What the two decoders share: their features, their treebank's scheme, and filling in words."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from korean_parser.calibration import Calibration
from korean_parser.features import FEATURES
from korean_parser.scheme import Scheme
from korean_parser.sentence import Sentence
from korean_parser.settings import Settings
from korean_parser.text.lemmas import apply_edit, likeliest_lemma, makes_verb
from korean_parser.text.own_features import OwnFeatures, WordFeatures
from parsing_core.batching import Arrays
from parsing_core.runtime.method import Method
from parsing_core.runtime.network import Network
from parsing_core.vocabulary import Vocabulary


class Decoder(Method[Sentence]):
    """`saved` is what `to_dict` gave for a trained decoder. Without it, this one is new."""

    def __init__(
        self,
        settings: Settings,
        saved: dict[str, Any] | None = None,
        word_features: WordFeatures | None = None,
    ) -> None:
        self.settings = settings
        saved = saved or {}
        tables = {name: Vocabulary(items) for name, items in saved.get("vocabularies", {}).items()}
        own = OwnFeatures(word_features, saved.get("word_features", {}) if saved else None)
        self.features = FEATURES[settings.features](settings, tables, own)
        self.scheme = Scheme.from_dict(saved["scheme"]) if saved else Scheme()
        self.calibration = Calibration(*saved.get("calibration", ()))

    def to_dict(self) -> dict[str, Any]:
        return {
            "scheme": self.scheme.to_dict(),
            "vocabularies": {name: v.items for name, v in self.features.vocabularies.items()},
            "word_features": self.features.own.kinds,
            "calibration": list(self.calibration),
        }

    @property
    def vocabularies(self) -> dict[str, Vocabulary]:
        classes = {"labels": self.scheme.labels, "edits": self.scheme.edits, **self.scheme.tags}
        return {**self.features.vocabularies, **classes}

    def learn(self, sentences: Sequence[Sentence]) -> None:
        self.features.learn(sentences)
        if self.scheme.is_foreign_to(sentences):  # other conventions replace the model's own
            self.scheme = Scheme()
        self.scheme.learn(sentences)

    def encode(self, sentences: Sequence[Sentence]) -> Arrays:
        return self.features.encode(sentences)

    def targets(self, sentences: Sequence[Sentence]) -> Arrays:
        words = [word for sentence in sentences for word in sentence.words]
        return {
            "heads": np.array([word.head for word in words], np.int32),
            "labels": self.scheme.labels.ids(word.label for word in words),
        }

    @abstractmethod
    def decode(self, network: Network, batch: Arrays) -> Arrays:
        """For each word: its `heads` (an id, or 0), `labels`, `confidence`, and any tags' ids.

        A decoder that predicts lemmas adds the scores of the `edits`.
        """

    def annotate(self, network: Network, batch: Arrays, sentences: Sequence[Sentence]) -> None:
        parses = self.decode(network, batch)
        unknown = np.full(batch["mask"].shape, "_").tolist()
        columns = (
            parses["heads"].tolist(),
            parses["labels"].tolist(),
            self.calibration.apply(parses["confidence"]).round(3).tolist(),
            *(
                tags.names(parses[name]) if name in parses else unknown
                for name, tags in self.scheme.tags.items()
            ),
        )
        for sentence, *rows in zip(sentences, *columns, strict=True):
            for word, head, label, confidence, upos, xpos in zip(
                sentence.words, *rows, strict=False
            ):
                word.head, word.label, word.confidence = head, label, confidence
                word.deps = "_"  # an enhanced graph belongs to the tree that was replaced
                if word.upos == "_":
                    word.upos = upos
                if word.xpos == "_":
                    word.xpos = xpos
        if "edits" in parses:
            self._fill_lemmas(sentences, parses["edits"])

    def _fill_lemmas(self, sentences: Sequence[Sentence], scores: NDArray) -> None:
        edits, verbs = self.scheme.edits, self.scheme.verbs
        best = edits.names(scores.argmax(axis=-1))
        for row, sentence in enumerate(sentences):
            for word, edit in zip(sentence.words, best[row], strict=False):
                if word.lemma != "_":
                    continue
                lemma = apply_edit(word.form, edit)
                if not lemma or (makes_verb(edit) and lemma not in verbs):  # weigh the others too
                    lemma = likeliest_lemma(word.form, edits.items, scores[row, word.id - 1], verbs)
                word.lemma = lemma
