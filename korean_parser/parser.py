"""A trained parser: sentences in, the same sentences out with heads, labels and tags."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from korean_parser.best.decoding import HeadSelection
from korean_parser.calibration import MIN_WORDS, Calibration, fit_calibration
from korean_parser.features import FEATURES, WordFeatures
from korean_parser.paper.decoding import StackPointer
from korean_parser.scheme import Scheme
from korean_parser.sentence import Sentence
from korean_parser.settings import Settings
from korean_parser.text.lemmas import apply_edit, likeliest_lemma, makes_verb
from korean_parser.text.splitting import Splitter
from korean_parser.views.trace import Trace
from parsing_core import InputError, PathLike
from parsing_core.batching import Arrays
from parsing_core.runtime import saving
from parsing_core.runtime.analyser import Analyser, check_length
from parsing_core.runtime.network import Network
from parsing_core.svg import Glosses
from parsing_core.vocabulary import Vocabulary

MAX_BEAM = 64


class Parser(Analyser[Sentence]):
    """Get one from `load` or `train`. It can be shared by threads, and pickled for workers."""

    package = "korean_parser"
    window_words = 30_000
    batch_words = 1200
    keep_spacing = False

    def __init__(
        self,
        settings: Settings,
        saved: saving.Description | None = None,
        word_features: WordFeatures | None = None,
    ) -> None:
        saved = saved or {}
        super().__init__(settings, saved)
        self.features = FEATURES[settings.features](settings, saved, word_features)
        self.scheme = Scheme.from_dict(saved["scheme"]) if saved else Scheme()
        self.calibration = Calibration(*saved.get("calibration", ()))
        self.decoder: StackPointer | HeadSelection
        if settings.decoder == "stack-pointer":
            self.decoder = StackPointer(settings, self.features, self.scheme)
        else:
            self.decoder = HeadSelection(settings, self.features, self.scheme)

    def parse(self, text: str) -> list[Sentence]:
        """Split running text into sentences and words, and parse them."""
        return next(self.parse_many([text]))

    def parse_many(self, texts: Iterable[str | None]) -> Iterator[list[Sentence]]:
        """One list for each text, in order, lazily. Blank, None and NaN give an empty list."""
        return self.analyse_texts(texts)

    def parse_tokens(self, tokens: Iterable[str]) -> Sentence:
        """Parse one sentence that is already split into words."""
        return next(self.analyse([Sentence.from_tokens(tokens)]))

    def parse_sentences(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """Replace heads and labels in place, and fill the lemma and POS fields that are `_`."""
        return self.analyse(sentences)

    def parse_copies(self, gold: Iterable[Sentence]) -> list[Sentence]:
        """The model's own analysis of these sentences' words. It sees none of their annotation."""
        keep_tags = self.settings.pos_tags == "given"  # but for tags that are its input
        return list(self.analyse(sentence.without_annotation(keep_tags) for sentence in gold))

    @property
    def extra_columns(self) -> list[str]:
        """Which of `upos`, `xpos` and `lemma` it predicts, beside heads and labels."""
        if isinstance(self.decoder, StackPointer):
            return []
        given = "xpos" if self.settings.pos_tags == "given" else None
        known = {**self.scheme.tags, "lemma": self.scheme.edits}
        return [name for name, classes in known.items() if len(classes) and name != given]

    def split_texts(self, texts: Iterable[str]) -> Iterator[list[Sentence]]:
        """Unparsed sentences, with tokens as this model's treebank has them."""
        for pieces in Splitter(self.scheme.tokenizer, self.keep_spacing).texts(texts):
            yield [Sentence.from_spans(*piece) for piece in pieces]

    def trace(self, sentence: str | Sentence, glosses: Glosses = None) -> Trace:
        """The stack, pointer distribution and action at each greedy step of a `paper` model."""
        if not isinstance(self.decoder, StackPointer):
            raise InputError("only a stack-pointer model has steps; train one with preset 'paper'")
        sentences = list(self.split(sentence)) if isinstance(sentence, str) else [sentence]
        if len(sentences) != 1:
            raise InputError(f"the text has {len(sentences)} sentences; trace one at a time")
        [(batch, _)] = self.batches([check_length(sentences[0])])
        forms = [word.form for word in sentences[0]]
        return Trace(self.decoder.trace(self.network, batch), forms, glosses or {})

    def calibrate(self, dev: Sequence[Sentence]) -> None:
        """Fit `confidence` to how often heads are right in these gold sentences."""
        probabilities, right = [], []
        for batch, sentences in self.batches(dev):
            parses, real = self.decoder.decode(self.network, batch), batch["mask"]
            probabilities.append(parses["confidence"][real])
            right.append(parses["heads"][real] == self.scheme.arcs(sentences)["heads"])
        if sum(map(len, right)) >= MIN_WORDS:
            self.calibration = fit_calibration(np.concatenate(probabilities), np.concatenate(right))

    def description(self) -> saving.Description:
        return super().description() | {
            "scheme": self.scheme.to_dict(),
            "vocabularies": {name: v.items for name, v in self.features.vocabularies.items()},
            "word_features": self.features.own_kinds,
            "calibration": list(self.calibration),
        }

    @property
    def vocabularies(self) -> dict[str, Vocabulary]:
        classes = {"labels": self.scheme.labels, "edits": self.scheme.edits, **self.scheme.tags}
        return {**self.features.vocabularies, **classes}

    def learn(self, sentences: Sequence[Sentence]) -> None:
        self.features.learn(sentences)
        self.scheme.learn(sentences)
        if isinstance(self.decoder, HeadSelection):
            self.scheme.learn_morphology(sentences, min(self.settings.min_count, 2))

    def encode(self, sentences: Sequence[Sentence]) -> Arrays:
        return self.features.encode(sentences)

    def annotate(self, batch: Arrays, sentences: Sequence[Sentence]) -> None:
        parses = self.decoder.decode(self.network, batch)
        unknown = np.full(batch["mask"].shape, "_").tolist()
        columns = [parses["heads"].tolist(), parses["labels"].tolist()]
        columns.append(self.calibration.apply(parses["confidence"]).round(3).tolist())
        for name, tags in self.scheme.tags.items():
            columns.append(tags.names(parses[name]) if name in parses else unknown)
        for sentence, *rows in zip(sentences, *columns, strict=True):
            sentence.forget_old_parse()
            for word, head, label, chance, upos, xpos in zip(sentence.words, *rows, strict=False):
                word.head, word.label, word.confidence = head, label, chance
                word.upos = upos if word.upos == "_" else word.upos
                word.xpos = xpos if word.xpos == "_" else word.xpos
        if "edits" in parses:
            self._fill_lemmas(sentences, parses["edits"])

    def _fill_lemmas(self, sentences: Sequence[Sentence], scores: np.ndarray) -> None:
        edits, verbs, nouns = self.scheme.edits, self.scheme.verbs, self.scheme.nouns
        best = edits.names(scores.argmax(axis=-1))
        for row, sentence in enumerate(sentences):
            for word, edit in zip(sentence.words, best[row], strict=False):
                if word.lemma != "_":
                    continue
                lemma = apply_edit(word.form, edit)
                is_noun = lemma != word.form and word.form in nouns
                if is_noun or not lemma or (makes_verb(edit) and lemma not in verbs):
                    own = scores[row, word.id - 1]
                    lemma = likeliest_lemma(word.form, edits.items, own, verbs, is_noun)
                word.lemma = lemma


def load(
    model: PathLike = "ud",
    threads: int = 1,
    *,
    keep_spacing: bool = False,
    beam: int = 1,
    word_features: WordFeatures | None = None,
) -> Parser:
    """Open a shipped model (`ud`, `sejong` or `paper-demo`), or a folder that `train` wrote.

    With `keep_spacing`, no word is cut where a space seems to be missing.
    A `paper` model keeps `beam` candidates at each step. One that was trained with
    `word_features` needs the same functions again.
    """
    saved, files = saving.load(model, Parser.package)
    parser = Parser(Settings.from_dict(saved["settings"]), saved, word_features)
    if not 1 <= beam <= MAX_BEAM:
        raise InputError(f"the beam is {beam}; give 1 to {MAX_BEAM}")
    if isinstance(parser.decoder, StackPointer):
        parser.decoder.beam = beam
    elif beam > 1:
        raise InputError(f"{model} finds its best tree without a beam; leave the beam out")
    parser.network = Network(parser.package, parser.decoder.parts, files)
    parser.keep_spacing, parser.threads = keep_spacing, threads
    return parser
