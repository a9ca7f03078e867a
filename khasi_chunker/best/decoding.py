"""The network of `best`: it reads words, and predicts POS tags and chunks together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from khasi_chunker.bio import penalties
from khasi_chunker.features import AFFIX_COUNT, affixes
from khasi_chunker.paper.transformation import restore, transform
from khasi_chunker.sentence import Sentence
from khasi_chunker.tagger import LayerMaker, Tagger, Tags
from khasi_chunker.viterbi import viterbi
from parsing_core.batching import Arrays, once_per_form
from parsing_core.runtime.network import Network
from parsing_core.vocabulary import IGNORED, count_affixes

if TYPE_CHECKING:
    import keras

    from parsing_core.training import Losses

UNSEEN_PAIR = 1e-3  # the odds of a POS tag and a chunk tag that training never saw together
POS_WIDTH = 64


class JointTagger(Tagger):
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

    def targets(self, sentence: Sentence) -> Arrays:
        unknown = ["_"] * len(sentence)  # in no vocabulary, so it counts in no loss
        targets = {"chunks": self.labels.ids(sentence.tags or unknown)}
        if self._predicts_pos:
            targets["pos"] = self.pos.ids(sentence.pos or unknown)
        return targets

    def build(self, word_layer: LayerMaker, encoder: LayerMaker) -> keras.Model:
        import keras

        from khasi_chunker.layers import CRF, AffixEmbedding, BiLSTMEncoder
        from parsing_core.layers.base import ids_input, named, word_mask

        settings = self.settings
        inputs, parts = {"mask": word_mask()}, []
        if "words" in settings.features:
            inputs["affixes"] = ids_input("affixes", AFFIX_COUNT)
            rows = len(self.affixes)
            if word_layer:
                embed = word_layer({"affixes": rows})
            else:
                embed = AffixEmbedding(
                    rows,
                    settings.embedding_width,
                    settings.word_units,
                    settings.feature_dropout,
                    settings.rare_dropout,
                    mask_zero=False,  # the mask is an input, so that the export can do without it
                )
            parts.append(named(embed, "word_layer")(inputs["affixes"]))
        if "pos" in settings.features:
            inputs["pos_ids"] = ids_input("pos_ids")
            as_large_as_words = keras.initializers.RandomNormal(stddev=1.0)
            embed = keras.layers.Embedding(len(self.pos_inputs), POS_WIDTH, as_large_as_words)
            parts.append(named(embed, "pos_layer")(inputs["pos_ids"]))
        words = keras.layers.concatenate(parts) if len(parts) > 1 else parts[0]

        if encoder:
            encode = encoder()
        else:
            encode = BiLSTMEncoder(settings.units, settings.depth, settings.dropout, residual=True)
        states = named(encode, "encoder")(words, mask=inputs["mask"])
        emissions = keras.layers.Dense(len(self.labels), name="emissions")(states)
        chunks, transitions = CRF(return_transitions=True, name="crf")(emissions)
        outputs = {"chunks": chunks, "transitions": transitions}
        if self._predicts_pos:
            outputs["pos"] = keras.layers.Dense(len(self.pos), name="pos")(states)
        return keras.Model(inputs, outputs, name="khasi_chunker")

    def losses(self, model: keras.Model) -> Losses:
        from khasi_chunker.layers import CRFLoss
        from parsing_core.training import WordLoss

        losses = {"chunks": (CRFLoss(model.get_layer("crf")), 1.0)}
        if self._predicts_pos:
            losses["pos"] = (WordLoss(), self.settings.tag_weight)
        return losses

    def decode(self, network: Network, batch: Arrays) -> tuple[Tags | None, Tags]:
        scores = network.engine(batch)
        first, following = self._bio_penalties
        emissions = scores["chunks"].copy()
        emissions[:, 0] += first
        if self._predicts_pos:
            # The two outputs must agree: a chunk tag is as likely as the POS tags that go with it.
            pos_odds = np.exp(scores["pos"] - scores["pos"].max(axis=-1, keepdims=True))
            emissions += np.log(pos_odds @ self._go_together)
        paths = viterbi(emissions, scores["transitions"] + following, batch["mask"].sum(axis=1))
        if not self._predicts_pos:
            return None, self.labels.names(paths)
        pos = (pos_odds * self._go_together.T[paths]).argmax(axis=-1)
        return self.pos.names(pos), self.labels.names(paths)

    @property
    def _predicts_pos(self) -> bool:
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
