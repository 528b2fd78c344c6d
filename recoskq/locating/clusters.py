"""Tells the pieces of one street or town from those of its namesakes."""

import numpy as np

from recoskq.data.columns import Array

_AXES = np.arange(3)


def clusters(points: Array, reach: float) -> list[Array]:
    """The indices of each set of points in space that are linked by steps of about `reach` or less."""
    if len(points) < 2 or np.ptp(points, axis=0).sum() <= reach:
        return [np.arange(len(points))] if len(points) else []
    # Points that nearly coincide count once, which bounds the pairs to compare.
    snapped = np.round(points / (reach / 4)) * (reach / 4) if reach else points
    widest_first = np.argsort(-np.ptp(snapped, axis=0))
    distinct, of_point = np.unique(snapped[:, widest_first], axis=0, return_inverse=True)
    labels = _components(len(distinct), *_near_pairs(distinct, reach))[of_point.ravel()]
    order = labels.argsort(kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)


def _near_pairs(points: Array, reach: float) -> tuple[Array, Array]:
    """The points are sorted by their first axis, so each is compared with the next ones until that alone is too far."""
    firsts, seconds, active, gap = [], [], np.arange(len(points)), 0
    while len(active):
        gap += 1
        active = active[active + gap < len(points)]
        active = active[points[active + gap, 0] - points[active, 0] <= reach]
        near = active[np.linalg.norm(points[active + gap] - points[active], axis=1) <= reach]
        firsts.append(near)
        seconds.append(near + gap)
    return np.concatenate(firsts), np.concatenate(seconds)


def _components(count: int, firsts: Array, seconds: Array) -> Array:
    """For each point, the least of the points that the pairs link it to."""
    labels = np.arange(count)
    while (labels[firsts] != labels[seconds]).any():
        ones, others = labels[firsts], labels[seconds]
        np.minimum.at(labels, np.maximum(ones, others), np.minimum(ones, others))
        while (labels != labels[labels]).any():
            labels = labels[labels]
    return labels


def middle(points: Array, weights: Array) -> int:
    """The index of the point nearest to the weighted median, which a few stray points do not move."""
    if len(points) < 3:
        return int(weights.argmax())
    order = points.argsort(axis=0)
    halfway = (2 * weights[order].cumsum(axis=0) >= weights.sum()).argmax(axis=0)
    median = points[order[halfway, _AXES], _AXES]
    return int(np.linalg.norm(points - median, axis=1).argmin())
