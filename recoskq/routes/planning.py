"""Makes a group's route: measures between its stops, orders them, and traces the legs."""

import math
from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np

from recoskq.data.places import Place
from recoskq.geometry.metric import Metric, Spots
from recoskq.kernels.clock import working_time
from recoskq.kernels.layout import Array, frozen
from recoskq.parts.blame import Blame
from recoskq.routes.order import shortest_order
from recoskq.routes.route import Coordinates, Leg, Route, coordinates
from recoskq.space import embed, straight_lines

# Metres a second: 5 km/h.
WALKING_SPEED = 5 / 3.6

# Ordering gets this many seconds even if the search used all its time, so that the best group's route is nearly always
# the shortest.
_LEAST_SECONDS = 0.2

_LEGS_FIX = "For each pair of positions, `legs` must give a length, seconds or None, and an (n, 2) array of positions."

Pair = tuple[Coordinates, Coordinates]


class RoutePlanner:
    """Orders the stops of one answer and of its alternatives, each when its route is first asked for.

    They share the seconds that the search left of its time limit. With `is_shared`, they also share what a slow
    distance has told them, since alternatives mostly have the same stops.
    """

    __slots__ = ("_known_legs", "_known_lengths", "_seconds", "metric")

    def __init__(self, metric: Metric, seconds: float, is_shared: bool) -> None:
        self.metric, self._seconds = metric, max(seconds, _LEAST_SECONDS)
        self._known_lengths: dict[Pair, float] | None = {} if is_shared and metric.lazy else None
        self._known_legs: dict[Pair, tuple[float, float | None, list[Coordinates]]] = {}

    def route(self, origins: Sequence[Coordinates], stops: Sequence[Place]) -> Route:
        # Sorted, so that the order of the keywords cannot choose among equally short routes.
        stops = sorted(stops, key=lambda stop: stop.id)
        positions = [origins[0], *map(coordinates, stops)]
        # Several people meet at any stop, so their path begins at a node that is at no distance from each.
        lengths = self._among(positions) if len(origins) == 1 else np.pad(self._among(positions[1:]), (1, 0))
        start = working_time()
        order = shortest_order(lengths, self._seconds)
        self._seconds -= working_time() - start
        path = [0, *order.nodes]
        if len(origins) > 1:
            path = _facing(order.nodes, lengths, _lengths(self.metric, origins, positions[1:])[0].sum(axis=0))
        nodes = [None, *stops]
        legs = [
            Leg(nodes[start], stops[end - 1], lengths.item(start, end), None, [positions[start], positions[end]])
            for start, end in pairwise(path)
        ]
        self._trace(legs)
        times = [leg.seconds for leg in legs if leg.seconds is not None]
        timed = len(times) == len(legs) if legs else not self.metric.places.planar
        visited = [stops[node - 1] for node in path if node]
        length, seconds = math.fsum([leg.length for leg in legs]), math.fsum(times) if timed else None
        return Route(visited, legs, length, seconds, "optimal" if order.is_proved else "approximate")

    def _among(self, positions: list[Coordinates]) -> Array:
        """The distance from each position to each."""
        if (known := self._known_lengths) is None:
            return _lengths(self.metric, positions, positions)[0]
        # Each measurement gives both directions, so one end of a pair is enough. New positions go first.
        starts: list[Coordinates] = []
        for start in sorted(positions, key=lambda position: (position, position) in known):
            if any((start, end) not in known and end not in starts for end in positions):
                starts.append(start)
        if starts:
            there, back = _lengths(self.metric, starts, positions)
            known.update(zip(product(starts, positions), there.ravel().tolist(), strict=True))
            known.update(zip(product(positions, starts), back.T.ravel().tolist(), strict=True))
        return np.array([known[pair] for pair in product(positions, positions)]).reshape(len(positions), -1)

    def _trace(self, legs: list[Leg]) -> None:
        """Give straight legs their times, or the ways that the distance knows."""
        metric, known, passable = self.metric, self._known_legs, []
        for leg in legs:
            if leg.length < math.inf:
                passable.append(leg)
            else:
                leg.geometry = []
        if not hasattr(metric.function, "legs"):
            for leg in () if metric.places.planar else passable:
                leg.seconds = leg.length / WALKING_SPEED
            return
        pairs = [(leg.geometry[0], leg.geometry[1]) for leg in passable]
        if new := [pair for pair in pairs if pair not in known]:
            starts, ends = (frozen(np.array([pair[end] for pair in new])) for end in (0, 1))
            with Blame(f"The legs of the distance {metric.name!r} failed", _LEGS_FIX):
                for pair, (length, seconds, way) in zip(new, metric.function.legs(starts, ends), strict=True):
                    geometry = [(first, second) for first, second in np.asarray(way, np.float64).tolist()]
                    known[pair] = float(length), None if seconds is None else float(seconds), geometry
        for leg, pair in zip(passable, pairs, strict=True):
            leg.length, leg.seconds, geometry = known[pair]
            leg.geometry = list(geometry)


def _lengths(metric: Metric, starts: Sequence[Coordinates], ends: Sequence[Coordinates]) -> tuple[Array, Array]:
    """The distances from each start to each end, and back, with a row for each start."""
    targets = [embed(first, second, metric.places.planar) for first, second in ends]
    sources = targets if starts is ends else [embed(first, second, metric.places.planar) for first, second in starts]
    if metric.lazy:
        return metric.there_and_back(
            Spots(np.array(starts), np.array(sources)), Spots(np.array(ends), np.array(targets))
        )
    lines = straight_lines(np.array(sources), np.array(targets), metric.arc)
    return lines, lines


def _facing(path: list[int], lengths: Array, approaches: Array) -> list[int]:
    """The path, or its reverse if that is as short and begins nearer to the people."""
    forward, backward = lengths[path[:-1], path[1:]].sum(), lengths[path[1:], path[:-1]].sum()
    turn = backward <= forward * (1 + 1e-12) < math.inf and approaches[path[-1] - 1] < approaches[path[0] - 1]
    return path[::-1] if turn else path
