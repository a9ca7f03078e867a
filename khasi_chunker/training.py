"""Train a chunker from nothing, or fine-tune one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from khasi_chunker.bio import repaired
from khasi_chunker.chunker import Chunker, load
from khasi_chunker.evaluation import gold_and_chunked, require_tags, score
from khasi_chunker.formats import Corpus, read_corpus
from khasi_chunker.sentence import Sentence
from khasi_chunker.settings import PRESETS, Settings
from parsing_core import InputError, PathLike
from parsing_core.fine_tuning import for_fine_tuning
from parsing_core.runtime.analyser import LayerMaker, OwnLayers, check_length
from parsing_core.runtime.network import require_keras
from parsing_core.settings import choose_settings


def train(
    train: Corpus,
    dev: Corpus | None = None,
    *,
    out: PathLike | None = None,
    preset: str | Settings | None = None,
    features: str | None = None,
    np_vp: bool = False,
    start_from: PathLike | Chunker | None = None,
    pretrained: PathLike | None = None,
    epochs: int | None = None,
    seed: int = 0,
    word_layer: LayerMaker = None,
    encoder: LayerMaker = None,
    callbacks: Sequence[Any] = (),
    encoding: str | None = None,
    progress: bool = True,
) -> Chunker:
    """Train on a file, a catalogue name or sentences, and return the best epoch on `dev`.

    With `out`, the model is saved there, and an interrupted run resumes when it is repeated.
    `pretrained` is a Hugging Face encoder, or its folder, whose vectors join each word's own.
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
    reads_words = "words" in settings.features
    if not reads_words and (pretrained or (word_layer and settings.preset == "best")):
        raise InputError(
            "pretrained and word_layer need preset best, with words among its features"
        )

    sentences = _read(train, "train", settings, encoding)
    dev_sentences = None if dev is None else _read(dev, "dev", settings, encoding)
    if base and not isinstance(preset, Settings):
        settings = for_fine_tuning(
            settings, training_scores(sentences, base), sentences, dev is not None
        )
    chunker = Chunker(settings, base.description() if base else None)

    # Imported only now, as it takes seconds and a fault in the files should be told at once.
    require_keras()
    from parsing_core.training import Training

    own = OwnLayers(word_layer, encoder)
    training = Training(
        chunker, chunker.tagger, own, base, pretrained, out, seed, callbacks, progress
    )
    training.run(sentences, dev_sentences, training_scores, _completed)
    return chunker


def _read(source: Corpus, split: str, settings: Settings, encoding: str | None) -> list[Sentence]:
    sentences = read_corpus(source, split, np_vp=settings.np_vp, encoding=encoding)
    require_tags(sentences)
    for sentence in map(check_length, sentences):
        if "pos" in settings.features and not (sentence.pos and sentence.tags):
            remedy = "to learn from just one kind, use --preset best --features words"
            raise InputError(f"{sentence.source}: POS and chunk tags are both needed; {remedy}")
    return [replace(s, tags=repaired(s.tags)) if s.tags else s for s in sentences]


def _completed(chunker: Chunker, base: Chunker, sentences: list[Sentence]) -> list[Sentence]:
    """Copies in which the base fills a missing kind of tag, so that it is not forgotten."""
    guesses = base.chunk_sentences(replace(sentence) for sentence in sentences)
    return [
        replace(guess, tags=s.tags or guess.tags)
        for s, guess in zip(sentences, guesses, strict=True)
    ]


def training_scores(sentences: Sequence[Sentence], chunker: Chunker) -> dict[str, float]:
    gold, chunked, predicted_pos = gold_and_chunked(sentences, chunker)
    scores = score(gold, chunked, predicted_pos)
    columns = {}
    if any(sentence.tags for sentence in gold):  # F1 would be 0 where rightly no chunk is found
        columns["F1"] = scores.f1 if scores.by_type else 100.0
    if scores.pos_accuracy is not None:
        columns["POS accuracy"] = scores.pos_accuracy
    return columns or {"POS accuracy": 0.0}  # a base that gives none, on a corpus without chunks
