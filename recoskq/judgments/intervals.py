"""Intervals for judgments, which are not independent: some share a participant, and some a query."""

import math
from collections.abc import Hashable, Sequence
from typing import Protocol

import numpy as np
from scipy.special import stdtrit

from recoskq.data.columns import Array
from recoskq.evaluation.statistics import CONFIDENCE, Estimate

UNKNOWN = Estimate(None, None, None)


class Judgment(Protocol):
    @property
    def participant(self) -> int: ...

    @property
    def query(self) -> str: ...


def codes(values: Sequence[Hashable]) -> Array:
    """A number for each value, from 0 in the order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], np.intp)


class Clusters:
    """The participant and the query of each judgment.

    Variances are Cameron, Gelbach and Miller's: that between participants, plus that between queries, less that between
    single judgments, which both include.
    """

    def __init__(self, judgments: Sequence[Judgment]) -> None:
        self._ways = codes([each.participant for each in judgments]), codes([each.query for each in judgments])

    def variance(self, influences: Array, used: Array) -> tuple[float, float] | None:
        """The variance of an estimate that each judgment moves by its influence, and the t value for its interval.

        With one participant, it is over that person's queries alone. With one query there is none.
        """
        influences = influences[used]
        by_participant, by_query = (np.bincount(np.unique_inverse(way[used])[1], influences) for way in self._ways)
        if len(by_query) < 2:
            return None
        sums = [by_query] if len(by_participant) < 2 else [by_participant, by_query]
        variances = [_between(each) for each in sums]
        # In a small sample the difference can fall below either variance, and even below 0.
        variance = max(*variances, sum(variances) - _between(influences))
        return variance, float(stdtrit(min(map(len, sums)) - 1, (1 + CONFIDENCE) / 2))

    def mean(self, values: Array, weights: Array, least: float = -math.inf, most: float = math.inf) -> Estimate:
        """The weighted mean, with an interval from `least` to `most` at the widest. A weight of 0 takes no part."""
        if not weights.any():
            return UNKNOWN
        value, found = self._mean(values, weights)
        if found is None:
            return Estimate(value, None, None)
        margin = found[1] * math.sqrt(found[0])
        return Estimate(value, max(value - margin, least), min(value + margin, most))

    def share(self, values: Array, weights: Array) -> Estimate:
        """The same for values from 0 to 1, with Wilson's interval for as many independent ones as they are worth."""
        if not weights.any():
            return UNKNOWN
        value, found = self._mean(values, weights)
        if found is None:
            return Estimate(value, None, None)
        variance, t = found
        # Equal values show no variance, so then each query counts once.
        worth = value * (1 - value) / variance if variance > 1e-18 else len(np.unique(self._ways[1][weights > 0]))
        pull = t * t / min(worth, np.count_nonzero(weights))
        middle, margin = value + pull / 2, math.sqrt(pull * max(value * (1 - value), 0.0) + pull * pull / 4)
        return Estimate(value, max((middle - margin) / (1 + pull), 0.0), min((middle + margin) / (1 + pull), 1.0))

    def _mean(self, values: Array, weights: Array) -> tuple[float, tuple[float, float] | None]:
        value = float(np.average(values, weights=weights))
        return value, self.variance(weights * (values - value) / weights.sum(), weights > 0)


def _between(sums: Array) -> float:
    return float(np.var(sums, ddof=1) * len(sums))
