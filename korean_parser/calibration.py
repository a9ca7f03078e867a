"""Make a head's confidence mean what it says, by Platt scaling. A network is too sure of itself."""

from typing import NamedTuple

import numpy as np

MIN_WORDS = 1000  # fewer dev words would fit only chance


class Calibration(NamedTuple):
    """The log odds of being right, as a straight line over the network's own log odds."""

    slope: float = 1.0
    intercept: float = 0.0

    def apply(self, probabilities: np.ndarray) -> np.ndarray:
        return 1 / (1 + np.exp(-(self.slope * _log_odds(probabilities) + self.intercept)))


def fit_calibration(probabilities: np.ndarray, right: np.ndarray) -> Calibration:
    """Logistic regression by Newton's method, with a weak prior in case no word is wrong."""
    inputs = np.stack([_log_odds(probabilities), np.ones(len(right))], axis=1)
    line = np.zeros(2)
    for _ in range(25):
        predicted = Calibration(*line).apply(probabilities)
        gradient = inputs.T @ (predicted - right) + (line - Calibration())
        curvature = (inputs.T * predicted * (1 - predicted)) @ inputs + np.eye(2)
        line -= np.linalg.solve(curvature, gradient)
    return Calibration(*line.round(4).tolist())


def _log_odds(probabilities: np.ndarray) -> np.ndarray:
    # Nearer to 1, single precision leaves mostly rounding error.
    clipped = np.clip(probabilities.astype(float), 1e-4, 1 - 1e-4)
    return np.log(clipped / (1 - clipped))
