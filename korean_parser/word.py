"""A word of a parse."""

from dataclasses import dataclass


@dataclass(slots=True)
class Word:
    """One node of a tree. `id` counts from 1, and `head` is another word's id, or 0 for the root.

    `start` and `end` are character offsets into the text that was parsed. `confidence` is the
    probability that this head is right. As in CoNLL-U, `_` means unspecified.
    """

    id: int
    form: str
    start: int = 0
    end: int = 0
    head: int | None = None
    label: str = "_"
    upos: str = "_"
    xpos: str = "_"
    confidence: float | None = None
    lemma: str = "_"
    feats: str = "_"
    deps: str = "_"
    misc: str = "_"
