"""The training loop: `model.fit` on batches of similar length, keeping the best epoch on dev."""

import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import keras
from tqdm import tqdm

from parsing_core.batching import Example
from parsing_core.schedule import Schedule
from parsing_core.training.callbacks import DevSelection
from parsing_core.training.examples import Examples
from parsing_core.training.loss import Losses
from parsing_core.training.optimizer import make_optimizer


def fit(
    network: keras.Model,
    losses: Losses,
    examples: Examples,
    schedule: Schedule,
    selection: DevSelection,
    seed: int,
    callbacks: Sequence[keras.callbacks.Callback],
    progress: bool,
) -> None:
    """Train `network` in place, and leave it with the weights that `selection` chose."""
    epochs, batch_words = schedule.for_corpus(int(examples.lengths.sum()))
    steps = examples.steps(batch_words)

    # A view with the same weights: the saved network then carries no optimiser.
    model = keras.Model(network.input, {name: network.output[name] for name in losses})
    model.compile(
        make_optimizer(network, schedule, epochs * steps),
        loss={name: loss for name, (loss, _) in losses.items()},
        loss_weights={name: weight for name, (_, weight) in losses.items()},
        jit_compile=keras.backend.backend() == "jax",  # XLA would compile every length anew
    )
    model.optimizer.build(model.trainable_variables)
    first_epoch = selection.resume(model)

    def batches(devices: int = 1) -> Iterator[Example]:
        for epoch in range(first_epoch, epochs):
            yield from examples.epoch(batch_words, [seed, epoch], devices)

    with tqdm(
        total=epochs * steps,
        initial=first_epoch * steps,
        unit="batch",
        file=sys.stderr,
        disable=None if progress else True,  # None hides the bar where there is no terminal
    ) as bar:
        reporting = [_reporter(bar, epochs)] if progress else []
        if first_epoch < epochs and not selection.finished:
            model.fit(
                _feed(model, batches),
                initial_epoch=first_epoch,
                epochs=epochs,
                steps_per_epoch=steps,
                callbacks=[selection, *reporting, *callbacks],
                shuffle=False,
                verbose=0,
            )
    model.set_weights(selection.best_weights)


def _reporter(bar: tqdm, epochs: int) -> keras.callbacks.Callback:
    def report(epoch: int, logs: dict[str, float]) -> None:
        line = f"epoch {epoch + 1}/{epochs}: loss {logs['loss']:.3f}, dev {logs['dev_score']:.2f}"
        bar.write(f"{line} ({logs['seconds']:.0f} s)", sys.stderr)

    return keras.callbacks.LambdaCallback(
        on_train_batch_end=lambda batch, logs: bar.update(), on_epoch_end=report
    )


def _feed(model: keras.Model, batches: Callable[..., Iterator[Example]]) -> Any:
    if keras.backend.backend() != "tensorflow":
        return batches()
    from parsing_core.training.tensorflow_feed import feed

    return feed(model, batches)
