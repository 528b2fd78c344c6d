"""Makes a group's route: measures between its stops, orders them, and traces the legs."""

import math
from collections.abc import Sequence
from itertools import pairwise, product
from operator import attrgetter

import numpy as np

from recoskq.data.places import Place
from recoskq.geometry.ways import Coordinates, Pair, Ways, lengths_between
from recoskq.kernels.clock import working_time
from recoskq.kernels.layout import Array
from recoskq.routes.order import shortest_order
from recoskq.routes.route import Leg, Route, coordinates
from recoskq.search.snapshot import Snapshot

# Ordering gets this many seconds even if the search used all its time, so that the best group's route is nearly always
# the shortest.
_LEAST_SECONDS = 0.2

_id = attrgetter("id")


class RoutePlanner:
    """Orders the stops of one answer and of its alternatives, each when its route is first asked for.

    They share the seconds that the search left of its time limit. With `is_shared`, they also share what a slow
    distance has told them, since alternatives mostly have the same stops.
    """

    __slots__ = ("_known_lengths", "_parts", "_seconds", "_ways", "metric")

    def __init__(self, snapshot: Snapshot, seconds: float, is_shared: bool) -> None:
        self.metric, self._parts, self._seconds = snapshot.metric, snapshot.registry, max(seconds, _LEAST_SECONDS)
        self._known_lengths: dict[Pair, float] | None = {} if is_shared and self.metric.lazy else None
        self._ways: Ways | None = None

    def route(self, origins: Sequence[Coordinates], stops: Sequence[Place]) -> Route:
        # Sorted, so that the order of the keywords cannot choose among equally short routes.
        stops = sorted(stops, key=_id)
        positions = [origins[0], *map(coordinates, stops)]
        # Several people meet at any stop, so their path begins at a node that is at no distance from each.
        lengths = self._among(positions) if len(origins) == 1 else np.pad(self._among(positions[1:]), (1, 0))
        start = working_time()
        order = shortest_order(self._parts, lengths, self._seconds)
        self._seconds -= working_time() - start
        path = [0, *order.nodes]
        if len(origins) > 1:
            path = _facing(order.nodes, lengths, lengths_between(self.metric, origins, positions[1:])[0].sum(axis=0))
        self._ways = self._ways or Ways(self.metric)
        nodes, steps = [None, *stops], list(pairwise(path))
        ways = self._ways.between([(positions[a], positions[b]) for a, b in steps], [*map(lengths.item, steps)])
        legs = [
            Leg(nodes[start], nodes[end], way.length, way.seconds, list(way.geometry))
            for (start, end), way in zip(steps, ways, strict=True)
        ]
        return Route.along([stops[node - 1] for node in path if node], legs, self.metric.places.planar, order.is_proved)

    def _among(self, positions: list[Coordinates]) -> Array:
        """The distance from each position to each."""
        if (known := self._known_lengths) is None:
            return lengths_between(self.metric, positions, positions)[0]
        # Each measurement gives both directions, so one end of a pair is enough. New positions go first.
        starts: list[Coordinates] = []
        for start in sorted(positions, key=lambda position: (position, position) in known):
            if any((start, end) not in known and end not in starts for end in positions):
                starts.append(start)
        if starts:
            there, back = lengths_between(self.metric, starts, positions)
            known.update(zip(product(starts, positions), there.ravel().tolist(), strict=True))
            known.update(zip(product(positions, starts), back.T.ravel().tolist(), strict=True))
        return np.array([known[pair] for pair in product(positions, positions)]).reshape(len(positions), -1)


def _facing(path: list[int], lengths: Array, approaches: Array) -> list[int]:
    """The path, or its reverse if that is as short and begins nearer to the people."""
    forward, backward = lengths[path[:-1], path[1:]].sum(), lengths[path[1:], path[:-1]].sum()
    turn = backward <= forward * (1 + 1e-12) < math.inf and approaches[path[-1] - 1] < approaches[path[0] - 1]
    return path[::-1] if turn else path
