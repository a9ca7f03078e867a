"""The network of `paper`: a BiGRU from POS tags to `POS.CHUNK` labels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from numpy.typing import NDArray

from khasi_chunker.bio import repaired
from khasi_chunker.paper.transformation import restore, transform
from khasi_chunker.sentence import Sentence
from khasi_chunker.tagger import LayerMaker, Tagger, Tags
from parsing_core.batching import Arrays, pad
from parsing_core.errors import InputError
from parsing_core.runtime.network import Network
from parsing_core.vocabulary import Labels

if TYPE_CHECKING:
    import keras

    from parsing_core.training import Losses


class TransformedTagger(Tagger):
    def learn(self, sentences: Sequence[Sentence]) -> None:
        if self.settings.features != "pos":
            raise InputError("preset paper reads POS tags alone; to read words, use preset best")
        self.pos_inputs.grow(Counter(tag for s in sentences for tag in s.pos or ()))
        self.pos = Labels(self.pos_inputs.items)
        self.labels.grow(Counter(tag for s in sentences for tag in s.tags or ()))
        self.pairs.grow(Counter(label for s in sentences for label in _labels(s)))

    def encode(self, sentences: Sequence[Sentence]) -> Arrays:
        return {"pos_ids": self.pos_inputs.ids(tag for s in sentences for tag in s.pos or ())}

    def padded(self, sentences: Sequence[Sentence], length: int = 0) -> NDArray:
        """The paper's input matrix: ids, zero-padded on the right to the longest sentence.

        For test data, give the training matrix's width as `length`; a longer sentence widens it.
        Our own batches omit columns that are all zeros, since the mask makes them change nothing.
        """
        return pad([self.encode([sentence])["pos_ids"] for sentence in sentences], length=length)

    def targets(self, sentence: Sentence) -> Arrays:
        return {"labels": self.pairs.ids(_labels(sentence))}

    def build(self, word_layer: LayerMaker, encoder: LayerMaker) -> keras.Model:
        import keras

        from khasi_chunker.layers import BiGRUTagger
        from parsing_core.layers.base import ids_input, word_mask

        settings = self.settings
        inputs = {"pos_ids": ids_input("pos_ids"), "mask": word_mask()}
        tagger = BiGRUTagger(
            len(self.pos_inputs),
            len(self.pairs),
            settings.units,
            settings.bidirectional,
            settings.embedding_width,
            settings.dropout,
            embedding=word_layer({"pos_ids": len(self.pos_inputs)}) if word_layer else None,
            encoder=encoder() if encoder else None,
            name="tagger",
        )
        return keras.Model(inputs, {"labels": tagger(inputs["pos_ids"], mask=inputs["mask"])})

    def losses(self, model: keras.Model) -> Losses:
        from parsing_core.training import WordLoss

        return {"labels": (WordLoss(), 1.0)}

    def decode(self, network: Network, batch: Arrays) -> tuple[None, Tags]:
        labels = self.pairs.names(network.engine(batch)["labels"].argmax(axis=-1))
        return None, [repaired(restore(row)[1]) for row in labels]


def _labels(sentence: Sentence) -> list[str]:
    return transform(sentence.pos or [], sentence.tags or [])
