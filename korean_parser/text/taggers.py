"""Sources of POS tags, for the variant of the paper's parser that takes them (Table 2)."""

import re
import sys
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from korean_parser.word import Word
from parsing_core import InputError

REMEMBERED_SENTENCES = 1 << 16  # training reads its sentences twice, and dev ones every epoch
Morphemes = list[tuple[int, str]]  # the offset and tag of each


def tags_by_word(words: Iterable[Word], morphemes: Morphemes, offset: int = 0) -> list[list[str]]:
    """Each word's morpheme tags. The text that was tagged began at `offset`."""
    return [
        [tag for start, tag in morphemes if word.start <= offset + start < word.end] or ["_"]
        for word in words
    ]


@lru_cache(REMEMBERED_SENTENCES)
def kiwi_morphemes(text: str) -> Morphemes:
    return [(m.start, sys.intern(m.tag.split("-")[0])) for m in _kiwi().tokenize(text)]


@lru_cache(REMEMBERED_SENTENCES)
def kkma_morphemes(text: str) -> Morphemes:
    # KKMA counts a run of spaces as one character and an emoji as two, so it is given neither.
    offsets = [match.start() for match in re.finditer(r"\S|(?<=\S)\s", text.rstrip())]
    plain = re.sub("[^\0-\uffff]", "★", " ".join(text.split()))
    morphemes = (m for part in _kkma().morphAnalyzer(plain) or () for word in part for m in word)
    last = len(offsets) - 1
    return [(offsets[min(m.getIndex(), last)], sys.intern(str(m.getTag()))) for m in morphemes]


@cache
def _kiwi() -> Any:
    try:
        from kiwipiepy import Kiwi
    except ImportError:
        remedy = "run `pip install kiwipiepy`, on any machine but Windows on Arm"
        raise InputError(f"the Kiwi tagger is not installed; {remedy}") from None

    return Kiwi(num_workers=1)


@cache
def _kkma() -> Any:
    try:
        from konlpy.tag import Kkma

        return Kkma().jki  # the Java object, since KoNLPy's own methods drop the offsets
    except (ImportError, OSError, ValueError) as error:
        remedy = "install Java and run: pip install konlpy"
        raise InputError(f"the KKMA tagger cannot start ({error}); {remedy}") from None


TAGGERS = {"kiwi": kiwi_morphemes, "kkma": kkma_morphemes}
