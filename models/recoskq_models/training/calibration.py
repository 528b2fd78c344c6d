"""Fits the probability that a kind serves a phrase, on phrases that training never showed."""

import numpy as np
from numpy.typing import NDArray

from recoskq_models.probabilities import Floats, evidence

# Only this many of a phrase's likeliest kinds take part.
_CALIBRATED = 6

# This pull towards 0 keeps the weights finite when a few phrases are all read rightly.
_PULL, _MOST_STEPS = 0.01, 100


def likeliest(scores: Floats, serves: NDArray[np.bool_]) -> tuple[Floats, NDArray[np.bool_]]:
    """The evidence for each phrase's likeliest kinds, the best first, and whether each of them serves it."""
    inputs = evidence(scores)
    kinds = np.argsort(-inputs[:, :, 0], axis=1, kind="stable")[:, :_CALIBRATED]
    return np.take_along_axis(inputs, kinds[:, :, None], axis=1), np.take_along_axis(serves, kinds, axis=1)


def calibration(inputs: Floats, serves: NDArray[np.bool_]) -> list[float]:
    """The weights of a logistic model of what `likeliest` gives, by Newton's method."""
    rows, truth, weights = inputs.reshape(-1, 3).astype(np.float64), serves.ravel(), np.zeros(3)
    for _ in range(_MOST_STEPS):
        probabilities = 0.5 + 0.5 * np.tanh(0.5 * rows @ weights)
        curvature = (rows.T * probabilities * (1 - probabilities)) @ rows + _PULL * np.eye(3)
        step = np.linalg.solve(curvature, rows.T @ (probabilities - truth) + _PULL * weights)
        weights -= step
        if np.abs(step).max() < 1e-6:
            break
    return [round(weight, 4) for weight in weights.tolist()]
