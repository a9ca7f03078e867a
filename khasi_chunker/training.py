"""Train a chunker from nothing, or fine-tune one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from khasi_chunker.bio import repaired
from khasi_chunker.chunker import TAGGERS, Chunker, load
from khasi_chunker.evaluation.scoring import gold_and_chunked, require_tags, score
from khasi_chunker.formats import Corpus, read_corpus
from khasi_chunker.paper.hmm import HmmTagger
from khasi_chunker.sentence import Sentence
from khasi_chunker.settings import PRESETS, Settings
from parsing_core.checks import check_length
from parsing_core.errors import InputError
from parsing_core.files.text import PathLike
from parsing_core.runtime.saving import check_destination
from parsing_core.schedule import hold_out
from parsing_core.settings import choose_settings, fine_tuning_on

if TYPE_CHECKING:
    from keras.callbacks import Callback

    from parsing_core.layers.base import LayerMaker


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
    `word_layer` and `encoder` make layers to use in place of the preset's; see docs/extending.md
    for what each is called with.
    """
    base = start_from if isinstance(start_from, Chunker | None) else load(start_from)
    settings = choose_settings(PRESETS, preset, base.settings if base else None, epochs)
    if features not in (None, settings.features):
        if base:
            problem = f"the model to fine-tune reads {settings.features}"
            raise InputError(f"features cannot be {features!r}; {problem}")
        settings = replace(settings, features=features)
        settings.check()
    settings = replace(settings, np_vp=np_vp or settings.np_vp)
    if word_layer and settings.preset == "best" and "words" not in settings.features:
        raise InputError("word_layer changes nothing without words among the features")
    if out is not None:
        check_destination(out, base.network if base else None)

    sentences = _read(train, "train", settings, encoding)
    if base:
        settings = fine_tuning_on(len(sentences), settings, preset)
    if dev is None:
        sentences, dev_sentences = hold_out(sentences, seed)
    else:
        dev_sentences = _read(dev, "dev", settings, encoding)
    if base:
        sentences = _with_chunks_from(base, sentences)
    tagger = TAGGERS[settings.preset](settings, base.tagger.to_dict() if base else None)
    tagger.learn(sentences)
    chunker = Chunker(tagger, _pos_tagger(sentences, settings, base))

    # Imported only now, as it takes seconds and a fault in the files should be told at once.
    from parsing_core.training import train_network

    train_network(
        chunker,
        sentences,
        dev_sentences,
        _dev_score,
        base=base,
        own_layers={"word_layer": word_layer, "encoder": encoder},
        out=out,
        seed=seed,
        callbacks=callbacks,
        progress=progress,
    )
    return chunker


def _pos_tagger(
    sentences: list[Sentence], settings: Settings, base: Chunker | None
) -> HmmTagger | None:
    if "pos" not in settings.features:
        return None
    pos_tagger = HmmTagger(sentences, settings.use_capitals)
    if base and base.pos_tagger:
        pos_tagger.hmm.add(base.pos_tagger.hmm.to_dict())
    return pos_tagger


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


def _dev_score(sentences: Sequence[Sentence], chunker: Chunker) -> float:
    scores = score(*gold_and_chunked(sentences, chunker))
    if chunker.settings.schedule.enough and scores.chunks and scores.pos_accuracy is not None:
        return min(scores.f1, scores.pos_accuracy)  # a corrected POS tag must be learnt too
    return scores.f1 if scores.chunks else scores.pos_accuracy or 0.0
