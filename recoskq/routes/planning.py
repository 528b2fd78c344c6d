"""From a group and a distance to a route."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from recoskq.data.places import Place
from recoskq.kernels.layout import Array, frozen
from recoskq.parts.blame import Blame
from recoskq.routes.order import shortest_order
from recoskq.routes.route import Coordinates, Leg, Route, coordinates
from recoskq.search.distances import Metric, Spots
from recoskq.space import embed, straight_lines

# Metres a second: 5 km/h.
WALKING_SPEED = 5 / 3.6


def plan_route(metric: Metric, origins: Sequence[Coordinates], stops: Sequence[Place]) -> Route:
    planar = stops[0].lat is None
    # Sorted, so that the order of the keywords cannot choose among equally short routes.
    stops = sorted(stops, key=lambda stop: stop.id)
    positions = [coordinates(stop) for stop in stops]
    if len(origins) == 1:
        positions.insert(0, origins[0])
        lengths = _lengths(metric, positions, positions, planar)
        order = shortest_order(lengths)
        path = [0, *order.nodes]
    else:
        # The people meet at any stop, so the path begins at a node that is at no distance from each.
        lengths = np.pad(_lengths(metric, positions, positions, planar), (1, 0))
        approaches = _lengths(metric, origins, positions, planar).sum(axis=0)
        order = shortest_order(lengths)
        path = _facing(order.nodes, lengths, approaches)
        positions.insert(0, origins[0])
    nodes = [None, *stops]
    legs = [
        Leg(nodes[start], stops[end - 1], lengths.item(start, end), None, [positions[start], positions[end]])
        for start, end in pairwise(path)
    ]
    _trace(metric, legs, planar)
    times = [leg.seconds for leg in legs if leg.seconds is not None]
    timed = len(times) == len(legs) if legs else not planar
    visited = [stops[node - 1] for node in path if node]
    length, seconds = math.fsum([leg.length for leg in legs]), math.fsum(times) if timed else None
    return Route(visited, legs, length, seconds, "optimal" if order.is_proved else "approximate")


def _lengths(metric: Metric, starts: Sequence[Coordinates], ends: Sequence[Coordinates], planar: bool) -> Array:
    """The distance from each start to each end."""
    targets = [embed(first, second, planar) for first, second in ends]
    sources = targets if starts is ends else [embed(first, second, planar) for first, second in starts]
    if metric.lazy:
        spots = Spots(np.array(starts), np.array(sources)), Spots(np.array(ends), np.array(targets))
        return metric.there_and_back(*spots)[0]
    return straight_lines(np.array(sources), np.array(targets), metric.arc)


def _facing(path: list[int], lengths: Array, approaches: Array) -> list[int]:
    """The path, or its reverse if that is as short and begins nearer to the people."""
    forward, backward = lengths[path[:-1], path[1:]].sum(), lengths[path[1:], path[:-1]].sum()
    turn = backward <= forward * (1 + 1e-12) < math.inf and approaches[path[-1] - 1] < approaches[path[0] - 1]
    return path[::-1] if turn else path


def _trace(metric: Metric, legs: list[Leg], planar: bool) -> None:
    """Give straight legs their times, or the ways that the distance knows."""
    passable = []
    for leg in legs:
        if leg.length < math.inf:
            passable.append(leg)
        else:
            leg.geometry = []
    if not hasattr(metric.function, "legs"):
        for leg in () if planar else passable:
            leg.seconds = leg.length / WALKING_SPEED
    elif passable:
        starts, ends = (frozen(np.array([leg.geometry[end] for leg in passable])) for end in (0, 1))
        fix = (
            "For each pair of positions, `legs` must give a length, seconds or None, and an (n, 2) array of positions."
        )
        with Blame(f"The legs of the distance {metric.name!r} failed", fix):
            for leg, (length, seconds, geometry) in zip(passable, metric.function.legs(starts, ends), strict=True):
                leg.length, leg.seconds = float(length), None if seconds is None else float(seconds)
                leg.geometry = [(first, second) for first, second in np.asarray(geometry, np.float64).tolist()]
