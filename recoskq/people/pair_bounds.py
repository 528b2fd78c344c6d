"""Rules out parties by their pairs. If two people alone have no group below the cutoff, no party with both has one.

Take a party's group, and keep only the places for two of its people's wishes. That group serves the pair, and neither
its reach nor its spread is larger. Twelve people make 924 parties of six, but only 66 pairs.
"""

import itertools
import math
from collections.abc import Sequence

from recoskq.costs.formula import Formula
from recoskq.geometry.origin import Origin
from recoskq.people.parties import Member, pooled
from recoskq.search.diverse import best_groups
from recoskq.search.filter import filter_wishes
from recoskq.search.request import Request
from recoskq.search.snapshot import Snapshot

Pair = tuple[int, int]

# A bound is lowered by this factor, so that rounding cannot rule out a party that ties.
_SAFE = 1.0 - 1e-9


class PairBounds:
    """Lower bounds on the cost of a party that gets all that each of its people could get alone."""

    @staticmethod
    def hold(snapshot: Snapshot, request: Request, averaged: bool) -> bool:
        """Fewer people may have a larger mean distance, and fewer places a larger least one, so those have none."""
        cost = request.cost
        shrinks = isinstance(cost, Formula) and cost.has_radius and cost.phi1 > 0 and not averaged
        return shrinks and not (request.distinct or snapshot.metric.lazy)

    def __init__(self, snapshot: Snapshot, request: Request, members: Sequence[Member]) -> None:
        assert isinstance(request.cost, Formula)
        self._snapshot, self._members = snapshot, members
        self._request = request._replace(cost=request.cost.without_gaps(), top=1, cutoff=math.inf)
        self._bounds: dict[Pair, float] = {}

    def rules_out(self, party: Sequence[int], cutoff: float) -> bool:
        pairs, bounds = list(itertools.combinations(party, 2)), self._bounds
        if max(map(bounds.get, pairs, itertools.repeat(0.0))) >= cutoff:
            return True
        return any(self._solved(pair) >= cutoff for pair in pairs if pair not in bounds)

    def _solved(self, pair: Pair) -> float:
        two = [self._members[each] for each in pair]
        request = self._request._replace(origin=Origin.of([member.origin for member in two], False))
        outcome = best_groups(self._snapshot, request, filter_wishes(self._snapshot, request, pooled(two)))
        least = min(outcome.groups[0].priced.cost, outcome.unproved) if outcome.groups else 0.0
        self._bounds[pair] = bound = _SAFE * least
        return bound
