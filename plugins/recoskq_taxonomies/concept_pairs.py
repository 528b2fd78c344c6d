"""What the measures need to know of pairs of concepts, found for many pairs at once."""

import itertools
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from recoskq_taxonomies.packed_arrays import Numbers
from recoskq_taxonomies.taxonomy import Taxonomy

Scores = NDArray[np.float64]

# This is below any value of a real pair, and far enough from the least int32 that subtracting cannot overflow.
_UNSET = -(1 << 30)


class Targets:
    """The concepts of a data set's terms, prepared for comparison with keywords' concepts.

    A comparison visits only them and their ancestors, and not the whole taxonomy.
    """

    def __init__(self, taxonomy: Taxonomy, concepts: Sequence[int]) -> None:
        self.taxonomy, self.concepts = taxonomy, np.array(concepts, np.int32)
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
        return is_below.take(self._row_of[self.concepts])

    def best_common(self, above: Sequence[Numbers], values: Sequence[Numbers], loss: int = 0) -> Numbers:
        """For each target and each concept's ancestors, the greatest value of those that are the target's too.

        The common ancestors of a target are itself, if it lies above the concept, and those of its parents. So one
        sweep down from the root finds the best of them for all targets. A value falls by `loss` with each edge.
        """
        # The last row takes the ancestors that no target has.
        best = np.full((self._count + 1, len(above)), _UNSET, np.int32)
        for column, ancestors in enumerate(above):
            best[self._row_of[ancestors], column] = values[column]
        for children, parents in self._steps:
            inherited = best.take(parents, axis=0)
            inherited -= loss
            best[children] = np.maximum(best.take(children, axis=0), inherited, out=inherited)
        return best.take(self._row_of[self.concepts], axis=0)


class Pairs:
    """What a measure is given: the path lengths, depths and information contents of many pairs of concepts.

    The arrays broadcast to a row for each term's concept and a column for each keyword's concept.
    The costly ones are worked out only if the measure reads them.
    """

    def __init__(self, targets: Targets, concepts: Sequence[int]) -> None:
        taxonomy, terms = targets.taxonomy, targets.concepts[:, None]
        self._targets, self._taxonomy = targets, taxonomy
        climbs = [np.array(list(taxonomy.climb(concept).items())).T for concept in concepts]
        self._above = [ancestors for ancestors, _ in climbs]
        # l: the fewest edges between the two, by way of a common ancestor.
        self.length: Numbers = -targets.best_common(self._above, [-edges for _, edges in climbs], loss=1)
        self.keyword_depth: Numbers = taxonomy.depths[list(concepts)]
        self.term_depth: Numbers = taxonomy.depths[terms]
        self.keyword_information = taxonomy.information(taxonomy.sizes[list(concepts)])
        self.term_information = taxonomy.information(taxonomy.sizes[terms])
        self.greatest_depth = taxonomy.greatest_depth

    @cached_property
    def common_depth(self) -> Numbers:
        """h: the depth of the deepest common ancestor."""
        return self._targets.best_common(self._above, [self._taxonomy.depths[each] for each in self._above])

    @cached_property
    def common_information(self) -> Scores:
        """The most information content of a common ancestor."""
        sizes = -self._targets.best_common(self._above, [-self._taxonomy.sizes[each] for each in self._above])
        return self._taxonomy.information(sizes)
