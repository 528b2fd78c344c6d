"""Percentiles, and bootstrap intervals of ratios of sums."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 2000
CONFIDENCE = 0.95

# More queries than this are pooled at random, and the pools are resampled, which bounds the time.
_MOST_POOLS = 500

# For each query, what it adds to a metric's numerator and to its denominator.
Shares = NDArray[np.float64]


class Estimate(NamedTuple):
    """A value and its interval. Each is None where the queries do not define it."""

    value: float | None
    low: float | None
    high: float | None


def percentiles(name: str, values: Sequence[float]) -> dict[str, float]:
    return {f"{name}_p{rank}": float(np.percentile(values, rank)) for rank in (50, 90, 95, 99)}


def ratio(shares: Shares) -> float | None:
    above, below = shares.sum(axis=0)
    return float(above / below) if below else None


class Bootstrap:
    """One set of resamples of the queries. Using it for both sides of a difference is what pairs them."""

    def __init__(self, queries: int, seed: int) -> None:
        random, pools = np.random.default_rng(seed), min(queries, _MOST_POOLS)
        self._pools = random.permutation(queries) % pools
        self._counts = random.multinomial(pools, np.full(pools, 1 / pools), RESAMPLES).astype(float)

    def estimate(self, shares: Shares) -> Estimate:
        return _interval(ratio(shares), self._resampled(shares), shares)

    def difference(self, shares: Shares, baseline: Shares) -> Estimate:
        one, other = ratio(shares), ratio(baseline)
        value = None if one is None or other is None else one - other
        return _interval(value, self._resampled(shares) - self._resampled(baseline), shares, baseline)

    def _resampled(self, shares: Shares) -> NDArray[np.float64]:
        above, below = (np.einsum("rp,p->r", self._counts, np.bincount(self._pools, column)) for column in shares.T)
        ratios: NDArray[np.float64] = np.divide(above, below, out=np.full(RESAMPLES, np.nan), where=below > 0)
        return ratios


def _interval(value: float | None, resampled: NDArray[np.float64], *sides: Shares) -> Estimate:
    if value is None or any(np.count_nonzero(shares[:, 1]) < 2 for shares in sides):
        return Estimate(value, None, None)
    low, high = np.quantile(resampled[~np.isnan(resampled)], [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return Estimate(value, float(low), float(high))
