"""Lets a description stand in for the attributes that a wish's `where` asks about, where a place lacks them."""

from collections.abc import Callable

import numpy as np

from recoskq.filters.columns import rows_having
from recoskq.filters.masks import Mask
from recoskq.kernels.layout import frozen
from recoskq.live.layers import Stack
from recoskq.matching.matcher import Matcher
from recoskq.matching.relevance import Relevance
from recoskq.matching.wishes import MatchedWish
from recoskq.query.options import Filters
from recoskq.query.wish import Wish


def with_described(
    stack: Stack, matcher: Matcher, matched: MatchedWish, wish: Wish, mask: Callable[[Filters | None], Mask]
) -> tuple[Mask, Relevance | None]:
    """The wish's mask, without the places that `or_described` lets through, and the quotations that let them."""
    filters, strict = wish.filters, mask(wish.filters)
    if not (filters and filters.where and wish.or_described and matched.meaning.accepted):
        return strict, None
    rows = np.unique(np.concatenate([each.rows(stack.places) for each in matched.meaning.accepted]))
    if not (relevance := matcher.relevance(wish.or_described, rows)) or relevance.is_shown is None:
        return strict, None
    having = np.concatenate([rows_having(stack, condition.key) for condition in filters.where])
    passing = np.setdiff1d(relevance.rows[relevance.is_shown], having)
    hidden = strict.hidden.copy()
    hidden[passing] = mask(filters._replace(where=None)).hidden[passing]
    warnings = () if len(passing) else strict.warnings
    return Mask(frozen(hidden), warnings), Relevance(rows, np.ones(len(rows)), relevance.quotes)
