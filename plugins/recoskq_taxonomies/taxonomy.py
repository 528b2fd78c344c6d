"""The one taxonomy behind OWL, SKOS and WordNet: a rooted graph with no cycles, in arrays."""

import math
from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from recoskq_taxonomies.packed_arrays import Lists, Numbers, Stored


class Taxonomy:
    """A hierarchy of concepts, in which a concept may have several parents.

    Concepts are numbered in order of depth, so 0 is the root and a parent comes before its children.
    `depths` holds each one's longest chain up to the root, and `sizes` how many concepts are at or below it.
    """

    def __init__(self, arrays: Stored) -> None:
        self.depths: Numbers = arrays["depths"]
        self.sizes: Numbers = arrays["sizes"]
        self.parent_lists = Lists(arrays, "parents")

    def __len__(self) -> int:
        return len(self.depths)

    @property
    def greatest_depth(self) -> int:
        return int(self.depths[-1])

    def parents(self, concept: int) -> Numbers:
        return self.parent_lists[concept]

    def children(self, concept: int) -> Numbers:
        return self._child_lists[concept]

    def ancestors(self, *concepts: int) -> Numbers:
        """These concepts and all above them, in order of depth."""
        return np.array(sorted(_walk(concepts, self.parents)), np.int32)

    def descendants(self, *concepts: int) -> Numbers:
        """These concepts and all below them, in order of depth."""
        return np.array(sorted(_walk(concepts, self.children)), np.int32)

    def climb(self, concept: int) -> dict[int, int]:
        """The fewest edges up to each ancestor."""
        return _walk([concept], self.parents)

    def information(self, sizes: Numbers) -> NDArray[np.float64]:
        """The information content of concepts of these sizes: 0 at the root and 1 at a leaf (Seco et al., 2004)."""
        return np.maximum(1.0 - np.log(sizes) / math.log(max(len(self), 2)), 0.0)

    @cached_property
    def _child_lists(self) -> Lists:
        parents = self.parent_lists.items
        children = self.parent_lists.owners()[np.argsort(parents, kind="stable")]
        return Lists({"of.lengths": np.bincount(parents, minlength=len(self)), "of.items": children}, "of")


def _walk(starts: Iterable[int], neighbours: Callable[[int], Numbers]) -> dict[int, int]:
    """The fewest steps to each concept in reach, breadth first."""
    steps = dict.fromkeys(map(int, starts), 0)
    queue = list(steps)
    for concept in queue:
        for neighbour in neighbours(concept).tolist():
            if neighbour not in steps:
                steps[neighbour] = steps[concept] + 1
                queue.append(neighbour)
    return steps
