"""A user's cost as the search uses it: what it declares, and checked calls."""

import math
from typing import Any

import numpy as np

from recoskq.costs.stacked import StackedCalls
from recoskq.errors import PartError, quoted
from recoskq.kernels.layout import LARGEST, Array
from recoskq.parts.blame import Blame

_FIX = "It is given the arrays distances, between and gaps, and must return one number."


class FunctionCost:
    """A cost that only Python can evaluate. It offers the steps of a search what a `Formula` does."""

    charges_terms, reads_trees, limits_every_distance = False, False, True

    def __init__(self, function: Any, name: str) -> None:
        self.function, self.name = function, name
        self._blame = Blame(f"The cost {name!r} failed", _FIX)
        bound = getattr(function, "bound", None)
        self._price = StackedCalls(function)
        self._bound = StackedCalls(bound) if bound else self._price if getattr(function, "monotone", False) else None
        self.has_bound, self.has_radius = self._bound is not None, hasattr(function, "radius")
        self.why_infinite = f"The cost {name!r} is infinite for every group of matches."
        self.doubt = (
            f" The cost {name!r} may not keep to the bound that it declares, or may not be monotone." * self.has_bound
        )

    def __call__(self, distances: Array, between: Array, gaps: Array) -> float:
        return float(self.prices(distances[None].copy(), between[None].copy(), gaps[None].copy())[0])

    def prices(self, distances: Array, between: Array, gaps: Array) -> Array:
        """The price of each of several groups of one size. Each array has one more axis, in front, for the groups."""
        return self._checked(self._price, distances, between, gaps)

    def bounds(self, distances: Array, between: Array, gaps: Array) -> Array:
        """For each of several partial groups, given as to `prices`: a price that no completion of it is below."""
        if self._bound is None:
            return np.full(len(distances), -math.inf)
        return self._checked(self._bound, distances, between, gaps)

    def _checked(self, function: StackedCalls, distances: Array, between: Array, gaps: Array) -> Array:
        with self._blame:
            results = function(distances, between, gaps)
        if isinstance(results, np.ndarray):
            prices = results
        else:
            prices = np.array([each if isinstance(each, float) else _as_number(each) for each in results], np.float64)
        for row in np.flatnonzero(~(prices > -math.inf))[:1]:
            result = results[row].item() if isinstance(results[row], np.generic) else results[row]
            raise PartError(
                f"The cost {self.name!r} returned {quoted(result)} for distances={quoted(distances[row].tolist())} and "
                f"gaps={quoted(gaps[row].tolist())}. It must return one number, or infinity to forbid the group."
            )
        return prices

    def kernel_fields(self, keywords: int) -> tuple[float, float, float, int, bool, bool]:
        """The kernels only look places up for such a cost, nearest first."""
        return 1.0, 0.0, 0.0, LARGEST, True, True

    def least_price(self, distance: float) -> float:
        return -math.inf

    def radii(self, price: float, runs: Array) -> Array:
        """How far from the query each run's places can be, in a group that costs at most that price."""
        if not self.has_radius or price == math.inf:
            return np.full(len(runs), math.inf)
        with Blame(f"The radius of the cost {self.name!r} failed", "It is given a price, and must return a distance."):
            radius = self.function.radius(price)
        if math.isnan(_as_number(radius)):
            raise PartError(f"The cost {self.name!r} gave the radius {quoted(radius)}. It must give a distance.")
        return np.full(len(runs), float(radius))

    def spreads(self, price: float, runs: Array) -> None:
        """A function declares no limit on how far apart two places can be."""

    def radius_fault(self) -> PartError | None:
        """The error for a group that was priced, and whose places then were not all within the radius for its price."""
        message = f"The cost {self.name!r} has a radius that leaves out a group of that very price. Make it larger."
        return PartError(message) if self.has_radius else None


def _as_number(result: Any) -> float:
    """NaN for anything but one real number."""
    try:
        return float(result) if np.ndim(result) == 0 and not isinstance(result, str | bytes) else math.nan
    except (TypeError, ValueError, OverflowError):
        return math.nan
