"""Which vertices can reach which, over the lines that are open."""

import math
from typing import NamedTuple

import numpy as np

from recoskq.kernels import inlined, kernel, record
from recoskq_streets.graph import Arcs
from recoskq_streets.network import FORWARD, Array

# A visit of Tarjan's search. `order` counts from 1, and `low` is the earliest visit that it leads back to.
_VISIT = record(order="i4", low="i4", parent="i4", arc="i4", below="i4")


class Components(NamedTuple):
    """The strongly connected components, within each of which every vertex reaches every other.

    An island is a set of components that touch each other.
    """

    of_vertex: Array  # numbered so that no arc leads to a higher number
    islands: Array  # of each component
    lengths: Array  # of each component's edges


def find_components(edges: Array, out: Arcs, factors: Array) -> Components:
    vertices = len(out.offsets) - 1
    of_vertex = np.full(vertices, -1, np.int32)
    count = _number(out, factors, np.zeros(vertices, _VISIT), of_vertex)
    components = Components(of_vertex, np.arange(count, dtype=np.int32), np.zeros(count))
    _measure(edges, factors, components)
    return components


@inlined
def may_reach(components: Components, origin: int, target: int) -> bool:
    """Whether there may be a way. False is certain, and so is True unless only one-way streets join two components."""
    first, second = components.of_vertex[origin], components.of_vertex[target]
    return first >= second and components.islands[first] == components.islands[second]  # type: ignore[no-any-return]


@kernel
def _number(out: Arcs, factors: Array, visits: Array, of_vertex: Array) -> int:
    """Tarjan's algorithm. `parent` links the search's path, and `below` the vertices that await a component."""
    count, visited, waiting = 0, 0, -1
    for root in range(len(visits)):
        vertex = root if visits[root].order == 0 else -1
        parent = -1
        while vertex >= 0:
            visit = visits[vertex]
            if visit.order == 0:
                visited += 1
                visit.order = visit.low = visited
                visit.parent, visit.arc, visit.below, waiting = parent, out.offsets[vertex], waiting, vertex
            if visit.arc < out.offsets[vertex + 1]:
                arc, way = out.arcs[visit.arc], out.ways[visit.arc]
                visit.arc += 1
                if way & FORWARD and factors[arc.line] < math.inf:
                    if visits[arc.vertex].order == 0:
                        parent, vertex = vertex, arc.vertex
                    elif of_vertex[arc.vertex] < 0 and visits[arc.vertex].order < visit.low:
                        visit.low = visits[arc.vertex].order
                continue
            if visit.low == visit.order:
                while of_vertex[vertex] < 0:
                    of_vertex[waiting], waiting = count, visits[waiting].below
                count += 1
            elif visit.low < visits[visit.parent].low:
                visits[visit.parent].low = visit.low
            vertex = visit.parent
    return count


@inlined
def _root(islands: Array, component: int) -> int:
    while islands[component] != component:
        islands[component] = islands[islands[component]]
        component = islands[component]
    return component


@kernel
def _measure(edges: Array, factors: Array, components: Components) -> None:
    of_vertex, islands, lengths = components
    for number in range(len(edges)):
        edge = edges[number]
        if factors[edge.line] < math.inf:
            first, second = of_vertex[edge.tail], of_vertex[edge.head]
            if first == second:
                lengths[first] += edge.length
            else:
                islands[_root(islands, first)] = _root(islands, second)
    for component in range(len(islands)):
        islands[component] = _root(islands, islands[component])
