"""Train a parser from nothing, or fine-tune one."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from korean_parser.evaluation import column_scores
from korean_parser.features import WordFeatures
from korean_parser.formats import Treebank, read_corpus
from korean_parser.parser import Parser, load
from korean_parser.scheme import Scheme
from korean_parser.sentence import Sentence
from korean_parser.settings import PRESETS, Settings
from korean_parser.trees import are_trees
from parsing_core import InputError, PathLike
from parsing_core.checks import MAX_SENTENCE_WORDS
from parsing_core.corpora import MIN_SENTENCES_TO_HOLD_OUT
from parsing_core.fine_tuning import for_fine_tuning
from parsing_core.runtime.analyser import LayerMaker, OwnLayers
from parsing_core.runtime.network import require_keras
from parsing_core.settings import choose_settings
from parsing_core.vocabulary import Labels

MIN_LEMMA_SCORE = 90  # on dev, of a fine-tuned model whose base gave no lemmas
logger = logging.getLogger(__name__)


def train(
    train: Treebank,
    dev: Treebank | None = None,
    *,
    out: PathLike | None = None,
    preset: str | Settings | None = None,
    start_from: PathLike | Parser | None = None,
    pretrained: PathLike | None = None,
    epochs: int | None = None,
    seed: int = 0,
    word_features: WordFeatures | None = None,
    word_layer: LayerMaker = None,
    encoder: LayerMaker = None,
    attention: LayerMaker = None,
    callbacks: Sequence[Any] = (),
    encoding: str | None = None,
    progress: bool = True,
) -> Parser:
    """Train on a file, a catalogue name or sentences, and return the best epoch on `dev`.

    With `out`, the model is saved there, and an interrupted run resumes when it is repeated.
    `pretrained` is a Hugging Face encoder, or its folder, whose vectors join each word's own.
    `word_features` add parts to Eq. 7. `word_layer`, `encoder` and `attention` make layers to use
    in place of the preset's. See docs/extending.md for what each is called with.
    """
    if isinstance(start_from, Parser | None):
        base = start_from
    else:
        base = load(start_from, word_features=word_features)
    settings = choose_settings(PRESETS, preset, base.settings if base else None, epochs)
    sentences = only_trees(read_corpus(train, "train", encoding))
    dev_sentences = None if dev is None else only_trees(read_corpus(dev, "dev", encoding))
    if base and not isinstance(preset, Settings):
        settings = for_fine_tuning(
            settings, training_scores(sentences, base), sentences, dev is not None
        )
    saved = None
    if base:
        word_features = word_features or base.features.own_functions
        saved = base.description()
        if base.scheme.is_foreign_to(sentences):  # only lemmas are alike in all conventions
            kept = {name: saved["scheme"][name] for name in ("edits", "verbs", "nouns")}
            saved["scheme"] = Scheme().to_dict() | kept
    parser = Parser(settings, saved, word_features)

    # Imported only now, as it takes seconds and a fault in the files should be told at once.
    require_keras()
    from parsing_core.training import Training

    own = OwnLayers(word_layer, encoder, attention)
    training = Training(
        parser, parser.decoder, own, base, pretrained, out, seed, callbacks, progress
    )
    training.run(sentences, dev_sentences, training_scores, _completed, _finish)
    return parser


def training_scores(sentences: Sequence[Sentence], parser: Parser) -> dict[str, float]:
    return column_scores(sentences, parser.parse_copies(sentences), parser.extra_columns)


def _completed(parser: Parser, base: Parser, sentences: list[Sentence]) -> list[Sentence]:
    """Copies in which the base fills the blanks, so that no column that it predicts is forgotten.

    A few corrections cannot teach a column that the base lacks, so there they are left blank.
    """
    is_foreign = base.scheme.is_foreign_to(sentences)
    is_few = len(sentences) < MIN_SENTENCES_TO_HOLD_OUT
    too_hard = {"upos", "xpos", "lemma"} if parser.settings.schedule.enough else {"lemma"}
    left_blank = too_hard - {*base.extra_columns} if is_few else set()
    columns, completed = {*parser.extra_columns, *left_blank}, []
    for sentence, parse in zip(sentences, base.parse_copies(sentences), strict=True):
        words = [replace(word) for word in sentence]
        for word, guess in zip(words, parse, strict=True):
            if word.label == "_" and word.head == guess.head and not is_foreign:
                word.label = guess.label
            for name in columns:
                if getattr(word, name) == "_" or name in left_blank:
                    setattr(word, name, getattr(guess, name))
        completed.append(replace(sentence, words=words))
    return completed


def _finish(parser: Parser, base: Parser | None, dev: list[Sentence]) -> None:
    parser.calibrate(dev)
    has_new_lemmas = base and parser.scheme.edits.items and "lemma" not in base.extra_columns
    if has_new_lemmas and training_scores(dev, parser).get("lemmas", 0) < MIN_LEMMA_SCORE:
        logger.warning("The lemmas were not learnt well enough, so this model gives none.")
        parser.scheme.edits = Labels()


def is_tree(sentence: Sentence) -> bool:
    length = len(sentence)
    if any(w.head is None or w.head == w.id or not 0 <= w.head <= length for w in sentence):
        return False
    return bool(are_trees(np.array([[(w.head or w.id) - 1 for w in sentence]]))[0])


def only_trees(sentences: list[Sentence]) -> list[Sentence]:
    usable = [
        0 < len(sentence) <= MAX_SENTENCE_WORDS and is_tree(sentence) for sentence in sentences
    ]
    if not all(usable):
        first = sentences[usable.index(False)].source or f"sentence {usable.index(False) + 1}"
        rule = f"one root, no cycle, every head in range and {MAX_SENTENCE_WORDS:,} words at most"
        if not any(usable):
            raise InputError(f"{first}: no sentence is a tree; each needs {rule}")
        message = "Skipped %d of %d sentences, the first at %s. A tree needs %s."
        logger.warning(message, usable.count(False), len(usable), first, rule)
    return [sentence for sentence, keep in zip(sentences, usable, strict=True) if keep]
