"""What the network sees of a word: integer ids for its syllables and affixes."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np

from korean_parser.sentence import Sentence
from korean_parser.settings import SYLLABLE_PARTS, Settings
from korean_parser.text.taggers import TAGGERS, tags_by_word
from korean_parser.text.tokens import INVISIBLE_CHARACTER, final_consonant
from parsing_core import InputError
from parsing_core.batching import Arrays, once_per_form
from parsing_core.runtime.analyser import LayerMaker
from parsing_core.vocabulary import Vocabulary, count_affixes

# A user's further parts of Eq. 7. Each name's function gives a string, strings or a vector.
WordFeatures = Mapping[str, Callable[[str], Any]]
STRING, STRINGS = "a string", "a list of strings"
Kind = str | int  # one of those two, or the length of the vector

MAX_SYLLABLES = 20
AFFIX_COUNT = 16
_HANGUL_WORD = re.compile(f"[가-힣]{{1,{MAX_SYLLABLES}}}")
_LOOKALIKES = str.maketrans("123456789“”‘’", "000000000\"\"''")
_MARKS_AROUND = re.compile(r"(\W*)(.*\w)(\W*)", re.DOTALL)
_SCRIPTS = re.compile(r"([가-힣]+)|([a-z]+)|(0+)|([一-鿿]+)|(\w)|(\W+)")
_consonant = cache(final_consonant)
# The network's other inputs, layers and outputs.
_TAKEN_NAMES = (
    *SYLLABLE_PARTS,
    *"word syllables first_tag last_tag affixes mask context allowed pointed heads".split(),
    *"word_layer encoder root decoder attention labeller labels upos xpos pretrained".split(),
)


def normalize(form: str) -> str:
    """One spelling for what reads alike. An endless word keeps only its two ends."""
    form = unicodedata.normalize("NFKC", INVISIBLE_CHARACTER.sub("", form))
    form, half = form.lower().translate(_LOOKALIKES), MAX_SYLLABLES // 2
    return form[:half] + form[-half:] if len(form) > MAX_SYLLABLES else form or "_"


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
        f"C{_consonant(before_last)} {_consonant(last)}",
        f"S{scripts} {min(len(word), 7)}",
        opening, closing,
    )  # fmt: skip


class Features(ABC):
    """Ids for the words of sentences, from vocabularies that the training sentences fill."""

    def __init__(
        self, settings: Settings, saved: dict[str, Any], word_features: WordFeatures | None
    ) -> None:
        self.settings = settings
        tables = saved.get("vocabularies", {})
        self.vocabularies = {name: Vocabulary(items) for name, items in tables.items()}
        # A model stores only the kinds of a user's features, as loading it must run no code.
        self.own_functions = dict(word_features or {})
        self.own_kinds: dict[str, Kind] = dict(saved.get("word_features", {}))
        if saved and set(self.own_kinds) != set(self.own_functions):
            wanted = ", ".join(f"{name!r}: function" for name in self.own_kinds)
            remedy = f"in Python, pass word_features={{{wanted}}}" if wanted else "leave them out"
            raise InputError(f"this model was trained with other word features; {remedy}")

    @property
    def sizes(self) -> dict[str, int]:
        return {name: len(vocabulary) for name, vocabulary in self.vocabularies.items()}

    @abstractmethod
    def learn(self, sentences: Sequence[Sentence]) -> None: ...

    @abstractmethod
    def encode(self, sentences: Sequence[Sentence]) -> Arrays:
        """A row for each word."""

    @abstractmethod
    def embed(self, rows: Arrays, own_layer: LayerMaker) -> tuple[dict[str, Any], Any]:
        """A network's inputs for such `rows` as `encode` gives, and the words' vectors."""

    def _layer_arguments(self) -> tuple[int, int, float, float]:
        """A word layer's width, units, dropout and rare_dropout."""
        s = self.settings
        return s.embedding_width, 2 * s.encoder_units, s.feature_dropout, s.rare_dropout

    def _grow(self, name: str, counts: Counter[str]) -> None:
        vocabulary = self.vocabularies.setdefault(name, Vocabulary())
        vocabulary.grow(counts, self.settings.min_count, self.settings.max_new_features)


