"""Training with `model.fit`. Importing this package imports Keras."""

from parsing_core.training.loss import Losses, WordLoss
from parsing_core.training.run import train_network

__all__ = ["Losses", "WordLoss", "train_network"]
