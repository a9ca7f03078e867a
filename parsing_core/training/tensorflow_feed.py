"""What `model.fit` needs under TensorFlow, so that batches of any shape share one traced step."""

from collections.abc import Callable, Iterator
from functools import partial

import keras
import tensorflow as tf

from parsing_core.batching import Example


def feed(model: keras.Model, batches: Callable[[int], Iterator[Example]]) -> tf.data.Dataset:
    """Prepare the compiled `model`, and give `batches(number of devices)` as a dataset."""
    generate = partial(batches, tf.distribute.get_strategy().num_replicas_in_sync)
    inputs, targets = next(generate())
    signature = (
        {name: _spec(declared) for name, declared in model.input.items()},
        {name: tf.TensorSpec((None, None), "int32") for name in targets},
    )

    # Keras's own step is traced three times and this one once: a short run takes 16 s, not 22.
    model.compute_loss(inputs, targets, model(inputs))
    if not tf.distribute.has_strategy():
        step = model.train_step
        model.train_function = tf.function(lambda iterator: step(next(iterator)), autograph=False)

    options = tf.data.Options()
    options.autotune.enabled = False  # its thread sleeps up to a minute, and `fit` waits for it
    options.experimental_distribute.auto_shard_policy = tf.data.experimental.AutoShardPolicy.DATA
    return tf.data.Dataset.from_generator(generate, output_signature=signature).with_options(
        options
    )


def _spec(declared: keras.KerasTensor) -> tf.TensorSpec:
    # Flags travel as integers, since Keras averages a first batch over devices to see its shape.
    return tf.TensorSpec(declared.shape, "int32" if declared.dtype == "bool" else declared.dtype)
