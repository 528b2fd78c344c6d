"""What the measures need to know of pairs of concepts, found for many pairs at once."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from recoskq_taxonomies.packed import Numbers
from recoskq_taxonomies.taxonomy import Taxonomy

Scores = NDArray[np.float64]

# Below any value that a real pair has, with room to subtract from.
_UNSET = -(1 << 30)


@dataclass(frozen=True)
class Pairs:
    """Arrays that broadcast to a row for each term's concept and a column for each keyword's concept."""

    length: Numbers  # l: the fewest edges between the two, by way of a common ancestor
    common_depth: Numbers  # h: the depth of the deepest common ancestor
    common_information: Scores  # the most information content of a common ancestor
    keyword_depth: Numbers
    term_depth: Numbers
    keyword_information: Scores
    term_information: Scores
    greatest_depth: int  # D


class Targets:
    """Fixed concepts that others are compared with. Only they and their ancestors are ever visited."""

    def __init__(self, taxonomy: Taxonomy, concepts: Sequence[int]) -> None:
        self._taxonomy, self._concepts = taxonomy, np.array(concepts, np.int32)
        visited = taxonomy.ancestors(0, *concepts)
        self._count = len(visited)
        self._row_of = row_of = np.full(len(taxonomy), -1, np.intp)
        row_of[visited] = np.arange(len(visited))
        children, parents = row_of[taxonomy.parent_lists.owners()], row_of[taxonomy.parent_lists.items]
        children, parents = children[children >= 0], parents[children >= 0]
        # A step takes the nth parent of the concepts at one depth, so no concept is in a step twice.
        nth = np.arange(len(children)) - np.searchsorted(children, children)
        depths = taxonomy.depths[visited[children]]
        order = np.lexsort((nth, depths))
        ends = np.flatnonzero(np.diff(depths[order], append=-1) | np.diff(nth[order], append=-1)) + 1
        steps = (order[start:end] for start, end in itertools.pairwise([0, *ends.tolist()]))
        self._steps = [(children[step], parents[step]) for step in steps]

    def below(self, concepts: Sequence[int]) -> NDArray[np.bool_]:
        """Whether each target is at or below any of these concepts."""
        rows, is_below = self._row_of[list(concepts)], np.zeros(self._count, np.bool_)
        is_below[rows[rows >= 0]] = True
        for children, parents in self._steps:
            is_below[children] |= is_below[parents]
        return is_below.take(self._row_of[self._concepts])

    def compare(self, concepts: Sequence[int]) -> Pairs:
        """Each target against each of these concepts.

        The common ancestors of a target are itself, if it lies above the concept, and those of its parents. So one
        sweep down from the root finds the best of them for all targets.
        """
        taxonomy, sources = self._taxonomy, np.array(concepts, np.int32)
        # Lengths and sizes are negated, so that the greatest of each of the three is the best.
        best = np.full((self._count, 3, len(sources)), _UNSET, np.int32)
        for column, concept in enumerate(concepts):
            above, climbs = np.array(list(taxonomy.climb(concept).items())).T
            rows = self._row_of[above]
            values = np.column_stack((-climbs, taxonomy.depths[above], -taxonomy.sizes[above]))
            best[rows[rows >= 0], :, column] = values[rows >= 0]
        for children, parents in self._steps:
            inherited = best.take(parents, axis=0)
            inherited[:, 0] -= 1
            best[children] = np.maximum(best.take(children, axis=0), inherited, out=inherited)
        length, depth, size = best.take(self._row_of[self._concepts], axis=0).transpose(1, 0, 2)
        targets = self._concepts[:, None]
        return Pairs(
            length=-length,
            common_depth=depth,
            common_information=taxonomy.information(-size),
            keyword_depth=taxonomy.depths[sources],
            term_depth=taxonomy.depths[targets],
            keyword_information=taxonomy.information(taxonomy.sizes[sources]),
            term_information=taxonomy.information(taxonomy.sizes[targets]),
            greatest_depth=taxonomy.greatest_depth,
        )
