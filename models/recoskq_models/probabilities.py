"""From a phrase's scores to the probability that each kind would serve it. Training and use share this."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def log_probabilities(scores: Floats) -> Floats:
    shifted = scores - scores.max(axis=1, keepdims=True)
    logs: Floats = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    return logs


def evidence(scores: Floats) -> Floats:
    """For each phrase and kind: its log probability, the same less that of the likeliest kind, and 1.

    The last column of `scores` stands for no kind. Several kinds may serve, and then they split the probability, which
    the second number makes up for.
    """
    logs = log_probabilities(scores)[:, :-1]
    return np.stack([logs, logs - logs.max(axis=1, keepdims=True), np.ones_like(logs)], axis=2)


def calibrated(inputs: Floats, calibration: Sequence[float]) -> Floats:
    """The probabilities for that evidence. Several kinds may serve a phrase, or none, so they need not sum to 1."""
    probabilities: Floats = 1.0 / (1.0 + np.exp(-(inputs @ np.array(calibration, np.float32)).clip(-60, 60)))
    return probabilities
