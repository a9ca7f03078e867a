"""Sources of POS tags, for the variant of the paper's parser that takes them (Table 2)."""

from functools import cache
from typing import Any

from korean_parser.sentence import Sentence
from parsing_core.errors import InputError


def given_tags(sentence: Sentence) -> list[list[str]]:
    """Each word's morpheme tags, from its XPOS field."""
    if all(word.xpos == "_" for word in sentence):
        where = f"{sentence.source}: " if sentence.source else ""
        raise InputError(f"{where}this model needs POS tags; give a treebank with XPOS filled in")
    return [word.xpos.split("+") for word in sentence]


def kiwi_tags(sentence: Sentence) -> list[list[str]]:
    """Each word's morpheme tags, as the Kiwi tagger finds them."""
    return tags_by_word(sentence, kiwi_morphemes(sentence.text))


def kiwi_morphemes(text: str) -> list[tuple[int, str]]:
    """The offset and tag of each morpheme."""
    return [(morpheme.start, morpheme.tag.split("-")[0]) for morpheme in _kiwi().tokenize(text)]


def tags_by_word(sentence: Sentence, morphemes: list[tuple[int, str]]) -> list[list[str]]:
    return [
        [tag for start, tag in morphemes if word.start <= sentence.start + start < word.end]
        or ["_"]
        for word in sentence
    ]


@cache
def _kiwi() -> Any:
    try:
        from kiwipiepy import Kiwi
    except ImportError:
        raise InputError("this model needs the Kiwi tagger; run: pip install kiwipiepy") from None
    return Kiwi(num_workers=0)


TAGGERS = {"given": given_tags, "kiwi": kiwi_tags}
