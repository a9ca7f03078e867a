"""What the network sees of a word: integer ids for its syllables and affixes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import chain

from korean_parser.sentence import Sentence
from korean_parser.settings import Settings
from korean_parser.text.taggers import pos_tags
from korean_parser.text.tokens import INVISIBLE_CHARACTER
from parsing_core.batching import Arrays, once_per_form, pad
from parsing_core.vocabulary import Vocabulary, count_affixes

MAX_SYLLABLES = 20
AFFIX_COUNT = 16
_HANGUL_WORD = re.compile(f"[가-힣]{{1,{MAX_SYLLABLES}}}")
_LOOKALIKES = str.maketrans("123456789“”‘’", "000000000\"\"''")
_MARKS_AROUND = re.compile(r"(\W*)(.*\w)(\W*)", re.DOTALL)
_SCRIPTS = re.compile(r"([가-힣]+)|([a-z]+)|(0+)|([一-鿿]+)|(\w)|(\W+)")


def normalize(form: str) -> str:
    """One spelling for what reads alike. An endless word keeps only its two ends."""
    form = (
        unicodedata.normalize("NFKC", INVISIBLE_CHARACTER.sub("", form))
        .lower()
        .translate(_LOOKALIKES)
    )
    half = MAX_SYLLABLES // 2
    return form[:half] + form[-half:] if len(form) > MAX_SYLLABLES else form or "_"


def final_consonant(syllable: str) -> int:
    """0 for an open syllable, 1 to 27 for its final consonant, and -1 if it is not Hangul."""
    return (ord(syllable) - ord("가")) % 28 if "가" <= syllable <= "힣" else -1


@cache
def _consonant_name(syllable: str) -> str:
    return str(final_consonant(syllable))


@cache
def _shape(scripts: str, length: int) -> str:
    return f"S{scripts} {min(length, 7)}"


def syllable_parts(form: str) -> dict[str, str]:
    """The strings that Eq. 7 looks up, apart from the syllables themselves."""
    word = normalize(form)
    ends = {"first": word[:1], "first_two": word[:2], "last_two": word[-2:], "last": word[-1:]}
    return {"word": word, **ends}


def affixes(form: str) -> tuple[str, ...]:
    """The strings that `best` looks up, all in one table."""
    word, opening, closing, scripts = form, "L", "R", "1"
    if not _HANGUL_WORD.fullmatch(form):
        word = normalize(form)
        if parts := _MARKS_AROUND.fullmatch(word):  # an eojeol's punctuation would hide its ending
            before, word, after = parts.groups()
            opening, closing = "L" + before[-1:], "R" + after[:1] + after[1:][-1:]
        scripts = "".join([str(run.lastindex) for run in _SCRIPTS.finditer(word)][-3:])
    last, before_last = word[-1], word[-2:-1]
    return (
        # Unmarked, so that 학교 is one entry as a word and as the stem of 학교에서.
        word, word[:1], word[:2], word[:3], word[:-1], word[:-2],
        "E" + last, "E" + word[-2:], "E" + word[-3:],
        "M" + word[1:2], "M" + before_last, "M" + word[-3:-1],
        # Endings such as -ㄴ, -ㄹ and -ㅆ- are only the final consonant of a syllable.
        f"C{_consonant_name(before_last)} {_consonant_name(last)}",
        _shape(scripts, len(word)),
        opening, closing,
    )  # fmt: skip


class AffixFeatures:
    """Inputs for `AffixEmbedding`."""

    def __init__(self, settings: Settings, vocabularies: dict[str, Vocabulary]) -> None:
        self.settings = settings
        self.vocabularies = vocabularies or {"affixes": Vocabulary()}

    def learn(self, sentences: Sequence[Sentence]) -> None:
        counts = count_affixes((w.form for s in sentences for w in s.words), affixes)
        settings = self.settings
        self.vocabularies["affixes"].grow(counts, settings.min_count, settings.max_new_features)

    def encode(self, sentences: Sequence[Sentence]) -> Arrays:
        """A row for each word."""
        return once_per_form([w.form for s in sentences for w in s.words], self._encode_forms)

    def _encode_forms(self, forms: list[str]) -> Arrays:
        ids = self.vocabularies["affixes"].ids(chain.from_iterable(map(affixes, forms)))
        return {"affixes": ids.reshape(-1, AFFIX_COUNT)}


class SyllableFeatures:
    """Inputs for `WordRepresentation` (Eq. 7), with POS tags as well for Table 2."""

    def __init__(self, settings: Settings, vocabularies: dict[str, Vocabulary]) -> None:
        self.settings = settings
        tags = ("first_tag", "last_tag") if settings.pos_tags else ()
        names = ("word", "syllables", *settings.parts, *tags)
        self.vocabularies = vocabularies or {name: Vocabulary() for name in names}

    def learn(self, sentences: Sequence[Sentence]) -> None:
        words = self._describe(sentences)
        for name, vocabulary in self.vocabularies.items():
            if name == "syllables":
                counts = Counter(syllable for word in words for syllable in word["word"])
            else:
                counts = Counter(word[name] for word in words)
            vocabulary.grow(counts, self.settings.min_count, self.settings.max_new_features)

    def encode(self, sentences: Sequence[Sentence]) -> Arrays:
        """A row for each word."""
        words = self._describe(sentences)
        return {
            name: pad([vocabulary.ids(word["word"]) for word in words])
            if name == "syllables"
            else vocabulary.ids(word[name] for word in words)
            for name, vocabulary in self.vocabularies.items()
        }

    def _describe(self, sentences: Sequence[Sentence]) -> list[dict[str, str]]:
        words = [syllable_parts(word.form) for sentence in sentences for word in sentence]
        if self.settings.pos_tags:
            tagged = chain.from_iterable(pos_tags(s, self.settings.pos_tags) for s in sentences)
            for word, tags in zip(words, tagged, strict=True):
                word.update(first_tag=tags[0], last_tag=tags[-1])
        return words


Features = AffixFeatures | SyllableFeatures
FEATURES: dict[str, type[Features]] = {"affixes": AffixFeatures, "syllables": SyllableFeatures}
