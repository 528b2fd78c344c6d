"""From any graph of "is a" edges to a taxonomy's arrays: one root, no cycles, and parents before their children."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from recoskq_taxonomies.packed_arrays import Arrays, pack_lists

# Descendants are counted this many at a time, which keeps memory linear.
_BLOCK = 4096


def build_taxonomy(parents: Sequence[Iterable[int]]) -> tuple[Arrays, list[int]]:
    """The arrays of a `Taxonomy`, and each node's concept, given each node's parents.

    Node 0 is the root, and becomes the parent of those that have no other. Nodes on a cycle are one concept.
    """
    group_of: dict[int, int] = {}
    above: list[set[int]] = []
    depths: list[int] = []
    for group, nodes in enumerate(cycle_groups([(), *parents[1:]])):
        group_of.update(dict.fromkeys(nodes, group))
        others = {group_of[parent] for node in nodes if node for parent in parents[node]} - {group, 0}
        above.append(others or ({0} if group else set()))
        depths.append(1 + max((depths[parent] for parent in above[-1]), default=-1))
    order = sorted(range(len(depths)), key=depths.__getitem__)
    concept_of = {group: concept for concept, group in enumerate(order)}
    lists = [sorted(concept_of[parent] for parent in above[group]) for group in order]
    arrays = {"depths": np.array(sorted(depths), np.int32), "sizes": np.array(_sizes(lists), np.int32)}
    return arrays | pack_lists("parents", lists), [concept_of[group_of[node]] for node in range(len(parents))]


def cycle_groups(parents: Sequence[Iterable[int]]) -> Iterator[list[int]]:
    """The strongly connected components, each after all those above it: Tarjan's algorithm, with its own stack."""
    done = len(parents) + 1
    lows = [0] * len(parents)  # 0 until visited, then the lowest height in `pending` that the node reaches
    pending: list[int] = []
    path: list[tuple[int, int, Iterator[int]]] = []

    def enter(node: int) -> None:
        pending.append(node)
        lows[node] = len(pending)
        path.append((node, len(pending), iter(parents[node])))

    for start in range(len(parents)):
        if not lows[start]:
            enter(start)
        while path:
            node, height, rest = path[-1]
            for parent in rest:
                if not lows[parent]:
                    enter(parent)
                    break
                lows[node] = min(lows[node], lows[parent])
            else:
                path.pop()
                if lows[node] < height:
                    child = path[-1][0]
                    lows[child] = min(lows[child], lows[node])
                    continue
                group, pending[height - 1 :] = pending[height - 1 :], []
                for member in group:
                    lows[member] = done
                yield group


def _sizes(parents: Sequence[Sequence[int]]) -> list[int]:
    """How many concepts are at or below each. Sets of bits ensure that one reached by two paths counts once."""
    sizes = [0] * len(parents)
    for first in range(0, len(parents), _BLOCK):
        below = [0] * first + [1 << bit for bit in range(min(_BLOCK, len(parents) - first))]
        for concept in reversed(range(len(below))):
            if bits := below.pop():
                sizes[concept] += bits.bit_count()
                for parent in parents[concept]:
                    below[parent] |= bits
    return sizes
