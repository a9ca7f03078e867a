"""Training with `model.fit`, as both packages do it. Importing this module imports Keras."""

import hashlib
import inspect
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import ops
from tqdm import tqdm

from parsing_core import InputError, PathLike
from parsing_core.batching import Example, WordRows, by_length
from parsing_core.checkpoints import DevSelection
from parsing_core.corpora import MIN_SENTENCES_TO_HOLD_OUT, seeded_tenth
from parsing_core.fine_tuning import copy_weights, list_new_labels
from parsing_core.layers.base import Tensor
from parsing_core.pretrained import Pretrained
from parsing_core.runtime.analyser import Analyser, Method, OwnLayers
from parsing_core.runtime.network import Network, tensor_specs
from parsing_core.runtime.saving import check_destination
from parsing_core.settings import Schedule
from parsing_core.vocabulary import IGNORED

# JAX compiles the step anew for each shape, so there every batch has one of these lengths.
FIXED_LENGTHS = np.array([8, 12, 16, 24, 32, 48, 64, 96, 128, 256, 512, 1024])


@keras.saving.register_keras_serializable(package="parsing_core")
class WordLoss(keras.losses.Loss):
    """Cross-entropy of logits, averaged over the targets that are not padding (-1)."""

    def call(self, targets: Tensor, logits: Tensor) -> Tensor:
        counted = ops.cast(ops.not_equal(targets, IGNORED), logits.dtype)
        classes = ops.cast(ops.maximum(targets, 0), "int32")
        losses = ops.sparse_categorical_crossentropy(classes, logits, from_logits=True)
        return ops.sum(losses * counted) / ops.maximum(ops.sum(counted), 1.0)


