"""Walks the trees of a view piece by piece, and measures between pieces. A piece is one place, or a subtree."""

import math

from recoskq.kernels.jit import inlined, step
from recoskq.kernels.layout import EXCLUDED, NODE, POINT, SCORE, SHOWN, Array, Record, View
from recoskq.kernels.uncompiled import record_at
from recoskq.space import EARTH_RADIUS


@inlined
def straight(query: Record, x: float, y: float, z: float, piece: Record) -> float:
    """The straight line from a position to the nearest corner, edge or face of a piece."""
    dx = min(max(x, piece.x0), piece.x1) - x
    dy = min(max(y, piece.y0), piece.y1) - y
    dz = min(max(z, piece.z0), piece.z1) - z
    return line_length(dx, dy, dz, query.arc)


@inlined
def line_length(dx: float, dy: float, dz: float, arc: bool) -> float:
    """The length of a step in space. With `arc`, along the Earth's surface."""
    square = dx * dx + dy * dy + dz * dz
    chord = math.sqrt(square)
    if not arc:
        return chord
    if chord < 100_000.0:
        # The arcsine's series, exact to 14 digits at this length and several times faster.
        ratio = square * (1.0 / EARTH_RADIUS**2)
        return chord * (1.0 + ratio * (1.0 / 24.0 + ratio * (3.0 / 640.0)))
    return 2.0 * EARTH_RADIUS * math.asin(min(1.0, chord / (2.0 * EARTH_RADIUS)))


@inlined
def apart(query: Record, row_of: Array, rows: Array, place: Record, piece: Record) -> float:
    """The distance between a place and a piece in the longer direction, or else a lower bound on it."""
    if query.lazy and piece.place >= 0 and piece.place != place.place:
        one, other = row_of[place.site], row_of[piece.site]
        # Either place's row may hold only a lower bound, so both are read. A search that saw two values for one pair
        # could not prune by it.
        if one >= 0 and other >= 0:
            return float(max(rows[one, piece.site], rows[other, place.site]))
        if one >= 0 or other >= 0:
            return float(rows[one, piece.site] if one >= 0 else rows[other, place.site])
    distance: float = query.factor * straight(query, place.x0, place.y0, place.z0, piece)
    return distance


@step
def _from_people(query: Record, people: Array, piece: Record) -> float:
    """The largest or the mean of the people's straight lines to a piece.

    Like a single line, each changes by no more than the distance that the place moves.
    """
    line = 0.0
    for person in range(len(people)):
        own = straight(query, people[person, 0], people[person, 1], people[person, 2], piece)
        line = line + own / len(people) if query.averaged else max(line, own)
    return line


@inlined
def _line_to(view: View, box: Record) -> float:
    """A lower bound on the distance from the query to a piece or a node. A straight line to a place is exact."""
    query = view.query[0]
    line = (
        _from_people(query, view.people, box) if len(view.people) else straight(query, query.x, query.y, query.z, box)
    )
    bound: float = query.factor * line
    return bound


@inlined
def _subtree(view: View, run_index: int, keyword: int, node_index: int, line: float, piece: Record) -> None:
    run = view.runs[run_index]
    node = record_at(run.nodes, node_index, NODE)
    piece.x0, piece.y0, piece.z0 = node.x0, node.y0, node.z0
    piece.x1, piece.y1, piece.z1 = node.x1, node.y1, node.z1
    piece.place, piece.node, piece.size = -1, node_index, node.stop - node.start
    piece.run, piece.keyword, piece.line, piece.reach = run_index, keyword, line, line
    piece.charge = record_at(run.scores, middle_of(node), SCORE).least_below if run.scores else run.charge


@inlined
def middle_of(node: Record) -> int:
    middle: int = node.start + (node.stop - node.start) // 2
    return middle


@step
def open_run(view: View, run_index: int, piece: Record) -> None:
    """Make `piece` the whole of a run, for the first keyword of its wish."""
    run = view.runs[run_index]
    _subtree(view, run_index, run.keyword, run.root, _line_to(view, record_at(run.nodes, run.root, NODE)), piece)


@inlined
def split(view: View, piece: Record, pieces: Array, end: int) -> int:
    """Write a subtree's two halves, or a leaf's visible places, from `pieces[end]`. Returns the new end.

    The half nearer to the query comes last, where a stack takes it first. `piece` may be overwritten.
    """
    query, run_index, keyword = view.query[0], piece.run, piece.keyword
    if piece.reach > query.radius:
        return end
    run = view.runs[run_index]
    node = record_at(run.nodes, piece.node, NODE)
    if node.child >= 0:
        left = _line_to(view, record_at(run.nodes, node.child, NODE))
        right = _line_to(view, record_at(run.nodes, node.child + 1, NODE))
        for half in range(2):
            side = 1 - half if left < right else half
            _subtree(view, run_index, keyword, node.child + side, right if side else left, pieces[end])
            end += pieces[end].charge < math.inf
        return end
    for index in range(node.start, node.stop):
        end += open_point(view, run_index, keyword, index, pieces[end])
    return end


@inlined
def first_point(view: View, piece: Record) -> int:
    """The index of the first of a subtree's `size` points, visible or not."""
    start: int = record_at(view.runs[piece.run].nodes, piece.node, NODE).start
    return start


@inlined
def place_at(view: View, run_index: int, index: int) -> int:
    """The row of the place at one of a run's points."""
    place: int = record_at(view.runs[run_index].points, index, POINT).place
    return place


@inlined
def open_point(view: View, run_index: int, keyword: int, index: int, piece: Record) -> bool:
    """Make `piece` one point of a run. False if that place is not visible."""
    query, run = view.query[0], view.runs[run_index]
    point = record_at(run.points, index, POINT)
    if len(view.hidden) and view.hidden[point.place] & (EXCLUDED | SHOWN * ((query.avoiding >> run.keyword) & 1)):
        return False
    piece.x0 = piece.x1 = point.x
    piece.y0 = piece.y1 = point.y
    piece.z0 = piece.z1 = point.z
    piece.place, piece.site, piece.size = point.place, point.site, 1
    piece.run, piece.keyword = run_index, keyword
    piece.charge = record_at(run.scores, index, SCORE).gap if run.scores else run.charge
    piece.line = piece.reach = _line_to(view, piece)
    if query.lazy:
        piece.reach = view.reaches[point.site]
    return bool(piece.reach <= query.radius and piece.charge < math.inf)


@inlined
def gap_of(view: View, piece: Record) -> float:
    """A place's gap, or the least in a subtree. It differs from the charge only under `pairwise`."""
    gap: float = piece.charge if view.runs[piece.run].scores else view.runs[piece.run].gap
    return gap
