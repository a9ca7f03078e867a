"""The training loop: `model.fit` on batches of similar length, keeping the best epoch on dev."""

import hashlib
import logging
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import ops
from tqdm import tqdm

from parsing_core.batching import Example, by_length, collate
from parsing_core.layers import AffixEmbedding
from parsing_core.schedule import Schedule
from parsing_core.training.callbacks import DevSelection
from parsing_core.vocabulary import IGNORED

Losses = Mapping[str, tuple[keras.losses.Loss, float]]  # each output's loss and its weight
logger = logging.getLogger(__name__)


class WordLoss(keras.losses.Loss):
    """Cross-entropy of logits, averaged over the targets that are not padding."""

    def call(self, targets: Any, logits: Any) -> Any:
        counted = ops.cast(ops.not_equal(targets, IGNORED), logits.dtype)
        classes = ops.cast(ops.maximum(targets, 0), "int32")
        losses = ops.sparse_categorical_crossentropy(classes, logits, from_logits=True)
        return ops.sum(losses * counted) / ops.maximum(ops.sum(counted), 1.0)


def fit(
    network: keras.Model,
    losses: Losses,
    examples: Sequence[Example],
    dev_score: Callable[[], float],
    schedule: Schedule,
    *,
    seed: int,
    callbacks: Sequence[keras.callbacks.Callback] = (),
    checkpoint: Path | None = None,
    progress: bool = True,
) -> list[dict[str, float]]:
    """Train `network` in place and return each epoch's logs. A higher dev score is better."""
    lengths = np.array([len(inputs["mask"]) for inputs, _ in examples])
    epochs, batch_words = schedule.for_corpus(int(lengths.sum()))
    steps = len(by_length(lengths.tolist(), batch_words))

    # A view with the same weights: the saved network then carries no optimiser.
    model = keras.Model(network.input, {name: network.output[name] for name in losses})
    model.compile(
        _optimizer(schedule, epochs * steps),
        loss={name: loss for name, (loss, _) in losses.items()},
        loss_weights={name: weight for name, (_, weight) in losses.items()},
        jit_compile=keras.backend.backend() == "jax",  # XLA would compile every length anew
    )
    model.optimizer.build(model.trainable_variables)
    run = _fingerprint(network, examples, (schedule, seed))
    selection = DevSelection(dev_score, schedule.patience, checkpoint, run)
    first_epoch = selection.resume(model)
    if first_epoch:
        logger.info("Resuming after epoch %d, from %s", first_epoch, checkpoint)

    def batches(devices: int = 1) -> Iterator[Example]:
        for epoch in range(first_epoch, epochs):
            random = np.random.default_rng([seed, epoch])
            order = random.permutation(len(examples))  # varies which sentences share a batch
            groups = by_length(lengths[order].tolist(), batch_words)
            for group in random.permutation(steps):
                chosen = order[groups[group]]
                chosen = np.resize(chosen, len(chosen) + -len(chosen) % devices)  # equal shares
                inputs, targets = zip(*(examples[i] for i in chosen.tolist()), strict=True)
                yield collate(inputs), collate(targets, IGNORED)

    bar = tqdm(total=epochs * steps, initial=first_epoch * steps, unit="batch", file=sys.stderr,
               disable=None if progress else True)  # fmt: skip

    def report(epoch: int, logs: dict[str, float]) -> None:
        line = f"epoch {epoch + 1}/{epochs}: loss {logs['loss']:.3f}, dev {logs['dev_score']:.2f}"
        if progress:
            bar.write(f"{line} ({logs['seconds']:.0f} s)", sys.stderr)

    reporting = keras.callbacks.LambdaCallback(
        on_train_batch_end=lambda batch, logs: bar.update(), on_epoch_end=report
    )
    with bar:
        if first_epoch < epochs and not selection.finished:
            model.fit(
                _feed(model, batches),
                initial_epoch=first_epoch,
                epochs=epochs,
                steps_per_epoch=steps,
                callbacks=[selection, reporting, *callbacks],
                shuffle=False,
                verbose=0,
            )
    model.set_weights(selection.best_weights)
    for layer in network.layers:
        if isinstance(layer, AffixEmbedding):
            layer.round_table()
    return selection.history


def copy_weights(source: keras.Model, target: keras.Model) -> None:
    """Start `target` from `source`. Rows and columns for new words or labels stay as they are."""
    trained = {layer.name: layer.get_weights() for layer in source.layers}
    for layer in target.layers:
        if layer.weights and layer.name in trained:
            weights = [np.array(new) for new in layer.get_weights()]
            for old, new in zip(trained[layer.name], weights, strict=True):
                common = tuple(map(slice, np.minimum(old.shape, new.shape)))
                new[common] = old[common]
            layer.set_weights(weights)


def _optimizer(schedule: Schedule, steps: int) -> keras.optimizers.Optimizer:
    warmup = max(1, steps // 30)
    rate = keras.optimizers.schedules.CosineDecay(
        schedule.learning_rate / warmup,
        decay_steps=max(1, steps - warmup),
        alpha=0.02,
        warmup_target=schedule.learning_rate,
        warmup_steps=warmup,
    )
    return keras.optimizers.Adam(
        rate, beta_2=0.98, global_clipnorm=5.0, weight_decay=schedule.weight_decay or None
    )


def _feed(model: keras.Model, batches: Callable[..., Iterator[Example]]) -> Any:
    if keras.backend.backend() != "tensorflow":
        return batches()
    from parsing_core.training.tensorflow_feed import feed

    return feed(model, batches)


def _fingerprint(network: keras.Model, examples: Sequence[Example], settings: object) -> str:
    """Tells this run's checkpoint from that of a run with other data, settings or start."""
    digest = hashlib.sha256(repr((settings, keras.backend.backend())).encode())
    for weights in network.get_weights():
        digest.update(weights.tobytes())
    for inputs, targets in examples:
        for array in (*inputs.values(), *targets.values()):
            digest.update(array.tobytes())
    return digest.hexdigest()
