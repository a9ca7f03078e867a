"""Dictionary forms: read off a word's morphemes, or made from its spelling by a small edit.

The network predicts the edit, so that one class serves every word that inflects alike. An edit is
written `syllables|letters|tail`: 공부시켰고 loses 1 syllable, then ㅕㅆ, and gains ㅣ다.
A short verb is better known by its start, so -2 keeps two syllables, of 바빴다 as of 바빴습니다.
"""

import math
import re
import unicodedata
from collections.abc import Sequence, Set
from functools import lru_cache, partial
from os.path import commonprefix

from numpy.typing import NDArray

from korean_parser.text.tokens import INVISIBLE_CHARACTER

# Sejong's tags are in capitals, and Kaist's in lower case.
_GRAMMAR_TAGS = ("J", "E", "VCP", "j", "e")
_VERB_TAGS = ("V", "XSV", "XSA", "p", "xsv", "xsm", "jp")
_MARK_TAGS = ("SF", "SP", "SS", "SE", "SO", "sf", "sp", "sl", "sr")
_WITHOUT_MARKS = re.compile(r"\w(?:.*[\w%])?", re.DOTALL)
_SYLLABLES = re.compile("[가-힣]+")
_letters = partial(unicodedata.normalize, "NFD")
_VERB_ENDING = _letters("다")
UNCHANGED = "0||"
_REMEMBERED = 1 << 14
NEW_VERB_COST, KNOWN_NOUN_GAIN = 3.0, 6.0  # in nats; tuned on dev data
LIKE_AN_ENDING = tuple("이가도은는을를의에로과와만나랑서고다지게면요기네자음임함까니라어아")


def dictionary_form(morphemes: Sequence[str], tags: Sequence[str]) -> str:
    """The morphemes up to the first particle, ending or copula, with 다 after a verb's stem."""
    lemma, is_verb = "", False
    for morpheme, tag in zip(morphemes, tags, strict=True):
        if lemma and tag.startswith(_GRAMMAR_TAGS):
            break
        if lemma or not tag.startswith(_MARK_TAGS):
            lemma += morpheme
            is_verb = tag.startswith(_VERB_TAGS)
    return plain(lemma or "".join(morphemes)) + ("다" if is_verb else "")


def treebank_lemma(lemma: str, xpos: str) -> str | None:
    """The dictionary form in a treebank's LEMMA field, which may hold morphemes, as 좋+았+다."""
    morphemes, tags = re.split(r"(?<=.)[+ ](?=.)", lemma), xpos.split("+")
    if lemma == "_":
        return None
    if len(morphemes) == 1 and (len(tags) > 1 or lemma.endswith("다")):  # it is one already
        return lemma
    return dictionary_form(morphemes, tags) if len(morphemes) == len(tags) else None


def plain(form: str) -> str:
    """A word in whole syllables, without the punctuation around it."""
    if _SYLLABLES.fullmatch(form):
        return form
    form = unicodedata.normalize("NFC", INVISIBLE_CHARACTER.sub("", form)) or form
    inner = _WITHOUT_MARKS.search(form)
    return inner[0] if inner else form


@lru_cache(_REMEMBERED)
def find_edit(form: str, lemma_field: str, xpos: str, from_start: bool = True) -> str:
    """The edit that turns a treebank's word into its lemma, or `_` if it has none."""
    lemma = treebank_lemma(unicodedata.normalize("NFC", lemma_field), xpos)
    if lemma is None:
        return "_"
    word = plain(form)
    stem = lemma.removesuffix("다") or lemma
    shared = len(commonprefix([_letters(word), _letters(stem)]))
    kept = next(n for n in range(len(word) + 1) if len(_letters(word[:n])) >= shared)
    syllables = -kept if from_start and lemma != stem and 0 < kept <= 3 else len(word) - kept
    return f"{syllables}|{_letters(word[:kept])[shared:]}|{_letters(lemma)[shared:]}"


def apply_edit(form: str, edit: str) -> str | None:
    """The lemma, or None if the edit does not fit this form."""
    syllables, _, change = edit.partition("|")
    kept = plain(form)[: -int(syllables) or None]
    if change == "|" or not kept:  # most words keep their letters
        return kept or None
    ending = _changed(kept[-1], change)
    return None if ending is None else kept[:-1] + ending


@lru_cache(_REMEMBERED)
def _changed(syllable: str, change: str) -> str | None:
    letters, _, tail = change.partition("|")
    if not _letters(syllable).endswith(letters):
        return None
    ending = unicodedata.normalize("NFC", _letters(syllable).removesuffix(letters) + tail)
    return ending if ending.isascii() or _SYLLABLES.fullmatch(ending) else None


def makes_verb(edit: str) -> bool:
    return edit.endswith(_VERB_ENDING)  # a few nouns do too, as 바다, which does no harm


def likeliest_lemma(
    form: str, edits: Sequence[str], scores: NDArray, verbs: Set[str], is_noun: bool = False
) -> str:
    """What the best edit that fits makes of this form, given the lemmas that training showed.

    A new verb needs a clear lead, so that 들수록 becomes 들다 and not 들수다. So does any change
    to a form that `is_noun` as it stands, as 해상도.
    """
    best, best_score = plain(form), -math.inf
    if is_noun and UNCHANGED in edits:
        best_score = scores[edits.index(UNCHANGED)] + KNOWN_NOUN_GAIN
    for index in (-scores).argsort().tolist():
        if scores[index] <= best_score:
            break
        if lemma := apply_edit(form, edits[index]):
            is_new = makes_verb(edits[index]) and bool(verbs) and lemma not in verbs
            score = scores[index] - NEW_VERB_COST * is_new
            if score > best_score:
                best, best_score = lemma, score
    return best
