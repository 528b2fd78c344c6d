"""The paper's family of costs, which the kernels price and bound in compiled code."""

import math
from dataclasses import dataclass
from functools import reduce
from types import SimpleNamespace

import numpy as np

from recoskq.errors import SpecError, listed, quoted
from recoskq.kernels import formula
from recoskq.kernels.layout import LARGEST, SMALLEST, TOTAL, Array
from recoskq.query.options import SEMANTICS
from recoskq.query.values import Choice, Weights

_REACHES = {math.inf: LARGEST, 1.0: TOTAL, -math.inf: SMALLEST}

# What the kernels read of a cost, in the order of their QUERY record.
KERNEL_FIELDS = ("alpha", "beta", "omega", "phi1", "adds", "mean")


@dataclass(frozen=True)
class Formula:
    """A cost made of α·reach/scale, β·spread/scale and ω·semantic: their sum (`phi2=1`) or the largest (`phi2=inf`).

    The reach is the largest (`phi1=inf`), the sum (`phi1=1`) or the smallest (`phi1=-inf`) of the distances from the
    query. `weights` are α, β and ω, and are rescaled to sum to 1.
    """

    phi1: float
    phi2: float
    weights: tuple[float, float, float] = (1, 1, 1)
    scale: float = 1.0
    semantic: str = "mean"

    # What may explain it if a solver's claim proves false.
    doubt = ""
    why_infinite = "In every group of matches, two places cannot reach each other."

    def __post_init__(self) -> None:
        for name, value, choices in (("phi1", self.phi1, _REACHES), ("phi2", self.phi2, (1.0, math.inf))):
            if value not in choices:
                shown = listed(f"{choice:g}" for choice in choices)
                raise SpecError(f"{name}={quoted(value)} is not in the cost family. Choose from: {shown}.")
        if not 0 < self.scale < math.inf:
            raise SpecError(f"scale={quoted(self.scale)} must be a positive distance.")
        Choice(SEMANTICS).check("semantic", self.semantic)
        given = Weights().check("weights", self.weights)
        # Dividing by the largest first keeps the sum finite.
        alpha, beta, omega = (weight / max(given) for weight in given)
        total = alpha + beta + omega
        vars(self)["weights"] = alpha / total, beta / total, omega / total

    def __call__(self, distances: Array, between: Array, gaps: Array) -> float:
        """The price, by the kernels' own formula, run as plain Python."""
        query = SimpleNamespace(**dict(zip(KERNEL_FIELDS, self.kernel_fields(len(gaps)), strict=True)))
        reach = reduce(lambda reach, each: formula.add_reach(query, reach, each, False), distances.tolist())
        semantic = reduce(lambda part, gap: formula.add_gap(query, part, gap), gaps.tolist())
        return float(formula.combine(query, reach, float(between.max()), semantic))

    def kernel_fields(self, keywords: int) -> tuple[float, float, float, int, bool, bool]:
        """The values of KERNEL_FIELDS for a query with that many keywords."""
        (alpha, beta, omega), scale, mean = self.weights, self.scale, self.semantic == "mean"
        return (
            alpha / scale,
            beta / scale,
            omega / max(keywords, 1) if mean else omega,
            _REACHES[self.phi1],
            self.phi2 == 1.0,
            mean,
        )

    @property
    def charges_terms(self) -> bool:
        """Whether a place is charged for the worst of all its terms, and not for its keyword's gap."""
        return self.semantic == "pairwise"

    @property
    def reads_trees(self) -> bool:
        """Whether a solver can price groups straight from the index's trees."""
        return self.semantic != "pairwise"

    @property
    def has_radius(self) -> bool:
        """Whether a price limits how far from the query a place can be."""
        return self.weights[0] > 0.0 and (self.phi1 > 0 or self.weights[1] > 0.0)

    @property
    def limits_every_distance(self) -> bool:
        """Whether `radii` hold without the triangle inequality, which a user's distance need not obey."""
        return self.phi1 > 0

    def least_price(self, distance: float) -> float:
        """A price that no group is below if all its places are at least that far from the query."""
        return self.weights[0] / self.scale * distance

    def without_gaps(self) -> "Formula":
        """A cost that is never above this one, and leaves the semantic part out."""
        alpha, beta, _ = self.weights
        share = alpha + beta
        return Formula(self.phi1, self.phi2, (alpha, beta, 0.0), self.scale / share, "max")

    def radii(self, price: float, runs: Array) -> Array:
        """How far from the query each run's places can be, in a group that costs at most that price.

        No place is beyond the reach, unless that is the smallest distance; then none is beyond reach + spread.
        """
        if not self.has_radius or price == math.inf:
            return np.full(len(runs), math.inf)
        (alpha, beta, _), budgets = self.weights, self._budgets(price, runs)
        if self.phi1 > 0:
            return budgets / alpha
        return budgets / min(alpha, beta) if self.phi2 == 1.0 else budgets / alpha + budgets / beta

    def spreads(self, price: float, runs: Array) -> tuple[Array, float] | None:
        """How far from another place each run's places can be, in a group that costs at most that price.

        Also how much of that the group loses for each metre that the other place lies from the query.
        None if there is no limit.
        """
        alpha, beta, _ = self.weights
        if beta == 0.0 or price == math.inf:
            return None
        return self._budgets(price, runs) / beta, alpha / beta if self.phi1 > 0 and self.phi2 == 1.0 else 0.0

    def radius_fault(self) -> None:
        """A formula's radius is proved, so it is never to blame for a place that was not collected."""

    def _budgets(self, price: float, runs: Array) -> Array:
        """What the weighted distances may add up to in a group with a place of each run, once the gaps are paid for."""
        gaps, keywords = runs["gap"], runs["keyword"]
        first_of_wish = keywords.searchsorted(keywords)
        least = gaps[first_of_wish]
        if self.semantic == "mean":
            counts = runs["count"] * (first_of_wish == np.arange(len(runs)))
            semantic = (gaps @ counts - least + gaps) / counts.sum()
        else:
            semantic = np.maximum(gaps, least.max())
        budgets: Array = (price - (self.phi2 == 1.0) * self.weights[2] * semantic) * self.scale
        return budgets
