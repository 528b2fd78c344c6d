"""A cost that plans trips, as the steps before its own solver see it."""

from typing import Any

from recoskq.kernels.layout import LARGEST
from recoskq.parts.blame import Blame


class TripCost:
    """`planner` has the method `plan`, which takes a `TripProblem`."""

    reads_trees, has_radius = False, False
    why_infinite = "No trip was found."

    def __init__(self, planner: Any, name: str, semantic: str) -> None:
        self.planner, self.name, self.charges_terms = planner, name, semantic == "pairwise"
        self.time_limit: float = getattr(planner, "time_limit", float("inf"))
        self.blame = Blame(f"The cost {name!r} failed to plan a trip")

    def kernel_fields(self, keywords: int) -> tuple[float, float, float, int, bool, bool]:
        """The core's kernels only look places up for such a cost, nearest first."""
        return 1.0, 0.0, 0.0, LARGEST, True, True

    def least_price(self, distance: float) -> float:
        return 0.0
