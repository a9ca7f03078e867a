"""A treebank's conventions, as its training sentences show them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from korean_parser.sentence import Sentence
from parsing_core.vocabulary import Labels

TAG_FIELDS = ("upos", "xpos")
MAX_NEW_TAGS = 300  # XPOS strings are sequences of morpheme tags, with a very long tail


@dataclass
class Scheme:
    labels: Labels = field(default_factory=Labels)
    tags: dict[str, Labels] = field(default_factory=lambda: {f: Labels() for f in TAG_FIELDS})
    root_labels: list[str] = field(default_factory=list)
    arc_labels: list[str] = field(default_factory=list)
    head_final: bool = True  # every head lies to the right of its word, as in Sejong and KLUE
    tokenizer: str = ""

    def learn(self, sentences: Sequence[Sentence]) -> None:
        """Add what these sentences show to what is known."""
        words = [word for sentence in sentences for word in sentence.words]
        self.labels.grow(Counter(word.label for word in words))
        for name, tags in self.tags.items():
            counts = Counter(getattr(word, name) for word in words)
            del counts["_"]
            tags.grow(counts, most=MAX_NEW_TAGS)
        self.root_labels = sorted({*self.root_labels, *(w.label for w in words if not w.head)})
        self.arc_labels = sorted({*self.arc_labels, *(w.label for w in words if w.head)})
        self.head_final &= all(not word.head or word.head > word.id for word in words)
        if not self.tokenizer:
            ends = Counter(len(w.form) > 1 for w in words if re.search(r"[.,?!]$", w.form))
            self.tokenizer = "eojeol" if ends[True] >= ends[False] else "ud"

    def shares_labels_with(self, sentences: Sequence[Sentence]) -> bool:
        return any(word.label in self.labels for sentence in sentences for word in sentence)

    def best_labels(self, scores: NDArray, is_root: NDArray) -> NDArray:
        """A root gets only a label seen on roots, and other words only one seen on other words."""
        return (scores + self._penalties[is_root.astype(np.intp)]).argmax(axis=-1)

    @cached_property
    def _penalties(self) -> NDArray:
        allowed = [np.isin(self.labels.items, seen) for seen in (self.arc_labels, self.root_labels)]
        return np.where(allowed, 0, -1e9).astype(np.float32)

    def to_dict(self) -> dict[str, Any]:
        plain = ("root_labels", "arc_labels", "head_final", "tokenizer")
        tags = {name: tags.items for name, tags in self.tags.items()}
        return {"labels": self.labels.items, "tags": tags, **{n: getattr(self, n) for n in plain}}

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "Scheme":
        tags = {name: Labels(items) for name, items in saved["tags"].items()}
        return cls(**{**saved, "labels": Labels(saved["labels"]), "tags": tags})
