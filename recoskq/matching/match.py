"""Matches the wishes of queries in one snapshot, and remembers the results."""

import functools
from collections.abc import Callable

from recoskq.filters.masks import Mask
from recoskq.live.layers import Stack
from recoskq.matching.described import with_described
from recoskq.matching.matcher import Matcher
from recoskq.matching.merit import Ranking, ranking_of
from recoskq.matching.own_gaps import with_own_gaps
from recoskq.matching.wishes import MatchedWish, match_keyword
from recoskq.query.options import Filters
from recoskq.query.query import Query
from recoskq.query.wish import Wish

Match = Callable[[str, float | None], MatchedWish]


class WishMatcher:
    def __init__(self, stack: Stack, matcher: Matcher, mask: Callable[[Filters | None], Mask]) -> None:
        # The caches hold no reference back to this object, so that a replaced snapshot's memory is freed at once.
        self.by_keyword = functools.lru_cache(maxsize=1 << 12)(functools.partial(match_keyword, stack, matcher))
        ranking = functools.lru_cache(maxsize=8)(functools.partial(ranking_of, stack))
        # These hold a score for each of their places, so fewer are kept.
        self._by_fields = functools.lru_cache(maxsize=128)(
            functools.partial(_match_fields, stack, matcher, self.by_keyword, ranking, mask)
        )

    def match(self, query: Query) -> tuple[list[MatchedWish], list[str]]:
        """The query's wishes in the order given, and warnings about its words."""
        wishes, warnings, min_similarity = [], list(query.warnings), query.options.min_similarity
        for wish in query.wishes:
            matched = self.by_keyword(wish.keyword, min_similarity) if wish.is_plain else None
            if matched is None or matched.meaning.is_particular:
                matched = self._by_fields(wish, min_similarity)
            wishes.append(matched)
            if matched.meaning.warnings:
                warnings += [warning for warning in matched.meaning.warnings if warning not in warnings]
        return wishes, warnings


def _match_fields(
    stack: Stack,
    matcher: Matcher,
    by_keyword: Match,
    ranking: Callable[[str], Ranking],
    mask: Callable[[Filters | None], Mask],
    wish: Wish,
    min_similarity: float | None,
) -> MatchedWish:
    matched = by_keyword(wish.keyword, min_similarity)
    if not (wish.prefer or wish.filters or wish.place or wish.qualities or matched.meaning.is_particular):
        return MatchedWish(wish, matched.meaning, matched.sources)
    ranks = ranking(wish.prefer) if wish.prefer else None
    own_mask, quoting = with_described(stack, matcher, matched, wish, mask)
    return with_own_gaps(stack, matcher, matched, wish, ranks, own_mask, quoting)
