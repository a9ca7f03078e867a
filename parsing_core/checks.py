"""Checks on what a caller passes to a parser or a chunker."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Number

from parsing_core import InputError

MAX_SENTENCE_WORDS = 1000  # of a sentence that the user gives; running text is cut instead


def checked_texts(texts: Iterable[object]) -> Iterator[str]:
    if isinstance(texts, str):
        raise TypeError("give a list of texts here, not a single string")
    _refuse_table(texts, "texts")
    return map(_as_text, texts)


def _as_text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if cell is None or str(cell) in ("nan", "<NA>", "NaT"):  # how pandas writes an empty cell
        return ""
    if isinstance(cell, Number):
        return str(cell)
    raise TypeError(f"a text must be a string, not {type(cell).__name__}")


def checked_tokens(tokens: Iterable[str]) -> list[str]:
    if isinstance(tokens, str):
        raise TypeError("give a list of words here, not a single string")
    _refuse_table(tokens, "words")
    words = list(tokens)
    for word in words:
        if not isinstance(word, str):
            raise InputError(f"the word {word!r} is not a string; convert it, or remove it")
        if not word.strip() or "\t" in word or "\n" in word:
            raise InputError("a word is blank, or holds a tab or line break; remove it")
    return words


def _refuse_table(items: object, wanted: str) -> None:
    """Looping over a data frame or a dictionary gives its keys, which nobody wants analysed."""
    if isinstance(items, Mapping) or hasattr(items, "columns"):
        remedy = 'give one column, as in table["text"], or a dictionary\'s values()'
        raise InputError(f"a {type(items).__name__} is not a list of {wanted}; {remedy}")


def check_distinct(gold: Sequence[object], predicted: Sequence[object]) -> None:
    """Analysing works in place, so it is easy to overwrite the gold and then score 100."""
    if not set(map(id, gold)).isdisjoint(map(id, predicted)):
        raise InputError(
            "these are the gold sentences themselves, so the model has overwritten their labels; "
            "read them again and call `evaluate`, or analyse `sentence.without_annotation()`"
        )
