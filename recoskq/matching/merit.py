"""The merit of each of a wish's places under `prefer`: the share of them that it equals or beats."""

from typing import NamedTuple

import numpy as np

from recoskq.data.columns import Array
from recoskq.errors import QueryError, quoted
from recoskq.filters.columns import columns_of, missing_attribute, not_numbers
from recoskq.filters.fame import FAME
from recoskq.live.layers import Stack
from recoskq.text import fold

# The merit of a place that lacks the attribute.
UNKNOWN_MERIT = 0.5


class Ranking(NamedTuple):
    """Each place's rank among the distinct values of an attribute, from 1 for the worst, or 0 if it has no value."""

    ranks: Array
    highest: int
    warnings: tuple[str, ...]

    def merits(self, rows: Array, among: Array) -> Array:
        """The merit of each of `rows`, among those of the places `among` that have a value."""
        ranks = self.ranks[rows]
        others = ranks if among is rows else self.ranks[among]
        if self.highest > 8 * len(others):
            # Counting every rank would take longer than sorting these few.
            others = np.sort(others[others > 0])
            return np.where(ranks > 0, others.searchsorted(ranks, side="right") / max(len(others), 1), UNKNOWN_MERIT)
        counts = np.bincount(others, minlength=self.highest + 1)
        rated, counts[0] = len(others) - counts[0], 0
        shares: Array = counts.cumsum() / max(rated, 1)
        shares[0] = UNKNOWN_MERIT
        return shares.take(ranks)


def ranking_of(stack: Stack, prefer: str) -> Ranking:
    """`prefer` is an attribute's key, with a minus before it if less is better."""
    key, columns, warnings = prefer.strip().lstrip("+-"), columns_of(stack), []
    missing = missing_attribute(stack, key)
    if missing and fold(key) == FAME:
        numbers = np.concatenate([each.fame for each in columns])
        if not numbers.any():
            warnings.append("No place has a sign of fame, such as a Wikipedia link, so preferring it changes nothing.")
    elif missing:
        raise QueryError(
            f"prefer={quoted(prefer)} cannot be used. {missing} Choose a numeric one, or the built-in fame."
        )
    else:
        is_text, texts = not_numbers(stack, key)
        if is_text:
            raise QueryError(
                f"prefer={quoted(prefer)} needs numbers, but {texts}. Choose a numeric attribute, or filter with where."
            )
        warnings += [f"{texts}. Those places count as having none."] if texts else []
        numbers = np.concatenate([each.attribute(key).number_by_place for each in columns])
    has_value, ranks = ~np.isnan(numbers), np.zeros(len(numbers), np.intp)
    values, which = np.unique(numbers[has_value], return_inverse=True)
    ranks[has_value] = len(values) - which if prefer.strip().startswith("-") else which + 1
    return Ranking(ranks, len(values), tuple(warnings))
