"""The tagger of `paper`: POS tags become padded ids, and scores become `POS.CHUNK` labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from numpy.typing import NDArray

from khasi_chunker.bio import repaired
from khasi_chunker.features import Tables
from khasi_chunker.paper.transformation import restore, transform
from khasi_chunker.sentence import Sentence, column
from khasi_chunker.settings import Settings
from parsing_core.batching import Arrays, pad, softmax
from parsing_core.runtime.analyser import Losses, Method, OwnLayers
from parsing_core.runtime.network import Model, Network
from parsing_core.vocabulary import Labels


@dataclass
class TransformedTagger(Method[Sentence]):
    settings: Settings
    tables: Tables

    @property
    def outputs(self) -> Labels:
        """What the network chooses from: `POS.CHUNK` or, to see what that adds, chunk tags."""
        return self.tables.pairs if self.settings.transform else self.tables.labels

    def learn(self, sentences: Sequence[Sentence]) -> None:
        pos, tags = column(sentences, "pos"), column(sentences, "tags")
        settings = self.settings
        self.tables.pos_inputs.grow(Counter(pos), settings.min_count, settings.max_new_features)
        self.tables.pos.grow(Counter(pos))
        self.tables.labels.grow(Counter(tags))
        self.tables.pairs.grow(Counter(transform(pos, tags)))

    def encode(self, sentences: Sequence[Sentence]) -> Arrays:
        return {"pos_ids": self.tables.pos_inputs.ids(column(sentences, "pos"))}

    def padded(self, sentences: Sequence[Sentence], length: int = 0) -> NDArray:
        """The paper's input matrix: ids, zero-padded on the right to the longest sentence.

        For test data, give the training matrix's width as `length`; a longer sentence widens it.
        Our own batches omit columns that are all zeros, since the mask makes them change nothing.
        """
        return pad([self.encode([sentence])["pos_ids"] for sentence in sentences], length=length)

    def build(self, training_inputs: Arrays, own: OwnLayers) -> Model:
        from khasi_chunker.paper.network import build

        return build(self.settings, len(self.tables.pos_inputs), len(self.outputs), own)

    def losses(self, model: Model) -> Losses:
        """A softmax over the labels, and cross-entropy that leaves the padding out."""
        from parsing_core.training import WordLoss

        return {"labels": (WordLoss(), 1.0)}

    def targets(self, sentences: Sequence[Sentence]) -> Arrays:
        labels = column(sentences, "tags")
        if self.settings.transform:
            labels = transform(column(sentences, "pos"), labels)
        return {"labels": self.outputs.ids(labels)}

    def decode(self, network: Network, batch: Arrays) -> dict[str, list]:
        """Each word takes its likeliest label, of which the chunk half stands."""
        probabilities = softmax(network.run(batch)["labels"])
        rows = self.outputs.names(probabilities.argmax(axis=-1))
        if self.settings.transform:
            rows = [restore(labels)[1] for labels in rows]
        confidence = probabilities.max(axis=-1).tolist()
        return {"tags": [repaired(tags) for tags in rows], "confidence": confidence}
