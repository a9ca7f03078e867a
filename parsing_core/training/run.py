"""The part of `train` that both packages share: build, fit, calibrate and save."""

import hashlib
import importlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import keras

from parsing_core.files.text import PathLike
from parsing_core.layers.base import LayerMaker
from parsing_core.runtime.analyser import Analyser
from parsing_core.runtime.network import Network
from parsing_core.training.callbacks import DevSelection
from parsing_core.training.examples import Examples
from parsing_core.training.fine_tuning import list_new_labels, start_from
from parsing_core.training.loop import fit


def train_network(
    analyser: Analyser,
    train: Sequence,
    dev: Sequence | None,
    score: Callable[[Sequence, Any], float],
    *,
    base: Analyser | None,
    own_layers: Mapping[str, LayerMaker],
    out: PathLike | None,
    seed: int,
    callbacks: Sequence[keras.callbacks.Callback],
    progress: bool,
) -> None:
    """Give `analyser`, whose method has learnt its vocabularies, a trained network.

    The epoch with the highest `score` on `dev` is kept. Without `dev`, it is scored on `train`.
    """
    method, schedule = analyser.method, analyser.method.settings.schedule
    module = importlib.import_module(method.network_module)
    examples = Examples(method, train)
    keras.utils.set_random_seed(seed)
    model = module.build(method, examples.inputs.arrays, **own_layers)
    analyser.network = Network(model, method.network_module)
    if base:
        start_from(base, analyser)
        list_new_labels(base, analyser)

    selection = DevSelection(lambda: score(dev or train, analyser), schedule)
    checkpoint = Path(f"{Path(out).resolve()}.checkpoint.npz") if out is not None else None
    if checkpoint:
        own = [layer for layer in model.layers if own_layers.get(layer.name)]
        facts = (method.settings, seed, keras.backend.backend(), dev, [*map(_arguments, own)])
        selection.keep_in(checkpoint, _fingerprint(facts, examples, model, base))
    fit(
        model,
        module.losses(method, model),
        examples,
        schedule,
        selection,
        seed,
        callbacks,
        progress,
    )
    analyser.history = selection.history

    for layer in model.layers:
        if hasattr(layer, "finalize_state"):  # Keras's name for a layer's last step of learning
            layer.finalize_state()
    if dev:
        analyser.calibrate(dev)
    if out is not None and checkpoint:
        analyser.save(out)
        checkpoint.unlink(missing_ok=True)


def _fingerprint(
    facts: object, examples: Examples, model: keras.Model, base: Analyser | None
) -> str:
    """Tells this run's checkpoint from that of a run with other data, settings or start.

    Random initial weights are left out, as they differ in the last digit between versions.
    """
    shapes = [tuple(weight.shape) for weight in model.weights]
    digest = hashlib.sha256(repr((facts, shapes)).encode())
    arrays = [examples.lengths, *examples.inputs.arrays.values(), *examples.targets.arrays.values()]
    for array in arrays + (base.model.get_weights() if base else []):
        digest.update(array.tobytes())
    return digest.hexdigest()


def _arguments(layer: keras.layers.Layer) -> object:
    plain = {k: v for k, v in layer.get_config().items() if isinstance(v, int | float | str)}
    return type(layer).__name__, plain
