"""A treebank's conventions, as its training sentences show them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from korean_parser.sentence import Sentence
from korean_parser.text.lemmas import LIKE_AN_ENDING, apply_edit, find_edit, makes_verb
from korean_parser.word import Word
from parsing_core.batching import Arrays
from parsing_core.vocabulary import Labels

TAG_FIELDS = ("upos", "xpos")
MAX_NEW_TAGS = 300  # XPOS strings are sequences of morpheme tags, with a very long tail
MAX_NEW_EDITS = 200  # these give the lemmas of over 99% of words
UD_RELATIONS = """acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det
    discourse dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan
    parataxis punct reparandum root vocative xcomp""".split()


@dataclass
class Scheme:
    labels: Labels = field(default_factory=Labels)
    tags: dict[str, Labels] = field(default_factory=lambda: {f: Labels() for f in TAG_FIELDS})
    root_labels: list[str] = field(default_factory=list)
    arc_labels: list[str] = field(default_factory=list)
    head_final: bool = True  # every head lies to the right of its word, as in Sejong and KLUE
    tokenizer: str = ""
    edits: Labels = field(default_factory=Labels)  # that make lemmas out of forms
    verbs: set[str] = field(default_factory=set)  # the lemmas of verbs and adjectives
    nouns: set[str] = field(default_factory=set)  # those that only seem to have an ending

    def learn(self, sentences: Sequence[Sentence]) -> None:
        """Add what these sentences show to what is known."""
        words = [word for sentence in sentences for word in sentence.words]
        labelled = [word for word in words if word.label != "_"]
        self.labels.grow(Counter(word.label for word in labelled))
        if not self.labels.items:  # with heads only, there must still be a label to give
            self.labels.grow(Counter("_"))
        self.root_labels = sorted({*self.root_labels, *(w.label for w in labelled if not w.head)})
        self.arc_labels = sorted({*self.arc_labels, *(w.label for w in labelled if w.head)})
        self.head_final &= all(not word.head or word.head > word.id for word in words)
        if not self.tokenizer:
            ends = Counter(len(w.form) > 1 for w in words if re.search(r"[.,?!]$", w.form))
            self.tokenizer = "eojeol" if ends[True] >= ends[False] else "ud"

    def learn_morphology(self, sentences: Sequence[Sentence], min_count: int) -> None:
        """Add their tags and lemmas. A verb seen under `min_count` times may be a slip."""
        words = [word for sentence in sentences for word in sentence.words]
        for name, tags in self.tags.items():
            counts = Counter(getattr(word, name) for word in words)
            del counts["_"]
            tags.grow(counts, most=MAX_NEW_TAGS)
        edits, verbs, nouns = Counter[str](), Counter[str](), Counter[str]()
        for word, edit in zip(words, self.edits_of(words), strict=True):
            edits[edit] += 1
            if lemma := edit != "_" and apply_edit(word.form, edit):
                (verbs if makes_verb(edit) else nouns)[lemma] += 1
                nouns[word.form] -= lemma != word.form  # 길이 is more often 길 than "length"
        del edits["_"]
        self.edits.grow(edits, most=MAX_NEW_EDITS)
        self.verbs |= {verb for verb, count in verbs.items() if count >= min_count}
        self.nouns |= {
            n for n, count in nouns.items() if count > 0 and n[1:].endswith(LIKE_AN_ENDING)
        }

    def edits_of(self, words: Sequence[Word]) -> list[str]:
        """A model that counts all its edits from the word's end goes on doing so."""
        from_start = not self.edits.items or any(edit[0] == "-" for edit in self.edits.items)
        return [find_edit(word.form, word.lemma, word.xpos, from_start) for word in words]

    def arcs(self, sentences: Sequence[Sentence]) -> Arrays:
        """Each word's gold head, and its label's id."""
        words = [word for sentence in sentences for word in sentence.words]
        return {
            "heads": np.array([word.head for word in words], np.int32),
            "labels": self.labels.ids(word.label for word in words),
        }

    def is_foreign_to(self, sentences: Sequence[Sentence]) -> bool:
        """Whether they have labels, and not one of these."""
        theirs = {word.label for sentence in sentences for word in sentence} - {"_"}
        return bool(theirs) and theirs.isdisjoint(self.labels.items)

    def best_labels(self, scores: np.ndarray, is_root: np.ndarray) -> np.ndarray:
        """A root gets only a label seen on roots, and other words only one seen on other words."""
        best = (scores + self._penalties[is_root.astype(np.intp)]).argmax(axis=-1)
        return self._names[is_root.astype(np.intp), best]

    @cached_property
    def _ud_root(self) -> str | None:
        """Under UD, the label that the root has and no other word, as this treebank spells it."""
        relations = [label.partition(":")[0].lower() for label in self.labels.items]
        if sum(relation in UD_RELATIONS for relation in relations) <= len(relations) / 2:
            return None
        return self.labels.items[relations.index("root")] if "root" in relations else "root"

    @cached_property
    def _penalties(self) -> np.ndarray:
        """(other word or root, label): what is added to a score to rule that label out."""
        on_arcs = [label for label in self.arc_labels if label != self._ud_root]
        allowed = [np.isin(self.labels.items, seen) for seen in (on_arcs, self.root_labels)]
        return np.where(allowed, 0, -1e9).astype(np.float32)

    @cached_property
    def _names(self) -> np.ndarray:
        """(other word or root, label): the string to give, whatever the treebank's slips were."""
        names = np.array([self.labels.items] * 2, dtype=object)
        if self._ud_root:
            names[0, names[0] == self._ud_root] = "dep"  # only if training saw no other label
            names[1] = self._ud_root
        return names

    def to_dict(self) -> dict[str, Any]:
        plain = ("root_labels", "arc_labels", "head_final", "tokenizer")
        tags = {name: tags.items for name, tags in self.tags.items()}
        classes = {"labels": self.labels.items, "tags": tags, "edits": self.edits.items}
        classes |= {"verbs": sorted(self.verbs), "nouns": sorted(self.nouns)}
        return classes | {name: getattr(self, name) for name in plain}

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "Scheme":
        tags = {name: Labels(items) for name, items in saved["tags"].items()}
        labels, edits = Labels(saved["labels"]), Labels(saved.get("edits", ()))
        lemmas = {kind: set(saved.get(kind, ())) for kind in ("verbs", "nouns")}
        return cls(**{**saved, "labels": labels, "tags": tags, "edits": edits, **lemmas})
