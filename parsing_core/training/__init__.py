"""Training with `model.fit`. Importing this package imports Keras."""

from parsing_core.training.loop import Losses, WordLoss, copy_weights, fit

__all__ = ["Losses", "WordLoss", "copy_weights", "fit"]
