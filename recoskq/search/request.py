"""One search, as the steps after matching see it."""

import math
from typing import NamedTuple

from recoskq.costs.formula import Formula
from recoskq.costs.function import FunctionCost
from recoskq.costs.trip import TripCost
from recoskq.geometry.origin import Origin
from recoskq.kernels.clock import Clock
from recoskq.kernels.layout import Array
from recoskq.search.outing import Outing
from recoskq.statistics import Statistics


class Request(NamedTuple):
    """A query's options, made ready for one snapshot. Searches for several people and for `diverse` vary it."""

    origin: Origin
    cost: Formula | FunctionCost | TripCost
    top: int
    distinct: bool
    clock: Clock
    statistics: Statistics
    hidden: Array  # each place's EXCLUDED and SHOWN bits
    is_filtered: bool  # whether anything hides a place that has not been removed
    radius: float
    avoiding: frozenset[str] = frozenset()  # the keys of the wishes that must not take a SHOWN place
    cutoff: float = math.inf  # only groups that cost less are wanted
    outing: Outing | None = None  # if the cost plans trips

    @property
    def group_cost(self) -> Formula | FunctionCost:
        """The cost, for the steps that a trip does not take."""
        assert not isinstance(self.cost, TripCost)
        return self.cost
