"""Checks and batching for what a caller passes to a parser or a chunker."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from itertools import chain, islice
from numbers import Number
from typing import TypeVar

from parsing_core.batching import windows
from parsing_core.errors import InputError

MAX_SENTENCE_WORDS = 1000  # of a sentence that the user gives; running text is cut instead
S = TypeVar("S", bound=Sized)  # either package's Sentence


def analyse_texts(
    texts: Iterable[object],
    split: Callable[[str], Iterable[S]],
    analyse: Callable[[Iterable[S]], Iterator[S]],
    window_words: int,
) -> Iterator[list[S]]:
    """Analyse many texts in shared batches, and give each text its own sentences back."""
    if isinstance(texts, str):
        raise TypeError("give a list of texts here, not a single string")
    split_texts = (list(split(_as_text(text))) for text in texts)
    for window in windows(split_texts, lambda text: sum(map(len, text)), window_words):
        results = analyse(chain.from_iterable(window))
        for sentences in window:
            yield list(islice(results, len(sentences)))


def _as_text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if cell is None or str(cell) in ("nan", "<NA>", "NaT"):  # how pandas writes an empty cell
        return ""
    if isinstance(cell, Number):
        return str(cell)
    raise TypeError(f"a text must be a string, not {type(cell).__name__}")


def check_length(sentence: S) -> S:
    if not 0 < len(sentence) <= MAX_SENTENCE_WORDS:
        source = getattr(sentence, "source", "")
        raise InputError(
            f"{source}{source and ': '}a sentence has {len(sentence):,} words, and must have 1 to "
            f"{MAX_SENTENCE_WORDS:,}; mark where sentences end, or read it with --input text"
        )
    return sentence


def checked_tokens(tokens: Sequence[str]) -> Sequence[str]:
    if isinstance(tokens, str):
        raise TypeError("give a list of words here, not a single string")
    if any(not token.strip() or "\t" in token or "\n" in token for token in tokens):
        raise InputError("a word is blank, or holds a tab or line break; remove it")
    return tokens
