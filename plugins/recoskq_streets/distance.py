"""The distance along one network's streets, by one mode, with some of them changed."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from recoskq import Annex, QueryError, StreetChange
from recoskq.kernels import frozen
from recoskq.toolkit import in_space, quoted
from recoskq_streets.components import Components, find_components
from recoskq_streets.legs import WALKING, Leg, speeds_of, trace
from recoskq_streets.network import ANNEX, BACKWARD, FORWARD, LARGEST, Array, take_lists
from recoskq_streets.paths import NO_BUDGET, measure
from recoskq_streets.prepared_network import PreparedNetwork
from recoskq_streets.snapping import SNAP, Memory, Rules, snap_all

# On a map, a component with less than _FRAGMENT metres of street is a fragment, unless it is half as long as the
# largest. A position joins a street up to _MARGIN metres farther off to avoid one. If there is no such street, the
# fragment is a real island.
_FRAGMENT, _MARGIN = 5000.0, 100.0

# The vertices that the search for a way round a closed edge may settle.
_DETOUR = 500


class StreetDistance:
    """The length of the shortest way along streets. It never changes, so any thread may use it.

    `farthest` is how far a position may be from its street.
    """

    triangle = True

    def __init__(
        self, prepared: PreparedNetwork, farthest: float, factors: Array, components: Components | None = None
    ) -> None:
        self._prepared, self._factors = prepared, frozen(factors)
        self._components = components or find_components(prepared.graph.edges, prepared.out, self._factors)
        self.symmetric, self.lower_bound = prepared.symmetric, prepared.lower_bound(factors)
        self._rules = Rules(farthest, 0.0, 0.0, True)
        if prepared.network.mapped:
            self._rules = Rules(farthest, min(_FRAGMENT, float(self._components.lengths.max()) / 2), _MARGIN, False)
        self._memory = Memory()

    def __call__(self, origins: Array, targets: Array) -> Array:
        origins, targets = _as_pairs(origins, targets)
        # One search serves all the pairs of an origin.
        keys = origins.view(np.complex128)[:, 0]
        order = keys.argsort(kind="stable")
        _, starts, counts = np.unique(keys[order], return_index=True, return_counts=True)
        spans, distances = np.stack([starts, starts + counts], axis=1), np.empty(len(order))
        distances[order] = self._measure(self._snap(origins[order[starts]]), self._snap(targets[order]), spans)[0][0]
        return distances

    def table(self, origins: Array, targets: Array) -> tuple[Array, Array]:
        """The distances from each origin to each target, and those back, both with a row for each origin."""
        shape = len(origins), len(targets)
        if not all(shape):
            return np.empty(shape), np.empty(shape)
        snaps, spans = self._snap(origins, targets), np.zeros((len(origins), 2), np.int64)
        spans[:, 1] = len(targets)
        both = self._measure(snaps[: shape[0]], snaps[shape[0] :], spans, not self.symmetric)[0].reshape(-1, *shape)
        return both[0], both[-1]

    def legs(self, origins: Array, targets: Array) -> list[Leg]:
        """Each pair's length, seconds and geometry. Without a way, they are infinity, None and no positions."""
        starts, ends = map(self._snap, _as_pairs(origins, targets))
        legs = []
        for row in range(len(starts)):
            ((length,),), ending = self._measure(starts[row:][:1], ends, np.array([[row, row + 1]], np.int64))
            legs.append(trace(self._prepared, self._factors, starts[row], ends[row], float(length), ending))
        return legs

    @cached_property
    def speeds(self) -> tuple[float, float]:
        """The least and the greatest speed on any way, in metres a minute."""
        prepared = self._prepared
        speeds = np.empty(0) if prepared.network.planar else speeds_of(prepared, prepared.graph.edges["line"])
        return float(np.min(speeds, initial=WALKING)), float(np.max(speeds, initial=WALKING))

    def quickest(self) -> "QuickestWays":
        return self._quickest

    @cached_property
    def _quickest(self) -> "QuickestWays":
        factors = self._factors * (WALKING / speeds_of(self._prepared, slice(None)))
        return QuickestWays(StreetDistance(self._prepared, self._rules.farthest, factors, self._components))

    def obstacle(self, position: tuple[float, float]) -> str | None:
        """Words for why nothing may be reachable from this position, or None if there is no such reason."""
        (snap,), unit = self._snap(np.array([position])), "" if self._prepared.network.planar else " m"
        if snap["gap"] == math.inf:
            return (
                f"has no open street within {self._rules.farthest:g}{unit}. Check the streets' extent, or raise snap="
            )
        if self._components.lengths[self._components.of_vertex[snap["tail"]]] < self._rules.fragment:
            return "is on a small piece of street that is cut off from the rest"
        return None

    def changed(self, changes: Iterable[StreetChange]) -> "StreetDistance":
        prepared, factors, touched = self._prepared, self._factors.copy(), [np.empty(0, np.intp)]
        for street, factor in changes:
            touched.append(prepared.labels.lines(street))
            factors[touched[-1]] = _checked(street, factor)
        lines = np.unique(np.concatenate(touched))
        toggled = lines[np.isinf(factors[lines]) != np.isinf(self._factors[lines])]
        components = self._kept_components(factors, toggled) if len(toggled) else self._components
        return StreetDistance(prepared, self._rules.farthest, factors, components)

    @property
    def annexes(self) -> tuple[Annex]:
        factors = self._factors if (self._factors != 1.0).any() else self._factors[:0]
        return (Annex(ANNEX, self._prepared.network._replace(factors=factors).to_arrays),)

    def _snap(self, *parts: Array) -> Array:
        """Find where each position joins the streets. The result has those of all the arrays, one after another."""
        for part in parts:
            if np.shape(part)[1:] != (2,):
                raise QueryError(f"The positions have the shape {np.shape(part)}. Give a pair of numbers in each row.")
        prepared, positions = self._prepared, frozen(np.concatenate(parts, dtype=np.float64))
        snaps, points = np.empty(len(positions), SNAP), in_space(positions, prepared.network.planar)
        state, memory = (self._factors, self._components, self._rules), (self._memory.stack, self._memory.snaps)
        snap_all(
            prepared.graph,
            prepared.tree,
            prepared.out,
            *state,
            positions,
            positions.view(np.uint64),
            points,
            *memory,
            snaps,
        )
        return snaps

    def _measure(
        self,
        origins: Array,
        targets: Array,
        spans: Array,
        back: bool = False,
        factors: Array | None = None,
        budget: int = NO_BUDGET,
    ) -> tuple[Array, int]:
        """The distances as one row, or with `back` as two, and how the last way ended."""
        prepared, distances = self._prepared, np.empty((1 + back, (spans[:, 1] - spans[:, 0]).sum()))
        state = self._factors if factors is None else factors, self._components, prepared.workspace
        ending = measure(
            prepared.graph, prepared.out, *state, origins, targets, spans, self.lower_bound, budget, distances
        )
        return distances, ending

    def _kept_components(self, factors: Array, toggled: Array) -> Components | None:
        """The components once these lines are closed or reopened, if a short search shows that they stay the same.

        They do if each of the lines' edges has a way round it that uses none of them.
        """
        prepared, (of_vertex, islands, lengths) = self._prepared, self._components
        edges = take_lists(prepared.edge_offsets, prepared.graph.edges, toggled)[1]
        if len(edges) * _DETOUR > 8 * len(of_vertex) + 100 * _DETOUR:
            return None
        without = self._factors.copy()
        without[toggled] = math.inf
        ahead, against = (edges[edges["passes"] & way > 0] for way in (FORWARD, BACKWARD))
        starts = self._at(np.concatenate([ahead["tail"], against["head"]]))
        ends = self._at(np.concatenate([ahead["head"], against["tail"]]))
        spans = np.arange(len(starts))[:, None] + np.arange(2)
        if np.isinf(self._measure(starts, ends, spans, False, frozen(without), _DETOUR)[0]).any():
            return None
        inner, lengths = edges[of_vertex[edges["tail"]] == of_vertex[edges["head"]]], lengths.copy()
        np.add.at(
            lengths, of_vertex[inner["tail"]], np.where(np.isinf(factors[inner["line"]]), -1, 1) * inner["length"]
        )
        return Components(of_vertex, islands, lengths.clip(0.0))

    def _at(self, vertices: Array) -> Array:
        """Snaps that stand on these vertices."""
        snaps, graph = np.zeros(len(vertices), SNAP), self._prepared.graph
        snaps["first"] = snaps["tail"] = snaps["head"] = vertices
        snaps["x"], snaps["y"], snaps["z"] = graph.space[graph.vertex_nodes[vertices]].T
        return snaps


class QuickestWays:
    """The minutes by the quickest way. In `streets`, each line counts as the metres that one could walk in its time."""

    def __init__(self, streets: StreetDistance) -> None:
        self._streets, self.symmetric = streets, streets.symmetric

    def table(self, origins: Array, targets: Array) -> tuple[Array, Array]:
        there, back = self._streets.table(origins, targets)
        return there / WALKING, back / WALKING


def _as_pairs(origins: Array, targets: Array) -> tuple[Array, Array]:
    origins, targets = (np.ascontiguousarray(positions, np.float64) for positions in (origins, targets))
    if origins.shape != targets.shape or origins.shape[1:] != (2,):
        raise QueryError(f"The positions have the shapes {origins.shape} and {targets.shape}. Give (n, 2) for both.")
    return origins, targets


def _checked(street: object, factor: Any) -> float:
    try:
        if 0.0 < (number := float(factor)) <= LARGEST or number == math.inf:
            return number
    except (TypeError, ValueError, OverflowError):
        pass
    raise QueryError(
        f"The street {quoted(street)} cannot have the factor {quoted(factor)}. "
        "Give a number above 0: 2 doubles its length, 1 restores it, and infinity closes it."
    )
