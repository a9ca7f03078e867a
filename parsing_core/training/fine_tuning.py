"""Starting a network from a trained one."""

import logging

import numpy as np

from parsing_core.errors import InputError
from parsing_core.runtime.analyser import Analyser
from parsing_core.vocabulary import Labels

logger = logging.getLogger(__name__)


def start_from(base: Analyser, analyser: Analyser) -> None:
    """Copy the base's weights. Rows and columns for new words or labels stay as they are."""
    before, after = base.method.vocabularies, analyser.method.vocabularies
    resized = {(len(before[name]), len(after[name])) for name in before if name in after}
    trained = {layer.name: layer.get_weights() for layer in base.model.layers}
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
            new[common] = old[common]
        layer.set_weights(new_weights)


def _fit_together(old: list, new: list, resized: set[tuple[int, int]]) -> bool:
    """Only an axis that runs over a vocabulary may differ. Any other would mix up its units."""
    if [array.ndim for array in old] != [array.ndim for array in new]:
        return False
    sizes = [np.concatenate([array.shape for array in side]).tolist() for side in (old, new)]
    return all(a == b or (a, b) in resized for a, b in zip(*sizes, strict=True))


def list_new_labels(base: Analyser, analyser: Analyser) -> None:
    for name, known in base.method.vocabularies.items():
        if isinstance(known, Labels) and known.items and name in ("labels", "pos", "upos"):
            new = [
                label for label in analyser.method.vocabularies[name].items if label not in known
            ]
            if new:
                message = "New to this model, so check them for typing errors (%s): %s"
                logger.warning(message, name, ", ".join(new))
