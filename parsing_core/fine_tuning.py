"""Starting from a trained model: how fast to learn, and which weights carry over."""

import logging
from collections.abc import Mapping, Sequence, Sized
from dataclasses import replace
from typing import Any

import numpy as np

from parsing_core import InputError
from parsing_core.corpora import MIN_SENTENCES_TO_HOLD_OUT
from parsing_core.runtime.analyser import Analyser
from parsing_core.settings import Schedule
from parsing_core.vocabulary import Labels

FINE_TUNING = Schedule(word_budget=1_000_000, learning_rate=1e-3)
# By the number of sentences. At the full rate, 300 of GSD's cost `ud` 1.1 LAS, and at this 0.25.
FINE_TUNING_RATES = {300: 1.5e-4, 1000: FINE_TUNING.learning_rate}
# A few corrected sentences are memorised, mostly in the rows of their own rare words.
CORRECTIONS = Schedule(learning_rate=1e-4, patience=200, enough=100, rare_boost=200)
# A base that scores less than this in some column, on at least so many words, faces a new task.
NEW_TASK_SCORE, NEW_TASK_WORDS = 50, 50
logger = logging.getLogger(__name__)


def for_fine_tuning[AnySettings: Any](
    settings: AnySettings, base_scores: Mapping[str, float], corpus: Sequence[Sized], has_dev: bool
) -> AnySettings:
    """The fewer the sentences, the gentler. A new task keeps the preset's full schedule."""
    name, sentences = min(base_scores, key=base_scores.__getitem__), len(corpus)
    if base_scores[name] < NEW_TASK_SCORE and sum(map(len, corpus)) >= NEW_TASK_WORDS:
        logger.info("A new task: the base's %s is only %.0f.", name, base_scores[name])
        return settings
    epochs = settings.schedule.epochs
    if sentences >= MIN_SENTENCES_TO_HOLD_OUT:
        rate = float(np.interp(sentences, [*FINE_TUNING_RATES], [*FINE_TUNING_RATES.values()]))
        return replace(settings, schedule=replace(FINE_TUNING, epochs=epochs, learning_rate=rate))
    # Dropout would spread a few corrections over the whole model, and spoil it for other text.
    exact = {"dropout": 0.0, "feature_dropout": 0.0, "rare_dropout": 0.0, "min_count": 1}
    changes: Any = {name: exact[name] for name in exact if name not in settings.unused()}
    # An epoch of one or two sentences is a single step, so the fewest need the most epochs.
    schedule = replace(CORRECTIONS, epochs=epochs or max(60, 1200 // sentences))
    if has_dev:  # a perfect dev score does not show that the corrections are learnt
        schedule = replace(schedule, enough=None)
    return replace(settings, **changes, schedule=schedule)


def copy_weights(base: Analyser, analyser: Analyser) -> None:
    """Copy the base's weights. New words keep their random rows, and new labels start as rare."""
    before, after = base.vocabularies, analyser.vocabularies
    resized = {(len(before[name]), len(after[name])) for name in before if name in after}
    trained = {layer.name: layer.get_weights() for layer in base.model.layers}
    if not before.get("edits"):  # it gives no lemmas, even if it has the layer
        trained.pop("edits", None)
    for layer in analyser.model.layers:
        if not (layer.weights and layer.name in trained):
            continue
        old_weights, new_weights = trained[layer.name], list(map(np.array, layer.get_weights()))
        if not _fit_together(old_weights, new_weights, resized):
            raise InputError(
                f"the {layer.name} differs from that of the model to fine-tune; "
                "give the same layers of your own that it was trained with, and no others"
            )
        for old, new in zip(old_weights, new_weights, strict=True):
            common = tuple(map(slice, np.minimum(old.shape, new.shape)))
            if new.shape[-1] > old.shape[-1]:  # a score near 0 could beat all the trained ones
                new[common[:-1]] += old[common][..., -1:]
            new[common] = old[common]
        layer.set_weights(new_weights)


def _fit_together(old: list, new: list, resized: set[tuple[int, int]]) -> bool:
    """Only an axis that runs over a vocabulary may differ. Any other would mix up its units."""
    if [array.ndim for array in old] != [array.ndim for array in new]:
        return False
    sizes = [np.concatenate([array.shape for array in side]).tolist() for side in (old, new)]
    return all(a == b or (a, b) in resized for a, b in zip(*sizes, strict=True))


def list_new_labels(base: Analyser, analyser: Analyser) -> None:
    for name, known in base.vocabularies.items():
        if isinstance(known, Labels) and known.items and name in ("labels", "pos", "upos"):
            new = [label for label in analyser.vocabularies[name].items if label not in known]
            if new:
                message = "New to this model, so check them for typing errors (%s): %s"
                logger.warning(message, name, ", ".join(new))
