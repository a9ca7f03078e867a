"""The tagger of `best`: it reads words, and predicts POS tags and chunks together."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from khasi_chunker.bio import penalties
from khasi_chunker.features import AFFIX_COUNT, affixes
from khasi_chunker.paper.transformation import restore, transform
from khasi_chunker.sentence import Sentence
from khasi_chunker.tagger import Tagger
from khasi_chunker.viterbi import viterbi
from parsing_core.batching import Arrays, once_per_form, softmax
from parsing_core.runtime.network import Network
from parsing_core.vocabulary import IGNORED, count_affixes

UNSEEN_PAIR = 1e-3  # the odds of a POS tag and a chunk tag that training never saw together


class JointTagger(Tagger):
    network_module = "khasi_chunker.best.network"

    def learn(self, sentences: Sequence[Sentence]) -> None:
        settings = self.settings
        if "words" in settings.features:
            forms = chain.from_iterable(s.forms for s in sentences)
            counts = count_affixes(forms, lambda form: affixes(form, settings.use_capitals))
            self.affixes.grow(counts, settings.min_count, settings.max_new_features)
        pos = Counter(tag for s in sentences for tag in s.pos or () if tag != "_")
        self.pos.grow(pos)
        self.pos_inputs.grow(pos)
        # With POS tags only, there is still one chunk tag to give.
        self.labels.grow(Counter(tag for s in sentences for tag in s.tags or ["O"]))
        both = (transform(s.pos, s.tags) for s in sentences if s.pos and s.tags)
        self.pairs.grow(Counter(chain.from_iterable(both)))

    def encode(self, sentences: Sequence[Sentence]) -> Arrays:
        arrays = {}
        if "words" in self.settings.features:
            arrays = once_per_form(chain.from_iterable(s.forms for s in sentences), self._affix_ids)
        if "pos" in self.settings.features:
            arrays["pos_ids"] = self.pos_inputs.ids(tag for s in sentences for tag in s.pos or ())
        return arrays

    def _affix_ids(self, forms: list[str]) -> Arrays:
        use_capitals = self.settings.use_capitals
        ids = self.affixes.ids(chain.from_iterable([affixes(form, use_capitals) for form in forms]))
        return {"affixes": ids.reshape(-1, AFFIX_COUNT)}

    def targets(self, sentences: Sequence[Sentence]) -> Arrays:
        # A missing tag is `_`, which is in no vocabulary, so it counts in no loss.
        targets = {"chunks": self.labels.ids(t for s in sentences for t in s.tags or "_" * len(s))}
        if self.predicts_pos:
            targets["pos"] = self.pos.ids(t for s in sentences for t in s.pos or "_" * len(s))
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
        decoded = {"tags": self.labels.names(paths), "confidence": confidence.tolist()}
        if self.predicts_pos:
            decoded["pos"] = self.pos.names((pos_odds * self._go_together.T[paths]).argmax(axis=-1))
        return decoded

    @property
    def predicts_pos(self) -> bool:
        return len(self.pos) > 0 and "pos" not in self.settings.features

    @cached_property
    def _bio_penalties(self) -> tuple[NDArray, NDArray]:
        return penalties(self.labels.items)

    @cached_property
    def _go_together(self) -> NDArray:
        """(POS tags, chunk tags): 1 for a pair that training has seen, and nearly 0 for others."""
        weights = np.full((len(self.pos), len(self.labels)), UNSEEN_PAIR, np.float32)
        pos, tags = restore(self.pairs.items)
        known = self.pos.ids(pos) != IGNORED
        weights[self.pos.ids(pos)[known], self.labels.ids(tags)[known]] = 1
        return weights
