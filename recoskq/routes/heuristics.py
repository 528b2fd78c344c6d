"""Short tours with no proof: for branch and cut to prune by, and for when the time has run out."""

import numpy as np

from recoskq.kernels.layout import Array

_LEAST_GAIN = 1e-7
_QUICK_TURNS = 6


def tour_near(used: Array, costs: Array) -> list[int]:
    """A tour from node 0 that follows the arcs with the largest shares, and is then shortened by local moves."""
    tour = _following(used - costs / (100 * costs.max() or 1.0))
    while shorter := _turned(tour, costs) or _swapped(tour, costs):
        tour = shorter
    return tour


def quick_path(lengths: Array) -> list[int]:
    """A path by nearest neighbours, shortened by reversing a few stretches. It omits node 0, and takes under 1 ms."""
    costs = lengths.copy()
    costs[:, 0] = 0.0
    tour = _following(-costs)
    for _ in range(_QUICK_TURNS):
        if not (shorter := _turned(tour, costs)):
            break
        tour = shorter
    return tour[1:]


def _following(liking: Array) -> list[int]:
    """The tour from 0 that always takes the best liked arc to a new node. It overwrites `liking`."""
    tour = [0]
    while len(tour) < len(liking):
        liking[:, tour[-1]] = -np.inf
        tour.append(int(liking[tour[-1]].argmax()))
    return tour


def _turned(tour: list[int], costs: Array) -> list[int] | None:
    """The best tour in which one stretch is walked backwards, if it is shorter."""
    following = [*tour[1:], 0]
    legs = costs[tour, following]
    saved = np.cumsum(legs - costs[following, tour])
    gains = (legs - saved)[:, None] + legs + np.append(0.0, saved[:-1])
    gains = np.triu(gains - costs[np.ix_(tour, tour)] - costs[np.ix_(following, following)], 2)
    before, last = divmod(int(gains.argmax()), len(tour))
    return [*tour[: before + 1], *tour[last:before:-1], *tour[last + 1 :]] if gains.max() > _LEAST_GAIN else None


def _swapped(tour: list[int], costs: Array) -> list[int] | None:
    """The best tour in which two adjacent stretches change places, if it is shorter."""
    joins = costs[np.ix_(tour, [*tour[1:], 0])]
    saved, is_later = joins.diagonal()[:, None] - joins, np.tri(len(tour), k=-1, dtype=bool)
    onward, back = np.where(is_later.T, saved, -np.inf), np.where(is_later, saved, -np.inf)
    gains = onward[:, :, None] + onward + back.T[:, None]
    first, second, end = (int(leg) + 1 for leg in np.unravel_index(gains.argmax(), gains.shape))
    return [*tour[:first], *tour[second:end], *tour[first:second], *tour[end:]] if gains.max() > _LEAST_GAIN else None