class AffixFeatures(Features):
    """Inputs for `AffixEmbedding`."""

    def learn(self, sentences: Sequence[Sentence]) -> None:
        if self.own_functions:
            raise InputError('word_features are parts of Eq. 7, so they need features="syllables"')
        self._grow("affixes", count_affixes(_forms(sentences), affixes))

    def encode(self, sentences: Sequence[Sentence]) -> Arrays:
        return once_per_form(_forms(sentences), self._encode_forms)

    def embed(self, rows: Arrays, own_layer: LayerMaker) -> tuple[dict[str, Any], Any]:
        from parsing_core.layers import AffixEmbedding
        from parsing_core.layers.base import ids_input, named

        if own_layer:
            layer = own_layer(self.sizes)
        else:  # the mask is an input of its own, so that ONNX can do without it
            layer = AffixEmbedding(self.sizes["affixes"], *self._layer_arguments(), mask_zero=False)
        ids = ids_input("affixes", AFFIX_COUNT)
        return {"affixes": ids}, named(layer, "word_layer")(ids)

    def _encode_forms(self, forms: list[str]) -> Arrays:
        ids = self.vocabularies["affixes"].ids(chain.from_iterable(map(affixes, forms)))
        return {"affixes": ids.reshape(-1, AFFIX_COUNT)}


class SyllableFeatures(Features):
    """Inputs for `WordRepresentation` (Eq. 7), with POS tags as well for Table 2."""

    def learn(self, sentences: Sequence[Sentence]) -> None:
        for name in self.own_functions:
            if name in _TAKEN_NAMES or not name.isidentifier():
                raise InputError(f"{name!r} cannot name a word feature; try another plain word")
        frequencies = Counter(_forms(sentences))
        for name, values in self._describe(list(frequencies)).items():
            if isinstance(self.own_kinds.get(name), int):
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

    def embed(self, rows: Arrays, own_layer: LayerMaker) -> tuple[dict[str, Any], Any]:
        import keras

        from korean_parser.layers import WordRepresentation
        from parsing_core.layers.base import named

        sequences = [name for name, kind in self.own_kinds.items() if kind == STRINGS]
        vectors = {name: kind for name, kind in self.own_kinds.items() if isinstance(kind, int)}
        inputs = {}
        rows = {name: array for name, array in rows.items() if name != "pretrained"}
        for name, array in rows.items():
            # Words differ in their number of syllables, so that axis is left open.
            shape = (None,) if name in ("syllables", *sequences) else array.shape[1:]
            inputs[name] = keras.Input((None, *shape), dtype=array.dtype.name, name=name)
        if own_layer:
            layer = own_layer(self.sizes)
        else:
            layer = WordRepresentation(self.sizes, *self._layer_arguments(), sequences, vectors)
        words = named(layer, "word_layer")(inputs)
        if isinstance(layer, WordRepresentation):
            layer.initialize_by_frequency(rows)
        return inputs, words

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
        for name, function in self.own_functions.items():
            described[name] = own_values(name, function, forms, self.own_kinds)
        return described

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


def own_values(
    name: str, function: Callable[[str], Any], forms: Sequence[str], kinds: dict[str, Kind]
) -> list[Any]:
    """The function's result for each form. The first one ever is noted in `kinds`."""
    values = [function(form) for form in forms]
    for form, value in zip(forms, values, strict=True):
        kind = _kind(value)
        if kind is None or kind != kinds.setdefault(name, kind):
            raise InputError(
                f"the word feature {name!r} gave {value!r:.60} for {form!r}; for all words "
                f"alike, give {STRING}, {STRINGS}, or a vector of finite numbers of one length"
            )
    return values


def _kind(value: Any) -> Kind | None:
    if isinstance(value, str):
        return STRING
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return STRINGS
    vector = np.asarray(value)
    is_vector = vector.ndim == 1 and vector.dtype.kind in "biuf" and np.isfinite(vector).all()
    return len(vector) if is_vector else None


def _forms(sentences: Sequence[Sentence]) -> list[str]:
    return [word.form for sentence in sentences for word in sentence.words]


FEATURES: dict[str, type[Features]] = {"affixes": AffixFeatures, "syllables": SyllableFeatures}
