"""Picks the pairs that tell most about the weights: those that the fit so far finds close, for opposite reasons."""

from collections.abc import Sequence

import numpy as np

from recoskq.costs.preparing import DEFAULT_COST
from recoskq.judgments.choice_model import ChoiceModel
from recoskq.judgments.fitting import LEAST_CHOICES
from recoskq.judgments.records import Choice, Comparison

# So that the fit does not rest on a few pairs, whose places people may like for reasons that no cost knows.
_MOST_CHOICES_OF_A_PAIR = 4

_OFFERED, _GROWTH_BEFORE_A_NEW_FIT = 50, 1.1


class Targeting:
    def __init__(self, comparison: Comparison) -> None:
        pairs = [(comparison.groups[first], comparison.groups[second]) for first, second in comparison.pairs]
        rows = [
            first.savings(second, DEFAULT_COST) if first.compares_with(second) else [0] * 3 for first, second in pairs
        ]
        self._savings = np.array(rows, float)
        self._savings = self._savings[:, self._savings.any(axis=0)]
        self._model: ChoiceModel | None = None
        self._fitted_to = 0

    def targets(self, choices: Sequence[Choice]) -> list[int]:
        """Pairs, by how much one more choice would lower the summed variances of the default cost's weights."""
        priced = [choice for choice in choices if choice.is_priced]
        if len(priced) < LEAST_CHOICES or self._savings.shape[1] < 2:
            return []
        pairs = np.array([choice.pair for choice in priced])
        if self._model is None or not self._fitted_to <= len(priced) < self._fitted_to * _GROWTH_BEFORE_A_NEW_FIT:
            self._model = ChoiceModel.fitted(self._savings[pairs], np.array([choice.share for choice in priced]))
            self._fitted_to = len(priced)
        if not (model := self._model).slopes.any():
            return []
        informations = model.informations(self._savings)
        shifts = informations @ model.covariance(self._savings[pairs])
        gains = ((shifts @ model.weights_by_slope.T) ** 2).sum(axis=1) / (1 + (shifts * informations).sum(axis=1))
        gains[np.bincount(pairs, minlength=len(gains)) >= _MOST_CHOICES_OF_A_PAIR] = 0.0
        return [pair for pair in np.argsort(-gains, kind="stable")[:_OFFERED].tolist() if gains[pair] > 0.0]
