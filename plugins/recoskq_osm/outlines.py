"""Areas from the pieces of outline that an extract has. Osmium drops every shape that clipping leaves incomplete."""

from collections.abc import Sequence

import numpy as np
import shapely

from recoskq_streets import Array

# In degrees: how far to the side of a coast the sea is looked for.
_BESIDE = 1e-8

# Water that had to be guessed is wrong if it has more buildings than houseboats and piers explain: this many, and also
# this share of those in the box around it.
_MOST_AFLOAT, _MOST_SHARE_AFLOAT = 10, 0.1

# An outline with more loose ends than this is not mended, since every pair of them is weighed.
_MOST_ENDS = 1_000


def area_within(outline: Sequence[shapely.Geometry]) -> tuple[shapely.Geometry, bool]:
    """The area, and whether the outline is whole. If it is not, its nearest loose ends are joined."""
    chains = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(outline)))
    ends = np.concatenate(_loose_ends(chains))
    links = [ends[[one, other]] for one, other in _pairs(_distances(ends, ends) + np.diag(np.full(len(ends), np.inf)))]
    lines = shapely.multilinestrings([*chains, *map(shapely.LineString, links)])
    return shapely.build_area(shapely.node(lines)), not len(ends)


def sea_beside(coasts: Array, box: Sequence[float]) -> list[shapely.Geometry]:
    """The parts of the box that lie to the right of these lines, which is how OpenStreetMap draws the sea."""
    chains = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(coasts), directed=True))
    frame = shapely.box(*box)
    lines = shapely.multilinestrings([*chains, *_links_to_frame(chains, frame), frame.exterior])
    faces = shapely.get_parts(shapely.polygonize([shapely.node(lines)]))
    faces = faces[shapely.contains(frame, shapely.point_on_surface(faces))]
    points, of_point = shapely.get_coordinates(chains, return_index=True)
    steps, is_step = np.diff(points, axis=0), (np.diff(of_point) == 0) & np.diff(points, axis=0).any(axis=1)
    middles, steps = (points[:-1] + steps / 2)[is_step], steps[is_step]
    right = steps[:, ::-1] * (1, -1) * _BESIDE / np.hypot(*steps.T)[:, None]

    def count_in_faces(probes: Array) -> Array:
        return np.bincount(shapely.STRtree(shapely.points(probes)).query(faces, "contains")[0], minlength=len(faces))

    # A face that has the coast's both sides in it is open to the land somewhere.
    return list(faces[count_in_faces(middles + right) > 4 * count_in_faces(middles - right)])


def is_flooding(water: shapely.Geometry, houses: Array) -> bool:
    west, south, east, north = water.bounds
    near = houses[((houses >= (west, south)) & (houses <= (east, north))).all(axis=1)]
    shapely.prepare(water)
    return bool(shapely.contains_xy(water, near).sum() > max(_MOST_AFLOAT, _MOST_SHARE_AFLOAT * len(near)))


def _links_to_frame(chains: Array, frame: shapely.Geometry) -> list[shapely.Geometry]:
    """Lines that lead each loose end within the frame out of it, or to another coast's start if that is nearer."""
    starts, ends = (points[shapely.contains_xy(frame, points)] for points in _loose_ends(chains))
    loose, (west, south, east, north) = np.concatenate([starts, ends]), frame.bounds
    to_sides = np.abs(loose[:, [0, 1, 0, 1]] - frame.bounds)
    to_frame = to_sides.min(axis=1)
    distances = _distances(loose, loose)
    is_start = np.arange(len(loose)) < len(starts)
    distances[(is_start[:, None] == is_start) | (distances > np.minimum(to_frame[:, None], to_frame))] = np.inf
    pairs = _pairs(distances)
    outwards = np.array([(-1, 0), (0, -1), (1, 0), (0, 1)])[to_sides.argmin(axis=1)]
    exits = np.stack([loose, loose + outwards * (east - west + north - south)], axis=1)
    unpaired = np.delete(exits, [end for pair in pairs for end in pair], axis=0)
    return list(map(shapely.LineString, [*(loose[list(pair)] for pair in pairs), *unpaired]))


def _loose_ends(chains: Array) -> tuple[Array, Array]:
    """The first and the last point of each chain that is no ring."""
    chains = chains[~shapely.is_closed(chains)]
    chains = chains if 2 * len(chains) <= _MOST_ENDS else chains[:0]
    return shapely.get_coordinates(shapely.get_point(chains, 0)), shapely.get_coordinates(shapely.get_point(chains, -1))


def _distances(points: Array, others: Array) -> Array:
    distances: Array = np.linalg.norm(points[:, None] - others, axis=2)
    return distances


def _pairs(distances: Array) -> list[tuple[int, int]]:
    """Pairs at a finite distance, the nearest first, with no point in two of them."""
    pairs, distances = [], distances.copy()
    while distances.size and distances.min() < np.inf:
        one, other = divmod(int(distances.argmin()), len(distances))
        pairs.append((one, other))
        distances[[one, other]] = distances[:, [one, other]] = np.inf
    return pairs
