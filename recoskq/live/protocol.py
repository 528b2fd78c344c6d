"""What the engine asks of a spatial index."""

from typing import Protocol

from numpy.typing import ArrayLike

from recoskq.data.places import Places
from recoskq.space import Point


class Lookup(Protocol):
    """A built index. It knows only straight lines in `Places.space`, and may be called from many threads.

    Optional: `block`, a `recoskq.kernels.Block` whose tree `i` holds the places of term `i`. The solver
    then reads it in place.
    """

    def nearest(self, term: int, point: Point, count: int) -> ArrayLike:
        """The rows of the `count` places with this term that are nearest to the point, or all if fewer."""

    def within(self, term: int, point: Point, radius: float) -> ArrayLike:
        """The rows of all places with this term at most `radius` from the point. It may be infinite."""


class Index(Protocol):
    """A part that finds the places of a term near a point."""

    def build(self, places: Places) -> Lookup:
        """Index `places.space`. The places of a term are `places.having(term)`."""
