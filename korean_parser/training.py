"""Train a parser from nothing, or fine-tune one."""

from __future__ import annotations

import copy
import logging
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from korean_parser.evaluation.scoring import evaluate
from korean_parser.features import FEATURES
from korean_parser.formats import Treebank, read_corpus
from korean_parser.parser import DECODERS, PACKAGE, Parser, load
from korean_parser.scheme import Scheme
from korean_parser.sentence import Sentence
from korean_parser.settings import PRESETS, Settings
from korean_parser.trees import are_trees
from parsing_core.batching import WordRows
from parsing_core.checks import MAX_SENTENCE_WORDS
from parsing_core.errors import InputError
from parsing_core.files.text import PathLike
from parsing_core.runtime.network import Network
from parsing_core.schedule import choose_settings, hold_out, training_run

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
    word_layer: Callable[[dict[str, int]], Layer] | None = None,
    encoder: Callable[[], Layer] | None = None,
    attention: Callable[[], Layer] | None = None,
    callbacks: Sequence[Callback] = (),
    encoding: str | None = None,
    progress: bool = True,
) -> Parser:
    """Train on a file, a catalogue name or sentences, and return the best epoch on `dev`.

    With `out`, the model is saved there, and an interrupted run resumes when it is repeated.
    `word_layer`, `encoder` and `attention` make layers to use in place of the preset's; see
    docs/api.md for what each is called with.
    """
    base = start_from if start_from is None or isinstance(start_from, Parser) else load(start_from)
    settings = choose_settings(PRESETS, preset, base.settings if base else None, epochs)
    with training_run(out, base.network if base else None) as checkpoint:
        sentences = _only_trees(read_corpus(train, "train", encoding))
        if dev is None:
            sentences, dev_sentences = hold_out(sentences, seed)
        else:
            dev_sentences = _only_trees(read_corpus(dev, "dev", encoding))

        vocabularies = copy.deepcopy(base.features.vocabularies) if base else {}
        features = FEATURES[settings.features](settings, vocabularies)
        features.learn(sentences)
        # A corpus with no label in common follows other conventions, which replace the model's.
        same_scheme = base and base.scheme.shares_labels_with(sentences)
        scheme = Scheme.from_dict(base.scheme.to_dict()) if base and same_scheme else Scheme()
        scheme.learn(sentences)
        decoder = DECODERS[settings.decoder](settings, scheme)
        rows = WordRows(features.encode(sentences), [len(sentence) for sentence in sentences])
        examples = [decoder.example(s, rows.sentence(i)) for i, s in enumerate(sentences)]

        # Imported only now, as it takes seconds and a fault in the files should be told at once.
        import keras

        from korean_parser.model import build_network
        from parsing_core.training import copy_weights, fit

        keras.utils.set_random_seed(seed)
        model = build_network(features, decoder, rows.arrays, word_layer, encoder, attention)
        if base:
            copy_weights(base.model, model)
        parser = Parser(features, decoder, Network(model, PACKAGE))
        parser.history = fit(
            model,
            decoder.losses(),
            examples,
            lambda: evaluate(dev_sentences, parser).las_full,
            settings.schedule,
            seed=seed,
            callbacks=callbacks,
            checkpoint=checkpoint,
            progress=progress,
        )
        if out is not None:
            parser.save(out)
    return parser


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
