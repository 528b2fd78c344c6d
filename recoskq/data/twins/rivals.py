"""Chooses among pairs that compete for a record, such as the bus stops on both sides of a street."""

import numpy as np

from recoskq.data.columns import Array

_ROUNDS = 25


def shares(first: Array, second: Array, odds: Array) -> Array:
    """For each pair, the chance that it is the right one, given that its records have a twin at all.

    `odds` are those of each pair against both its records being alone. A record has one twin at most, so a rival that
    is needed elsewhere counts for little. This is belief propagation on the graph of the pairs.
    """
    result = np.ones(len(odds))
    contested = np.flatnonzero((np.bincount(first)[first] > 1) | (np.bincount(second)[second] > 1))
    first, second = (np.unique(side[contested], return_inverse=True)[1] for side in (first, second))
    odds, is_spared = odds[contested], np.ones(len(contested))
    for _ in range(_ROUNDS):
        claims = odds / (1 + _of_rivals(first, odds * is_spared))
        is_spared = 1 / (1 + _of_rivals(second, claims))
    beliefs = odds * is_spared
    chances = beliefs / (1 + beliefs + _of_rivals(first, beliefs))
    result[contested] = chances / (chances + np.maximum(_of_rivals(first, chances), _of_rivals(second, chances)))
    return result


def _of_rivals(records: Array, values: Array) -> Array:
    """For each pair, the sum over the other pairs of the same record."""
    return np.maximum(np.bincount(records, values)[records] - values, 0)
