"""Adam, with a learning rate that warms up and then falls along a cosine."""

from typing import Any

import keras
import numpy as np

from parsing_core.layers.base import Tensor
from parsing_core.schedule import Schedule


def make_optimizer(model: keras.Model, schedule: Schedule, steps: int) -> keras.Optimizer:
    warmup = max(1, steps // 30)
    rate = keras.optimizers.schedules.CosineDecay(
        schedule.learning_rate / warmup,
        decay_steps=max(1, steps - warmup),
        alpha=0.02,
        warmup_target=schedule.learning_rate,
        warmup_steps=warmup,
    )
    options = {
        "beta_2": 0.98,
        "global_clipnorm": 5.0,
        "weight_decay": schedule.weight_decay or None,
    }
    if not schedule.rare_boost:
        return keras.optimizers.Adam(rate, **options)
    word_layers = [layer for layer in model.layers if layer.name == "word_layer"]
    weights = [weight for layer in word_layers for weight in layer.trainable_weights]
    tables = [weight for weight in weights if weight.name in ("table", "embeddings")]
    return RareFirstAdam(tables, schedule.rare_boost, learning_rate=rate, **options)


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
