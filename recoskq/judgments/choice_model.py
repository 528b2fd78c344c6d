"""A model of choices: the cheaper group is the likelier choice, by a logistic curve in the difference of costs.

A share of choices are lapses, made at random. Without them, one slip on a lopsided pair would bend the whole fit.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from recoskq.data.columns import Array

_LAPSES = (1e-3, 0.5)

# Weak priors. Lapses are rare, and the curve stays finite even if one cost explains every choice.
_LAPSE_PRIOR, _STEEPEST = 9.0, 100.0


class ChoiceModel(NamedTuple):
    """`slopes` has one for each part of the cost. Rescaled to sum to 1, they are its weights."""

    slopes: Array
    lapses: float

    @classmethod
    def fitted(cls, savings: Array, shares: Array) -> "ChoiceModel":
        """The likeliest model. `savings` has a row for each choice: how much less the first group has of each part."""
        sizes = np.abs(savings).mean(axis=0)
        typical, sizes = sizes.mean(), np.where(sizes > 0, sizes, np.inf)

        # The optimiser works on slopes times sizes, which are all of one magnitude.
        def loss(values: Array) -> tuple[float, Array]:
            model = cls(values[:-1] / sizes, values[-1])
            chances, steepness = model.chances(savings), model.slopes.sum() * typical / _STEEPEST
            errors = (chances - shares) / (chances * (1 - chances))
            by_slope = errors @ model.gradients(savings) + steepness * typical / _STEEPEST
            by_lapse = (errors @ (0.5 - chances) + _LAPSE_PRIOR) / (1 - model.lapses)
            prior = steepness**2 / 2 - _LAPSE_PRIOR * np.log1p(-model.lapses)
            return model.losses(savings, shares).sum() + prior, np.append(by_slope / sizes, by_lapse)

        start, bounds = [*[1.0] * len(sizes), 0.05], [*[(0.0, None)] * len(sizes), _LAPSES]
        best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
        return cls(best[:-1] / sizes, float(best[-1]))

    def chances(self, savings: Array) -> Array:
        """The chance that the first group is chosen."""
        chances: Array = self.lapses / 2 + (1 - self.lapses) * expit(savings @ self.slopes)
        return chances

    def gradients(self, savings: Array) -> Array:
        """How each chance changes with each slope."""
        curve = expit(savings @ self.slopes)
        gradients: Array = ((1 - self.lapses) * curve * (1 - curve))[:, None] * savings
        return gradients

    def informations(self, savings: Array) -> Array:
        """A row for each choice. Its product with itself is the choice's Fisher information on the slopes."""
        chances = self.chances(savings)
        rows: Array = self.gradients(savings) / np.sqrt(chances * (1 - chances))[:, None]
        return rows

    def covariance(self, savings: Array) -> Array:
        """That of the slopes after these choices. It is huge, but finite, where two parts always move together."""
        rows = self.informations(savings)
        return np.linalg.inv(rows.T @ rows + np.eye(len(self.slopes)) * 1e-6 / self.slopes.sum() ** 2)

    @property
    def weights(self) -> Array:
        weights: Array = self.slopes / self.slopes.sum()
        return weights

    @property
    def weights_by_slope(self) -> Array:
        """How each weight, in a row, changes with each slope."""
        changes: Array = (np.eye(len(self.slopes)) - self.weights[:, None]) / self.slopes.sum()
        return changes

    def losses(self, savings: Array, shares: Array) -> Array:
        """The log loss of each choice. A tie is half a choice of each group."""
        chances = self.chances(savings)
        losses: Array = -shares * np.log(chances) - (1 - shares) * np.log1p(-chances)
        return losses