class Examples:
    """A corpus with a row for each word. Stacks grow faster, so they are made for each batch."""

    def __init__(
        self, analyser: Analyser, method: Method, sentences: Sequence, schedule: Schedule
    ) -> None:
        lengths = [len(sentence) for sentence in sentences]
        self.inputs = WordRows(analyser.inputs(sentences), lengths)
        self.targets = WordRows(method.targets(sentences), lengths)
        self.force = method.force
        self.epochs, self.batch_words = schedule.for_corpus(sum(lengths))
        self.fixed_shapes = keras.backend.backend() == "jax"
        self.lengths = np.array(lengths)
        if self.fixed_shapes:
            self.lengths = FIXED_LENGTHS[np.searchsorted(FIXED_LENGTHS, lengths)]
        self.steps = len(self._groups(self.lengths))  # in each epoch

    def _groups(self, lengths: np.ndarray) -> list[list[int]]:
        return by_length(lengths.tolist(), self.batch_words, padded=not self.fixed_shapes)

    def epoch(self, seed: Sequence[int], devices: int = 1) -> Iterator[Example]:
        """Batches of similar length, in random order."""
        random = np.random.default_rng(seed)
        order = random.permutation(len(self.lengths))  # varies which sentences share a batch
        groups = self._groups(self.lengths[order])
        for group in random.permutation(len(groups)):
            chosen = order[groups[group]]
            length = self.lengths[chosen[0]] if self.fixed_shapes else 0
            rows = max(1, self.batch_words // length) if length else len(chosen)
            # Some sentences are repeated, to fill a fixed shape or to give every device as many.
            chosen = np.resize(chosen, rows + -rows % devices)
            targets = self.targets.batch(chosen, IGNORED, length)
            del targets["mask"]
            yield self.force(self.inputs.batch(chosen, length=length), targets)


@dataclass
class Training:
    """One run, which gives `analyser` its vocabularies and its network, and saves it as `out`."""

    analyser: Analyser
    method: Method
    own: OwnLayers
    base: Analyser | None
    pretrained: PathLike | None
    out: PathLike | None
    seed: int
    callbacks: Sequence[keras.callbacks.Callback]
    progress: bool

    def run(
        self,
        sentences: list,
        dev: list | None,
        score: Callable[[list, Any], Mapping[str, float]],
        complete: Callable[[Any, Any, list], list],
        finish: Callable[[Any, Any, list], None] | None = None,
    ) -> None:
        """`score` gives a percentage for each predicted column, and its first picks the epoch.

        `complete` adds what a base knows to the sentences. `finish` gets the dev ones at the end.
        """
        analyser, base, schedule = self.analyser, self.base, self.analyser.settings.schedule
        if self.out is not None:
            check_destination(self.out, base.network if base else None)
        self._check_own_layers()
        self._choose_encoder()
        if dev is None and len(sentences) >= MIN_SENTENCES_TO_HOLD_OUT:
            sentences, dev = seeded_tenth(sentences, self.seed)
        elif dev is None:
            self._say("Too few sentences to hold any out: scores are on the training sentences.")
        scored, scored_on = (dev, "dev") if dev else (sentences, "training")
        if base:
            sentences = complete(analyser, base, sentences)
        analyser.learn(sentences)
        examples = Examples(analyser, self.method, sentences, schedule)

        keras.utils.set_random_seed(self.seed)
        model = self.method.build(examples.inputs.arrays, self.own)
        analyser.network = Network(analyser.package, self.method.parts, model=model)
        if base:
            copy_weights(base, analyser)
            list_new_labels(base, analyser)

        def main_score() -> float:
            scores = list(score(scored, analyser).values())
            return min(scores) if schedule.enough else scores[0]  # corrections need every column

        selection = DevSelection(main_score, f"{scored_on}_score", schedule)
        if self.out is not None:
            selection.checkpoint = Path(f"{Path(self.out).resolve()}.checkpoint.npz")
            selection.run = self._fingerprint(examples, dev)
        try:
            self._fit(examples, selection, scored_on)
            if dev and finish:
                finish(analyser, base, dev)
            if self.out is not None:
                analyser.save(self.out)
        except BaseException:  # such as Ctrl-C
            selection.write_checkpoint()
            raise
        if selection.checkpoint:
            selection.checkpoint.unlink(missing_ok=True)
        if self.progress:
            scores = ", ".join(f"{name} {x:.2f}" for name, x in score(scored, analyser).items())
            self._say(
                f"Kept epoch {selection.best_epoch} of {len(analyser.history)}, which scores "
                f"{scores} on the {len(scored):,} {scored_on} sentences. "
                + ("It is not saved." if self.out is None else f"It is saved as {self.out}")
            )
        if analyser.pretrained:
            analyser.pretrained.remembered = None

    def _check_own_layers(self) -> None:
        for name, make in self.own._asdict().items():
            if isinstance(make, keras.layers.Layer):
                remedy = f"give its class, or a function that makes it: {name}=lambda: ..."
                raise InputError(f"{name} is a finished layer, which cannot be seeded; {remedy}")
        if self.own.encoder and "mask" not in inspect.signature(self.own.encoder().call).parameters:
            remedy = "write a layer with call(self, words, mask=None), which ignores masked words"
            raise InputError(f"the encoder takes no mask, so it would read the padding; {remedy}")

    def _choose_encoder(self) -> None:
        analyser = self.analyser
        if self.pretrained and self.base:
            raise InputError("a fine-tuned model keeps its own inputs; leave pretrained out")
        if self.pretrained:
            analyser.pretrained = Pretrained.named(self.pretrained)
        if analyser.pretrained:
            analyser.pretrained.remembered = {}

    def _fit(self, examples: Examples, selection: DevSelection, scored_on: str) -> None:
        """Train the network in place, and leave it with the weights that `selection` chose."""
        network, epochs, steps = self.analyser.model, examples.epochs, examples.steps
        losses = self.method.losses(network)
        # A view with the same weights: the saved network then carries no optimiser.
        model = keras.Model(network.input, {name: network.output[name] for name in losses})
        model.compile(
            make_optimizer(network, selection.schedule, epochs * steps),
            loss={name: loss for name, (loss, _) in losses.items()},
            loss_weights={name: weight for name, (_, weight) in losses.items()},
            jit_compile=examples.fixed_shapes,  # XLA would compile every length anew
        )
        model.optimizer.build(model.trainable_variables)
        first_epoch = selection.resume(model)
        bar = tqdm(total=epochs * steps, unit="batch", disable=None if self.progress else True)

        def batches(devices: int = 1) -> Iterator[Example]:
            for epoch in range(first_epoch, epochs):
                for step, batch in enumerate(examples.epoch([self.seed, epoch], devices), 1):
                    # A callback for each batch would make the loop wait for the device.
                    bar.update(epoch * steps + step - bar.n)
                    yield batch

        def report(epoch: int, logs: dict[str, float]) -> None:
            scores = f"loss {logs['loss']:.3f}, {scored_on} {logs[selection.name]:.2f}"
            self._say(f"epoch {epoch + 1}/{epochs}: {scores} ({logs['seconds']:.0f} s)")

        reporter = keras.callbacks.LambdaCallback(on_epoch_end=report)
        on_tensorflow = keras.backend.backend() == "tensorflow"
        with bar:
            if first_epoch < epochs and not selection.finished:
                model.fit(
                    _tensorflow_feed(model, batches) if on_tensorflow else batches(),
                    initial_epoch=first_epoch,
                    epochs=epochs,
                    steps_per_epoch=steps,
                    callbacks=[selection, reporter, *self.callbacks],
                    shuffle=False,
                    verbose=0,
                )
        model.set_weights(selection.best_weights)
        self.analyser.history = selection.history

    def _say(self, line: str) -> None:
        if self.progress:
            tqdm.write(line, sys.stderr)

    def _fingerprint(self, examples: Examples, dev: list | None) -> str:
        """Tells this run's checkpoint from that of a run with other data, settings or start.

        Random initial weights are left out, as they differ in the last digit between versions.
        """
        model = self.analyser.model
        made = [name for name, maker in self.own._asdict().items() if maker]
        configs = [layer.get_config().items() for layer in model.layers if layer.name in made]
        own = [
            item for items in configs for item in items if isinstance(item[1], int | float | str)
        ]
        shapes = [tuple(weight.shape) for weight in model.weights]
        facts = (self.analyser.settings, self.seed, keras.backend.backend(), dev, own, shapes)
        digest = hashlib.sha256(repr(facts).encode())
        arrays = [*examples.inputs.arrays.values(), *examples.targets.arrays.values()]
        start = self.base.model.get_weights() if self.base else []
        for array in [examples.lengths, *arrays, *start]:
            digest.update(array.tobytes())
        return digest.hexdigest()


def _tensorflow_feed(model: keras.Model, batches: Callable[..., Iterator[Example]]) -> Any:
    """The dataset for `fit`, under which batches of any shape share one traced step."""
    import tensorflow as tf

    inputs, targets = next(batches())
    input_specs = tensor_specs(model)
    target_specs = {name: tf.TensorSpec((None, None), "int32") for name in targets}
    if not tf.distribute.has_strategy():
        # Keras's own step is traced three times, and fed more slowly than this one.
        model.compute_loss(inputs, targets, model(inputs))
        signature = [(input_specs, target_specs)]
        step = tf.function(model.train_step, input_signature=signature, autograph=False)
        stream = batches()
        model.train_function = lambda _: step(next(stream))
        return tf.data.Dataset.from_tensors(0).repeat()  # `fit` only counts these

    # Flags travel as integers, since Keras averages a first batch over devices to see its shape.
    for name, spec in input_specs.items():
        input_specs[name] = tf.TensorSpec(spec.shape, "int32") if spec.dtype == tf.bool else spec
    devices = tf.distribute.get_strategy().num_replicas_in_sync
    dataset = tf.data.Dataset.from_generator(
        lambda: batches(devices), output_signature=(input_specs, target_specs)
    )
    options = tf.data.Options()
    options.autotune.enabled = False  # its thread sleeps up to a minute, and `fit` waits for it
    options.experimental_distribute.auto_shard_policy = tf.data.experimental.AutoShardPolicy.DATA
    return dataset.with_options(options)


def make_optimizer(model: keras.Model, schedule: Schedule, steps: int) -> keras.Optimizer:
    peak, warmup = schedule.learning_rate, max(1, steps // 30)
    options = {"global_clipnorm": 5.0, "weight_decay": schedule.weight_decay or None}
    if schedule.optimizer == "muon":
        # Muon steps each matrix along its orthogonalised gradient. Tables and biases use Adam.
        return keras.optimizers.Muon(
            keras.optimizers.schedules.PolynomialDecay(peak, steps, end_learning_rate=0.0),
            momentum=0.9,
            ns_steps=3,
            exclude_layers=["table"],
            adam_lr_ratio=0.7,
            adam_weight_decay=schedule.weight_decay / 4,
            adam_beta_2=0.98,
            **options,
        )
    rate = keras.optimizers.schedules.CosineDecay(
        peak / warmup, max(1, steps - warmup), alpha=0.02, warmup_target=peak, warmup_steps=warmup
    )
    if not schedule.rare_boost:
        return keras.optimizers.Adam(rate, beta_2=0.98, **options)
    word_layers = [layer for layer in model.layers if layer.name == "word_layer"]
    weights = [weight for layer in word_layers for weight in layer.trainable_weights]
    tables = [weight for weight in weights if weight.name in ("table", "embeddings")]
    return RareFirstAdam(tables, schedule.rare_boost, learning_rate=rate, beta_2=0.98, **options)


class RareFirstAdam(keras.optimizers.Adam):
    """The rarer a table's string, the faster its row learns, since few other words share it."""

    def __init__(self, tables: list[keras.Variable], boost: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        rarest = max((table.shape[0] for table in tables), default=1)  # ids go by frequency
        self._speeds = {
            self._var_key(table): 1 + boost * np.arange(table.shape[0], dtype="f")[:, None] / rarest
            for table in tables
        }

    def update_step(self, gradient: Tensor, variable: Tensor, learning_rate: Tensor) -> None:
        speed = self._speeds.get(self._var_key(variable), 1.0)
        super().update_step(gradient, variable, learning_rate * speed)
