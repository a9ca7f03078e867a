"""Train a parser from nothing, or fine-tune one."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from korean_parser.evaluation.scoring import evaluate
from korean_parser.formats import Treebank, read_corpus
from korean_parser.parser import DECODERS, Parser, load
from korean_parser.sentence import Sentence
from korean_parser.settings import PRESETS, Settings
from korean_parser.text.own_features import WordFeatures
from korean_parser.trees import are_trees
from parsing_core.checks import MAX_SENTENCE_WORDS
from parsing_core.errors import InputError
from parsing_core.files.text import PathLike
from parsing_core.runtime.saving import check_destination
from parsing_core.schedule import hold_out
from parsing_core.settings import choose_settings, fine_tuning_on

if TYPE_CHECKING:
    from keras.callbacks import Callback
    from keras.layers import Layer

logger = logging.getLogger(__name__)


def train(
    train: Treebank,
    dev: Treebank | None = None,
    *,
    out: PathLike | None = None,
    preset: str | Settings | None = None,
    start_from: PathLike | Parser | None = None,
    epochs: int | None = None,
    seed: int = 0,
    word_features: WordFeatures | None = None,
    word_layer: Callable[[dict[str, int]], Layer] | None = None,
    encoder: Callable[[], Layer] | None = None,
    attention: Callable[[], Layer] | None = None,
    callbacks: Sequence[Callback] = (),
    encoding: str | None = None,
    progress: bool = True,
) -> Parser:
    """Train on a file, a catalogue name or sentences, and return the best epoch on `dev`.

    With `out`, the model is saved there, and an interrupted run resumes when it is repeated.
    `word_features` add parts to Eq. 7. `word_layer`, `encoder` and `attention` make layers to use
    in place of the preset's. See docs/extending.md for what each is called with.
    """
    if isinstance(start_from, Parser | None):
        base = start_from
    else:
        base = load(start_from, word_features=word_features)
    settings = choose_settings(PRESETS, preset, base.settings if base else None, epochs)
    if out is not None:
        check_destination(out, base.network if base else None)

    sentences = _only_trees(read_corpus(train, "train", encoding))
    if base:
        settings = fine_tuning_on(len(sentences), settings, preset)
    if dev is None:
        sentences, dev_sentences = hold_out(sentences, seed)
    else:
        dev_sentences = _only_trees(read_corpus(dev, "dev", encoding))
    if base:
        word_features = word_features or base.features.own.functions
        sentences = _with_labels_from(base, sentences)
    decoder = DECODERS[settings.preset](
        settings, base.description() if base else None, word_features
    )
    decoder.learn(sentences)
    parser = Parser(decoder)

    # Imported only now, as it takes seconds and a fault in the files should be told at once.
    from parsing_core.training import train_network

    train_network(
        parser,
        sentences,
        dev_sentences,
        _dev_score,
        base=base,
        own_layers={"word_layer": word_layer, "encoder": encoder, "attention": attention},
        out=out,
        seed=seed,
        callbacks=callbacks,
        progress=progress,
    )
    return parser


def _with_labels_from(base: Parser, sentences: list[Sentence]) -> list[Sentence]:
    """Where only heads are given, the base's own labels stop it from forgetting how to label."""
    if any(word.label != "_" for sentence in sentences for word in sentence):
        return sentences
    keep_tags = base.settings.pos_tags == "given"
    parses = base.parse_sentences(s.without_annotation(keep_tags) for s in sentences)
    labelled = []
    for sentence, parse in zip(sentences, parses, strict=True):
        words = [
            replace(word, label=guess.label) if word.head == guess.head else word
            for word, guess in zip(sentence, parse, strict=True)
        ]
        labelled.append(replace(sentence, words=words))
    return labelled


def _dev_score(sentences: Sequence[Sentence], parser: Parser) -> float:
    scores = evaluate(sentences, parser)
    return scores.uas if "_" in scores.uas_by_label else scores.las_full


def is_tree(sentence: Sentence) -> bool:
    length = len(sentence)
    if any(w.head is None or w.head == w.id or not 0 <= w.head <= length for w in sentence):
        return False
    return bool(are_trees(np.array([[(w.head or w.id) - 1 for w in sentence]]))[0])


def _only_trees(sentences: list[Sentence]) -> list[Sentence]:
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
