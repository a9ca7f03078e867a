"""The tagger of `best`: it reads words, and predicts POS tags and chunks together."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from khasi_chunker.bio import penalties, viterbi
from khasi_chunker.features import AFFIX_COUNT, Tables, affixes
from khasi_chunker.paper.transformation import restore, transform
from khasi_chunker.sentence import Sentence, column
from khasi_chunker.settings import Settings
from parsing_core.batching import Arrays, once_per_form, softmax
from parsing_core.runtime.analyser import Losses, Method, OwnLayers
from parsing_core.runtime.network import Model, Network
from parsing_core.vocabulary import IGNORED, count_affixes

UNSEEN_PAIR = 1e-3  # the odds of a POS tag and a chunk tag that training never saw together


@dataclass
class JointTagger(Method[Sentence]):
    settings: Settings
    tables: Tables

    def learn(self, sentences: Sequence[Sentence]) -> None:
        settings = self.settings
        if "words" in settings.features:
            forms = chain.from_iterable(s.forms for s in sentences)
            counts = count_affixes(forms, self._affixes)
            self.tables.affixes.grow(counts, settings.min_count, settings.max_new_features)
        pos = Counter(tag for tag in column(sentences, "pos") if tag != "_")
        self.tables.pos.grow(pos)
        self.tables.pos_inputs.grow(pos)
        # With POS tags only, there is still one chunk tag to give.
        self.tables.labels.grow(Counter(tag for s in sentences for tag in s.tags or ["O"]))
        both = (transform(s.pos, s.tags) for s in sentences if s.pos and s.tags)
        self.tables.pairs.grow(Counter(chain.from_iterable(both)))

    def encode(self, sentences: Sequence[Sentence]) -> Arrays:
        arrays = {}
        if "words" in self.settings.features:
            arrays = once_per_form(chain.from_iterable(s.forms for s in sentences), self._affix_ids)
        if "pos" in self.settings.features:
            arrays["pos_ids"] = self.tables.pos_inputs.ids(column(sentences, "pos"))
        return arrays

    def _affixes(self, form: str) -> tuple[str, ...]:
        return affixes(form, self.settings.use_capitals, self.settings.folding)

    def _affix_ids(self, forms: list[str]) -> Arrays:
        ids = self.tables.affixes.ids(chain.from_iterable(map(self._affixes, forms)))
        return {"affixes": ids.reshape(-1, AFFIX_COUNT)}

    def build(self, training_inputs: Arrays, own: OwnLayers) -> Model:
        from khasi_chunker.best.network import build

        return build(self.settings, self.tables, training_inputs, self.predicts_pos, own)

    def losses(self, model: Model) -> Losses:
        from khasi_chunker.layers import CRFLoss
        from parsing_core.training import WordLoss

        weighted = {"chunks": (CRFLoss(model.get_layer("crf")), 1.0)}
        if self.predicts_pos:
            weighted["pos"] = (WordLoss(), self.settings.tag_weight)
        return weighted

    def targets(self, sentences: Sequence[Sentence]) -> Arrays:
        targets = {"chunks": self.tables.labels.ids(column(sentences, "tags"))}
        if self.predicts_pos:
            targets["pos"] = self.tables.pos.ids(column(sentences, "pos"))
        return targets

    def decode(self, network: Network, batch: Arrays) -> dict[str, list]:
        scores = network.run(batch)
        first, following = self._bio_penalties
        emissions = scores["chunks"].copy()
        emissions[:, 0] += first
        if self.predicts_pos:
            # The two outputs must agree: a chunk tag is as likely as the POS tags that go with it.
            pos_odds = np.exp(scores["pos"] - scores["pos"].max(axis=-1, keepdims=True))
            emissions += np.log(pos_odds @ self._go_together)
        paths = viterbi(emissions, scores["transitions"] + following, batch["mask"].sum(axis=1))
        confidence = np.take_along_axis(softmax(emissions), paths[..., None], axis=-1)[..., 0]
        decoded = {"tags": self.tables.labels.names(paths), "confidence": confidence.tolist()}
        if self.predicts_pos:
            best_pos = (pos_odds * self._go_together.T[paths]).argmax(axis=-1)
            decoded["pos"] = self.tables.pos.names(best_pos)
        return decoded

    @property
    def predicts_pos(self) -> bool:
        return len(self.tables.pos) > 0 and "pos" not in self.settings.features

    @cached_property
    def _bio_penalties(self) -> tuple[np.ndarray, np.ndarray]:
        return penalties(self.tables.labels.items)

    @cached_property
    def _go_together(self) -> np.ndarray:
        """(POS tags, chunk tags): 1 for a pair that training has seen, and nearly 0 for others."""
        weights = np.full((len(self.tables.pos), len(self.tables.labels)), UNSEEN_PAIR, np.float32)
        pos, tags = restore(self.tables.pairs.items)
        known = self.tables.pos.ids(pos) != IGNORED
        weights[self.tables.pos.ids(pos)[known], self.tables.labels.ids(tags)[known]] = 1
        return weights
