"""Train a chunker from nothing, or fine-tune one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from khasi_chunker.bio import repaired
from khasi_chunker.chunker import PACKAGE, TAGGERS, Chunker, load
from khasi_chunker.evaluation.scoring import evaluate, require_tags
from khasi_chunker.formats import Corpus, read_corpus
from khasi_chunker.paper.hmm import HmmTagger
from khasi_chunker.sentence import Sentence
from khasi_chunker.settings import FEATURES, PRESETS, Settings
from khasi_chunker.tagger import LayerMaker
from parsing_core.batching import WordRows
from parsing_core.checks import check_length
from parsing_core.errors import InputError
from parsing_core.files.text import PathLike
from parsing_core.runtime.network import Network
from parsing_core.schedule import choose_settings, hold_out, training_run

if TYPE_CHECKING:
    from keras.callbacks import Callback


def train(
    train: Corpus,
    dev: Corpus | None = None,
    *,
    out: PathLike | None = None,
    preset: str | Settings | None = None,
    features: str | None = None,
    np_vp: bool = False,
    start_from: PathLike | Chunker | None = None,
    epochs: int | None = None,
    seed: int = 0,
    word_layer: LayerMaker = None,
    encoder: LayerMaker = None,
    callbacks: Sequence[Callback] = (),
    encoding: str | None = None,
    progress: bool = True,
) -> Chunker:
    """Train on a file, a catalogue name or sentences, and return the best epoch on `dev`.

    With `out`, the model is saved there, and an interrupted run resumes when it is repeated.
    `word_layer` and `encoder` make layers to use in place of the preset's; see docs/api.md for
    what each is called with.
    """
    base = start_from if start_from is None or isinstance(start_from, Chunker) else load(start_from)
    settings = choose_settings(PRESETS, preset, base.settings if base else None, epochs)
    if features not in (None, *([settings.features] if base else FEATURES)):
        choices = (
            f"the model to fine-tune reads {settings.features}"
            if base
            else f"choose from {FEATURES}"
        )
        raise InputError(f"features cannot be {features!r}; {choices}")
    settings = replace(
        settings, features=features or settings.features, np_vp=np_vp or settings.np_vp
    )

    with training_run(out, base.network if base else None) as checkpoint:
        sentences = _read(train, "train", settings, encoding)
        if dev is None:
            sentences, dev_sentences = hold_out(sentences, seed)
        else:
            dev_sentences = _read(dev, "dev", settings, encoding)
        if base:
            sentences = _with_chunks_from(base, sentences)

        tagger = TAGGERS[settings.tagger](settings, base.tagger.to_dict() if base else None)
        tagger.learn(sentences)
        rows = WordRows(tagger.encode(sentences), [len(sentence) for sentence in sentences])
        examples = [(rows.sentence(i), tagger.targets(s)) for i, s in enumerate(sentences)]
        pos_tagger = None
        if "pos" in settings.features:
            pos_tagger = HmmTagger(sentences, settings.use_capitals)
            if base and base.pos_tagger:
                pos_tagger.hmm.add(base.pos_tagger.hmm.to_dict())

        # Imported only now, as it takes seconds and a fault in the files should be told at once.
        import keras

        from parsing_core.training import copy_weights, fit

        keras.utils.set_random_seed(seed)
        model = tagger.build(word_layer, encoder)
        if base:
            copy_weights(base.model, model)
        chunker = Chunker(tagger, Network(model, PACKAGE), pos_tagger)
        chunker.history = fit(
            model,
            tagger.losses(model),
            examples,
            lambda: _dev_score(chunker, dev_sentences),
            settings.schedule,
            seed=seed,
            callbacks=callbacks,
            checkpoint=checkpoint,
            progress=progress,
        )
        if out is not None:
            chunker.save(out)
    return chunker


def _read(source: Corpus, split: str, settings: Settings, encoding: str | None) -> list[Sentence]:
    sentences = read_corpus(source, split, np_vp=settings.np_vp, encoding=encoding)
    require_tags(sentences)
    for sentence in map(check_length, sentences):
        if "pos" in settings.features and not (sentence.pos and sentence.tags):
            remedy = "to learn from just one kind, use --preset best --features words"
            raise InputError(f"{sentence.source}: POS and chunk tags are both needed; {remedy}")
    return [replace(s, tags=repaired(s.tags)) if s.tags else s for s in sentences]


def _with_chunks_from(base: Chunker, sentences: list[Sentence]) -> list[Sentence]:
    """Where only POS tags are given, the base's own chunks stop it from forgetting how to chunk."""
    chunked = base.chunk_sentences(replace(s) for s in sentences if not s.tags)
    return [sentence if sentence.tags else next(chunked) for sentence in sentences]


def _dev_score(chunker: Chunker, sentences: list[Sentence]) -> float:
    scores = evaluate(sentences, chunker)
    return scores.f1 if scores.chunks else scores.pos_accuracy or 0.0
