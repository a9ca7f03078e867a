"""A sentence as lines of CoNLL-U, with the blank line that ends it."""

import unicodedata
from collections.abc import Mapping, Sequence

from korean_parser.word import Word


def treebank_block(words: Sequence[Word], other_lines: Mapping[int, list[str]]) -> str:
    """A treebank's comments, ranges and empty nodes go back after the word that they followed."""
    lines = list(other_lines.get(0, ()))
    for word in words:
        lines.append(_row(word, word.misc))
        lines += other_lines.get(word.id, ())
    return "\n".join(lines) + "\n\n"


def new_block(words: Sequence[Word], sent_id: str) -> str:
    rows, text = [], []
    starts = [word.start for word in words[1:]] + [-1]
    for word, next_start in zip(words, starts, strict=True):
        joined = word.end == next_start
        rows.append(_row(word, "SpaceAfter=No" if joined else word.misc))
        text.append(word.form if joined else word.form + " ")
    header = f"# sent_id = {sent_id}\n# text = {''.join(text).rstrip()}\n"
    return unicodedata.normalize("NFC", header + "\n".join(rows) + "\n\n")  # as UD requires


def _row(w: Word, misc: str) -> str:
    head = "_" if w.head is None else w.head
    return (
        f"{w.id}\t{w.form}\t{w.lemma}\t{w.upos}\t{w.xpos}\t{w.feats}\t"
        f"{head}\t{w.label}\t{w.deps}\t{misc}"
    )
