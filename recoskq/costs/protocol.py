"""What the engine asks of a cost."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


class Cost(Protocol):
    """A part that prices a group. The search returns the group of the least price.

    Optional attributes, each of which lets the search do less:

    - `monotone`: adding a place or widening a gap never lowers the price, so a partial group bounds its completions.
    - `bound(distances, between, gaps)`: for a partial group, a price that no completion of it is below. Each keyword
      that has no place yet is given its least gap. It replaces the bound that `monotone` gives.
    - `radius(price)`: how far from the query a place can be, in a group that costs at most that price.
    - `prepare(weights, scale, semantic)`: returns the cost to use with these options of the search. If that is a
      `recoskq.Formula`, the search is compiled.

    A cost for trips has the method `plan(problem)` instead, which takes a `TripProblem` and returns a `TripSolution`.
    It is its own solver, and may declare a `time_limit`.
    """

    def __call__(self, distances: Any, between: Any, gaps: Any, /) -> float:
        """The price, or infinity for a group that must not be chosen. The order of the places must not matter.

        `distances[i]` is from the query to the group's distinct place `i`, and `between[i, j]` from place `i` to
        place `j`, in metres or the planar unit. `gaps` has one for each keyword that is matched, in the order given.
        """


def monotone(cost: Function) -> Function:
    """Declare that adding a place or widening a gap never lowers this cost."""
    cost.monotone = True  # type: ignore[attr-defined]
    return cost
