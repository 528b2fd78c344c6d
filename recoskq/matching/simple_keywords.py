"""A short cut for the usual list of keywords: different words that each have matches, and need no further look."""

import functools

from recoskq.errors import QueryError
from recoskq.kernels.layout import run_head
from recoskq.limits import MAX_KEYWORDS
from recoskq.live.layers import Layer, Stack
from recoskq.matching.match import Match
from recoskq.matching.matcher import Matcher
from recoskq.matching.wishes import WishRuns
from recoskq.query.wish import plain_wish


class SimpleKeywords:
    """`by_keyword` matches a keyword in the general way."""

    def __init__(self, stack: Stack, matcher: Matcher, by_keyword: Match) -> None:
        layer, *later = stack.layers
        is_direct = matcher.goes_by_spelling and not later and layer.places.vocabulary is stack.places.vocabulary
        runs_of = functools.partial(_runs_of, layer if is_direct else None, by_keyword)
        self._runs_of = functools.lru_cache(maxsize=1 << 12)(runs_of)

    def match(self, keywords: object, min_similarity: float | None) -> list[WishRuns] | None:
        """None for any other keywords. The general steps then see to them, and say what is wrong with them."""
        if type(keywords) is not list or len(keywords) > MAX_KEYWORDS:
            return None
        by_key, runs_of = {}, self._runs_of
        try:
            for keyword in keywords:
                if type(keyword) is not str or (runs := runs_of(keyword, min_similarity)) is None:
                    return None
                by_key[runs.key] = runs
        except QueryError:
            return None
        return [*by_key.values()] if len(by_key) == len(keywords) else None


def _runs_of(layer: Layer | None, by_keyword: Match, keyword: str, min_similarity: float | None) -> WishRuns | None:
    """If a layer is given, a keyword that is spelled like one of its terms is that term's tree."""
    if (wish := plain_wish(keyword)) is None:
        return None
    if layer and len(terms := layer.places.vocabulary.spellings.get(wish.key, [])) == 1:
        term, offsets, (points, nodes) = terms[0], layer.term_offsets, layer.addresses
        size, head = offsets[term + 1] - offsets[term], run_head(0.0, 0.0, 0, points, nodes, term)
        return WishRuns(wish, wish.key, size, ((term, 1.0, "label", None),), (head, b""))
    matched = by_keyword(wish.keyword, min_similarity)
    return matched if matched.sources and not (matched.meaning.is_particular or matched.meaning.warnings) else None
