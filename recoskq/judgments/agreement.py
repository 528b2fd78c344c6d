"""How far participants who judged the same thing agree, by Krippendorff's alpha."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np

from recoskq.data.columns import Array
from recoskq.evaluation.statistics import Bootstrap, Estimate
from recoskq.judgments.intervals import UNKNOWN, codes


class Agreement(NamedTuple):
    """Over the `items` that several participants judged: how often two said the `same`, and Krippendorff's `alpha`."""

    items: int
    same: Estimate
    alpha: Estimate


def agreement(judgments: Iterable[tuple[str, Hashable, float]], *, graded: bool, seed: int) -> Agreement:
    """Each judgment is a query, an item of it, and a value. `graded` values differ by their squared difference."""
    by_item = defaultdict(list)
    for query, item, value in judgments:
        by_item[query, item].append(value)
    shared = {key: values for key, values in by_item.items() if len(values) > 1}
    if not shared:
        return Agreement(0, UNKNOWN, UNKNOWN)
    scale = np.unique([value for values in shared.values() for value in values])
    counts = np.array([np.bincount(scale.searchsorted(values), minlength=len(scale)) for values in shared.values()])
    queries = codes([query for query, _ in shared])
    bootstrap = Bootstrap(queries.max() + 1, seed)

    def observed(differences: Array) -> Estimate:
        sums = [np.bincount(queries, each) for each in (_disagreements(counts, differences), counts.sum(axis=1))]
        return bootstrap.estimate(np.column_stack(sums))

    unequal = 1.0 - np.eye(len(scale))
    differences = np.subtract.outer(scale, scale) ** 2 if graded else unequal
    by_chance = _disagreements(counts.sum(axis=0, keepdims=True), differences)[0] / counts.sum()
    alpha = _complement(observed(differences), by_chance) if by_chance else UNKNOWN
    return Agreement(len(shared), _complement(observed(unequal), 1.0), alpha)


def _disagreements(counts: Array, differences: Array) -> Array:
    """For each row of counts: every value's mean difference from the others, summed."""
    sums: Array = ((counts @ differences) * counts).sum(axis=1) / (counts.sum(axis=1) - 1)
    return sums


def _complement(estimate: Estimate, unit: float) -> Estimate:
    value, low, high = (None if each is None else float(1.0 - each / unit) for each in estimate)
    return Estimate(value, high, low)
