"""Raises the parties' lower bounds, so that only the few most promising ones go through all the steps of a search.

Take a party's group, and keep only the places for two of its people's wishes. That group serves the pair, and neither
its reach nor its spread is larger. So the pairs' costs bound the parties': twelve people make 924 parties of six, but
only 66 pairs. The parties that are then still in question are solved many at a time, in one compiled call.

Every bound is for a party that gets all that each of its people could get alone. Any other has more wishes missing.
"""

import heapq
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from recoskq.costs.formula import Formula
from recoskq.geometry.origin import Origin
from recoskq.kernels.appraise import STOP
from recoskq.kernels.batch import RESULT, Batch
from recoskq.kernels.layout import QUERY, RUN, Array, frozen
from recoskq.matching.wishes import MatchedWish
from recoskq.people.parties import Member, Parties, Party, of_pairs, pooled
from recoskq.search.asking import plain_runs
from recoskq.search.diverse import best_groups
from recoskq.search.filter import Servable, filter_wishes, is_read_in_place
from recoskq.search.protocol import solves_batches
from recoskq.search.request import Request
from recoskq.search.snapshot import Snapshot
from recoskq.search.views import view_of

# A pair's bound is lowered by this factor, so that rounding cannot rule out a party that ties.
_SAFE = 1.0 - 1e-9

# This many parties are solved between two looks at the clock.
_AT_ONCE = 16


class PartyCosts:
    """`request` is for all the people together, and `alone` says what each could get alone."""

    def __init__(
        self, snapshot: Snapshot, request: Request, members: Sequence[Member], alone: Sequence[Servable]
    ) -> None:
        self._snapshot, self._request = snapshot, request._replace(top=1)
        self._members = [member._replace(wishes=list(own.wishes)) for member, own in zip(members, alone, strict=True)]

    def in_order(self, parties: Parties) -> Iterator[Party]:
        """The parties with their bounds raised, again in order. The work is done as they are asked for."""
        request, raised = self._request, list[Party]()
        # The pairs are searched too, so they pay only where they are fewer than the parties.
        has_many = parties.members.shape[1] > 2 and len(parties) > math.comb(len(self._members), 2)
        if has_many and self._pairs_bound_parties():
            parties = self._raised_by_pairs(parties)
        if not self._is_plain(request):
            yield from parties
            return
        waiting = iter(parties)
        while some := list(itertools.islice(waiting, _AT_ONCE)):
            while raised and raised[0] <= some[0]:
                yield heapq.heappop(raised)
            for party, cost in zip(some, self._least_costs(request, [each.members for each in some]), strict=True):
                heapq.heappush(raised, Party(party.least_missing, max(party.least_cost, cost), party.members))
        yield from sorted(raised)

    def _pairs_bound_parties(self) -> bool:
        """Fewer people may have a larger mean distance, and fewer places a larger least one."""
        request, cost = self._request, self._request.cost
        shrinks = isinstance(cost, Formula) and cost.has_radius and cost.phi1 > 0 and not request.origin.averaged
        return shrinks and not (request.distinct or self._snapshot.metric.lazy)

    def _raised_by_pairs(self, parties: Parties) -> Parties:
        assert isinstance(self._request.cost, Formula)
        request = self._request._replace(cost=self._request.cost.without_gaps())
        pairs = list(itertools.combinations(np.unique(parties.members).tolist(), 2))
        table = np.zeros((len(self._members), len(self._members)))
        table[tuple(zip(*pairs, strict=True))] = self._least_costs(request, pairs)
        costs = np.maximum(parties.least_costs, _SAFE * of_pairs(table, parties.members).max(axis=1))
        return Parties(parties.least_missing, costs, parties.members)

    def _is_plain(self, request: Request) -> bool:
        """Whether the solver can take many sets of people in one call."""
        has_rivals = request.distinct or any(wish.wish.count > 1 for wish in pooled(self._members))
        is_formula = isinstance(request.cost, Formula) and is_read_in_place(self._snapshot, request)
        return is_formula and solves_batches(self._snapshot.solver) and not has_rivals

    def _least_costs(self, request: Request, sets: Sequence[Sequence[int]]) -> list[float]:
        """A lower bound for each set of people. It is the set's cost if that was quick to prove."""
        if request.clock.is_late():
            return [0.0] * len(sets)
        if self._is_plain(request):
            return self._solved_at_once(request, sets)
        return [0.0 if request.clock.is_late() else self._solved(request, people) for people in sets]

    def _wishes_of(self, people: Sequence[int]) -> list[MatchedWish]:
        return pooled(self._members[each] for each in people)

    def _solved(self, request: Request, people: Sequence[int]) -> float:
        request = request._replace(origin=Origin.of([self._members[each].origin for each in people], False))
        outcome = best_groups(self._snapshot, request, filter_wishes(self._snapshot, request, self._wishes_of(people)))
        return min(outcome.groups[0].priced.cost, outcome.unproved) if outcome.groups else 0.0

    def _solved_at_once(self, request: Request, sets: Sequence[Sequence[int]]) -> list[float]:
        snapshot, wishes = self._snapshot, list(map(self._wishes_of, sets))
        runs, keywords = list(map(plain_runs, wishes)), list(map(len, wishes))
        every_run = np.frombuffer(b"".join(runs), RUN)
        views = {
            count: view_of(snapshot.metric, request, [1] * count, every_run, request.hidden) for count in {*keywords}
        }
        queries = np.frombuffer(b"".join(views[count].query.tobytes() for count in keywords), QUERY)
        points: Array = np.array([member.origin.point for member in self._members])[np.ravel(sets)]
        view = views[keywords[0]]._replace(query=queries, people=frozen(points))
        offsets = np.cumsum([0, *map(len, runs)]) // RUN.itemsize
        batch = Batch.of(offsets, np.zeros(len(sets), RESULT), np.zeros(sum(keywords), STOP))
        with snapshot.solver_blame:
            solver: Any = snapshot.solver
            solver.solve_batch(view, batch, snapshot.stack.unnamed, request.cost, request.clock.seconds_left())
        bounds: list[float] = np.where(batch.results["is_solved"], batch.results["lower_bound"], 0.0).tolist()
        return bounds
