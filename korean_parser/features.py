"""What the network sees of a word: integer ids for its syllables and affixes."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import chain

import numpy as np

from korean_parser.sentence import Sentence
from korean_parser.settings import SYLLABLE_PARTS, Settings
from korean_parser.text.hangul import final_consonant
from korean_parser.text.own_features import OwnFeatures
from korean_parser.text.taggers import TAGGERS, tags_by_word
from korean_parser.text.tokens import INVISIBLE_CHARACTER
from parsing_core.batching import Arrays, once_per_form
from parsing_core.errors import InputError
from parsing_core.vocabulary import Vocabulary, count_affixes

MAX_SYLLABLES = 20
AFFIX_COUNT = 16
_HANGUL_WORD = re.compile(f"[가-힣]{{1,{MAX_SYLLABLES}}}")
_LOOKALIKES = str.maketrans("123456789“”‘’", "000000000\"\"''")
_MARKS_AROUND = re.compile(r"(\W*)(.*\w)(\W*)", re.DOTALL)
_SCRIPTS = re.compile(r"([가-힣]+)|([a-z]+)|(0+)|([一-鿿]+)|(\w)|(\W+)")
# The network's other inputs, layers and outputs.
_TAKEN_NAMES = (
    *SYLLABLE_PARTS,
    *"word syllables first_tag last_tag affixes mask context allowed pointed heads".split(),
    *"word_layer encoder root decoder attention labeller labels upos xpos".split(),
)


def normalize(form: str) -> str:
    """One spelling for what reads alike. An endless word keeps only its two ends."""
    form = (
        unicodedata.normalize("NFKC", INVISIBLE_CHARACTER.sub("", form))
        .lower()
        .translate(_LOOKALIKES)
    )
    half = MAX_SYLLABLES // 2
    return form[:half] + form[-half:] if len(form) > MAX_SYLLABLES else form or "_"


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


class Features(ABC):
    """Ids for the words of sentences, from vocabularies that the training sentences fill."""

    def __init__(
        self, settings: Settings, vocabularies: dict[str, Vocabulary], own: OwnFeatures
    ) -> None:
        self.settings, self.vocabularies, self.own = settings, vocabularies, own

    @property
    def sizes(self) -> dict[str, int]:
        return {name: len(vocabulary) for name, vocabulary in self.vocabularies.items()}

    @abstractmethod
    def learn(self, sentences: Sequence[Sentence]) -> None: ...

    @abstractmethod
    def encode(self, sentences: Sequence[Sentence]) -> Arrays:
        """A row for each word."""

    def _grow(self, name: str, counts: Counter[str]) -> None:
        vocabulary = self.vocabularies.setdefault(name, Vocabulary())
        vocabulary.grow(counts, self.settings.min_count, self.settings.max_new_features)


class AffixFeatures(Features):
    """Inputs for `AffixEmbedding`."""

    def learn(self, sentences: Sequence[Sentence]) -> None:
        if self.own.functions:
            raise InputError('word_features are parts of Eq. 7, so they need features="syllables"')
        self._grow("affixes", count_affixes(_forms(sentences), affixes))

    def encode(self, sentences: Sequence[Sentence]) -> Arrays:
        return once_per_form(_forms(sentences), self._encode_forms)

    def _encode_forms(self, forms: list[str]) -> Arrays:
        ids = self.vocabularies["affixes"].ids(chain.from_iterable(map(affixes, forms)))
        return {"affixes": ids.reshape(-1, AFFIX_COUNT)}


class SyllableFeatures(Features):
    """Inputs for `WordRepresentation` (Eq. 7), with POS tags as well for Table 2."""

    def learn(self, sentences: Sequence[Sentence]) -> None:
        for name in self.own.functions:
            if name in _TAKEN_NAMES or not name.isidentifier():
                raise InputError(f"{name!r} cannot name a word feature; try another plain word")
        frequencies = Counter(_forms(sentences))
        for name, values in self._describe(list(frequencies)).items():
            if isinstance(self.own.kinds.get(name), int):
                continue  # a ready vector needs no table
            counts: Counter[str] = Counter()
            for value, frequency in zip(values, frequencies.values(), strict=True):
                for string in [value] if isinstance(value, str) else value:
                    counts[string] += frequency
            self._grow(name, counts)
        for name, tags in self._tags(sentences).items():
            self._grow(name, Counter(tags))

    def encode(self, sentences: Sequence[Sentence]) -> Arrays:
        arrays = once_per_form(_forms(sentences), self._encode_forms)
        for name, tags in self._tags(sentences).items():
            arrays[name] = self.vocabularies[name].ids(tags)
        return arrays

    def _encode_forms(self, forms: list[str]) -> Arrays:
        arrays = {}
        for name, values in self._describe(forms).items():
            if name not in self.vocabularies:
                arrays[name] = np.array(values, np.float32)
            elif isinstance(values[0], str):
                arrays[name] = self.vocabularies[name].ids(values)
            else:
                arrays[name] = self.vocabularies[name].padded_ids(values)
        return arrays

    def _describe(self, forms: list[str]) -> dict[str, list]:
        """For each part of Eq. 7, each form's string, list of strings or vector."""
        words = [syllable_parts(form) for form in forms]
        described: dict[str, list] = {"word": [word["word"] for word in words]}
        if self.settings.cnn:
            described["syllables"] = [list(word["word"]) for word in words]
        for part in self.settings.parts:
            described[part] = [word[part] for word in words]
        return described | {name: self.own.values(name, forms) for name in self.own.functions}

    def _tags(self, sentences: Sequence[Sentence]) -> dict[str, list[str]]:
        if not self.settings.pos_tags:
            return {}
        tagged = [tags for s in sentences for tags in pos_tags(s, self.settings.pos_tags)]
        return {"first_tag": [t[0] for t in tagged], "last_tag": [t[-1] for t in tagged]}


def pos_tags(sentence: Sentence, source: str) -> list[list[str]]:
    """Each word's morpheme tags: from a tagger, or `given` in its XPOS field."""
    if source != "given":
        return tags_by_word(sentence, TAGGERS[source](sentence.text), sentence.start)
    if all(word.xpos == "_" for word in sentence):
        where = f"{sentence.source}: " if sentence.source else ""
        raise InputError(f"{where}this model needs POS tags; give a treebank with XPOS filled in")
    return [word.xpos.split("+") for word in sentence]


def _forms(sentences: Sequence[Sentence]) -> list[str]:
    return [word.form for sentence in sentences for word in sentence.words]


FEATURES: dict[str, type[Features]] = {"affixes": AffixFeatures, "syllables": SyllableFeatures}
