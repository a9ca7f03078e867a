"""What a model sees of a word."""

import unicodedata
from functools import cache
from itertools import groupby

import regex

from parsing_core.vocabulary import Labels, Vocabulary

AFFIX_COUNT = 10
KHASI_FOLDING = ("ïi", "ñn", "īi", "їi")  # the last two are typed for ï where a keyboard lacks it
_INVISIBLE, _DIGIT = regex.compile(r"[\p{Cf}\p{Cc}]"), regex.compile(r"[\d\p{Numeric_Type=Digit}]")
Folding = tuple[str, ...]


class Tables:
    """Every string that a chunker has an id for. `saved` has the items of a trained one's."""

    def __init__(self, saved: dict[str, list[str]]) -> None:
        self.affixes = Vocabulary(saved.get("affixes", ()))
        self.pos_inputs = Vocabulary(saved.get("pos_inputs", ()))
        self.pos = Labels(saved.get("pos", ()))
        self.labels = Labels(saved.get("labels", ()))
        self.pairs = Labels(saved.get("pairs", ()))  # the `POS.CHUNK` that training has seen


@cache
def _table(folding: Folding) -> dict[int, str]:
    pairs = ("’'", "‘'", "ʼ'", '“"', '”"', "‑-", *folding)
    return {ord(pair[0]): pair[1] for pair in pairs}


def fold(form: str, folding: Folding = ()) -> str:
    """One spelling for capitals, apostrophes and digits, and for the letters in `folding`."""
    word = unicodedata.normalize("NFC", form).lower().translate(_table(folding))
    return word if word.isalpha() else _DIGIT.sub("0", _INVISIBLE.sub("", word))


@cache
def _kind(character: str) -> str:
    return "a" if unicodedata.category(character)[0] in "LM" else character


def shape(form: str, word: str, use_capitals: bool) -> str:
    """The kinds of character in a word, such as `Aa-0` for Covid-19. `word` is the folded form."""
    kinds = "a" if word.isalpha() else "".join([k for k, _ in groupby(map(_kind, word))][:4])
    if use_capitals and not form.islower() and form != form.lower():
        return ("AA" if form.isupper() else "A" if form[0].isupper() else "aA") + kinds
    return kinds


def affixes(form: str, use_capitals: bool, folding: Folding = ()) -> tuple[str, ...]:
    """The strings that `best` looks up, all in one table. A capital letter marks each kind."""
    word = fold(form, folding)
    return (
        word,
        "P" + word[:1], "P" + word[:2], "P" + word[:3], "P" + word[:4],
        "E" + word[-1:], "E" + word[-2:], "E" + word[-3:], "E" + word[-4:],
        "S" + shape(form, word, use_capitals),
    )  # fmt: skip
