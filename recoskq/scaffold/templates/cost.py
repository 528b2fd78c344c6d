"""A cost for recoskq."""

from typing import Any

import recoskq


class Huddle:
    """The farthest place, plus the most walking from one place to all others, plus the worst gap."""

    monotone = True  # adding a place or widening a gap never lowers the price

    def __init__(self, *, mismatch: float = 500.0) -> None:
        if not mismatch >= 0:
            raise recoskq.SpecError(f"mismatch={mismatch} must be a number of metres from 0 up.")
        self.mismatch = mismatch

    def __call__(self, distances: Any, between: Any, gaps: Any) -> Any:
        """Arrays: from the query to each distinct place; between those places; each keyword's gap."""
        return distances.max() + between.sum(axis=1).max() + self.mismatch * gaps.max()

    def radius(self, price: float) -> float:
        """No place of a group with this price is farther from the query, so the search can skip the others."""
        return price


@recoskq.hookimpl
def recoskq_costs() -> recoskq.Factories:
    return {"starter": Huddle}
