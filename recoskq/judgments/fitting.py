"""Fits a cost's weights to choices, and judges the fit on choices that it has not seen."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from recoskq.data.columns import Array
from recoskq.evaluation.statistics import Estimate
from recoskq.judgments.choice_model import ChoiceModel
from recoskq.judgments.intervals import UNKNOWN, Clusters, codes
from recoskq.judgments.records import Choice

FOLDS, LEAST_CHOICES = 5, 20

# A part has no weight unless it differs between the groups of this many pairs.
_LEAST_PAIRS = 5
_ROUNDING = 1e-9


class Fit(NamedTuple):
    """α, β and ω of one cost. A part that the pairs do not vary has no weight, and the others then sum to 1.

    The rest is measured on held-out choices that were not targeted: the share predicted, the log loss, and the gain
    over equal weights in each.
    """

    cost: str
    choices: int
    weights: tuple[Estimate, ...]
    accuracy: Estimate
    accuracy_gain: Estimate
    log_loss: Estimate
    log_loss_gain: Estimate

    @property
    def flag(self) -> str:
        """The value for `--weights`. A part with no weight keeps its default third."""
        known = sum(weight.value is not None for weight in self.weights)
        return ",".join(f"{1 / 3 if each.value is None else each.value * known / 3:.2g}" for each in self.weights)

    @property
    def is_better(self) -> bool:
        """Whether it clearly predicts better than equal weights."""
        return (self.log_loss_gain.low or 0.0) > 0.0


def hits(savings: Array, shares: Array) -> Array:
    """1 where the cheaper group was chosen, 0 where the dearer was, and 0.5 where they cost the same."""
    signs = np.where(np.abs(savings) > _ROUNDING, np.sign(savings), 0.0)
    scores: Array = 0.5 + signs * (shares - 0.5)
    return scores


def fit(cost: str, choices: Sequence[Choice], seed: int) -> Fit | None:
    """None if the choices are too few, or no weights explain them at all. All must be priced."""
    queries = codes([choice.query for choice in choices])
    if len(choices) < LEAST_CHOICES or queries.max() + 1 < FOLDS:
        return None
    savings = np.array([each.first.savings(each.second, cost) for each in choices])
    shares, clusters = np.array([choice.share for choice in choices]), Clusters(choices)
    once_each = np.unique([choice.pair for choice in choices], return_index=True)[1]
    varies = np.count_nonzero(np.abs(savings[once_each]) > _ROUNDING, axis=0) >= _LEAST_PAIRS
    if varies.sum() < 2 or not (model := ChoiceModel.fitted(savings[:, varies], shares)).slopes.any():
        return None
    estimates = iter(_weights(model, savings[:, varies], shares, clusters))
    # Folds are by query, so that no choice is predicted from another participant's choice on the same groups.
    folds = np.random.default_rng(seed).permutation(queries.max() + 1)[queries] % FOLDS
    own_hits, own_losses = _held_out(savings[:, varies], shares, folds)
    equal = savings.mean(axis=1)
    equal_losses = _held_out(equal[:, None], shares, folds)[1]
    drawn = np.array([not choice.targeted for choice in choices], float)
    decided = drawn * (shares != 0.5)
    return Fit(
        cost,
        len(choices),
        tuple(next(estimates) if each else UNKNOWN for each in varies),
        clusters.share(own_hits, decided),
        clusters.mean(own_hits - hits(equal, shares), decided, -1.0, 1.0),
        clusters.mean(own_losses, drawn, least=0.0),
        clusters.mean(equal_losses - own_losses, drawn),
    )


def _held_out(savings: Array, shares: Array, folds: Array) -> tuple[Array, Array]:
    """Each choice's hit and log loss, under the model of the other folds."""
    margins, losses = np.empty(len(shares)), np.empty(len(shares))
    for held in (folds == fold for fold in range(FOLDS)):
        model = ChoiceModel.fitted(savings[~held], shares[~held])
        margins[held], losses[held] = savings[held] @ model.slopes, model.losses(savings[held], shares[held])
    return hits(margins, shares), losses


def _weights(model: ChoiceModel, savings: Array, shares: Array, clusters: Clusters) -> list[Estimate]:
    """The weights, with intervals by the delta method."""
    chances, covariance, by_slope = model.chances(savings), model.covariance(savings), model.weights_by_slope
    errors = (shares - chances) / (chances * (1 - chances))
    influences = (model.gradients(savings) * errors[:, None]) @ covariance @ by_slope.T
    # Choices that the model explains fully show no scatter, so the model's own variance is the least allowed.
    least_variances = np.diag(by_slope @ covariance @ by_slope.T)
    estimates = []
    for weight, own, least in zip(model.weights.tolist(), influences.T, least_variances, strict=True):
        found = clusters.variance(own, np.ones(len(own), bool))
        margin = found[1] * math.sqrt(max(found[0], least)) if found else 1.0
        estimates.append(Estimate(weight, max(weight - margin, 0.0), min(weight + margin, 1.0)))
    return estimates
