"""A wish together with the trees that hold its places."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from recoskq.kernels.layout import Block, Tree, run_bytes
from recoskq.kernels.pack import pack
from recoskq.kernels.scores import Scores
from recoskq.live.layers import Stack
from recoskq.matching.matcher import Matcher
from recoskq.matching.meaning import Accepted, Meaning
from recoskq.matching.relevance import Relevance
from recoskq.query.wish import Wish, as_wish


class Source(NamedTuple):
    """The places that match a wish through one accepted term, or one layer's share of them.

    They are a tree of `block`. An index with no block is asked for them instead, by its number of the term, which then
    stands in `tree.root`. With `scores`, each has a gap of its own.
    """

    accepted: Accepted
    tree: Tree
    block: Block | None
    size: int
    scores: Scores | None = None


class MatchedWish:
    """A wish and its sources, best first, in one snapshot. It is remembered between searches.

    If it has no sources, `meaning.reason` says why.
    """

    __slots__ = ("_runs", "key", "meaning", "relevance", "size", "sources", "wish")

    def __init__(
        self, wish: Wish, meaning: Meaning, sources: Sequence[Source], relevance: Relevance | None = None
    ) -> None:
        self.relevance = relevance
        self.wish, self.key, self.meaning, self.sources = wish, wish.key, meaning, sources
        self.size = sum([source.size for source in sources])
        self._runs: dict[int, bytes] = {}

    def runs(self, keyword: int, count: int) -> bytes:
        """The bytes of a RUN for each source, where the wish is the `count` keywords from the one with that number."""
        if (runs := self._runs.get(slot := keyword << 8 | count)) is None:
            runs = self._runs[slot] = b"".join(
                [
                    run_bytes(
                        1.0 - accepted.score,
                        1.0 - accepted.score,
                        *tree,
                        keyword,
                        scores.address if scores else 0,
                        count,
                    )
                    for accepted, tree, _, _, scores in self.sources
                ]
            )
        return runs


def asked_of_descriptions(wish: Wish, meaning: Meaning) -> list[str]:
    return [*(wish.qualities or ()), *[wish.keyword] * meaning.is_particular]


def match_keyword(stack: Stack, matcher: Matcher, keyword: str, min_similarity: float | None) -> MatchedWish:
    """The places that match a plain wish for the keyword."""
    wish, meaning = as_wish(keyword), matcher.meaning(keyword, min_similarity)
    assert wish is not None
    if ("," in keyword or ";" in keyword) and not matcher.is_phrase(keyword):
        warning = f'"{keyword}" is taken as one keyword. If it is several, give them apart.'
        meaning = meaning._replace(warnings=(warning, *meaning.warnings))
    return MatchedWish(wish, meaning, list(sources_of(stack, meaning.accepted)))


def sources_of(stack: Stack, terms: Sequence[Accepted]) -> Iterator[Source]:
    """A whole term's places are the index's own trees. Those of a part of a term are packed into a new block."""
    places, subsets = stack.places, [accepted.only for accepted in terms if accepted.only is not None]
    if subsets:
        block = pack(places.space, np.concatenate(subsets), np.cumsum([0, *map(len, subsets)]))
        roots = iter(range(len(subsets)))
    for accepted in terms:
        if accepted.only is not None:
            yield Source(accepted, Tree.of(block, next(roots)), block, len(accepted.only))
            continue
        for layer in stack.layers:
            if (term := layer.places.vocabulary.numbers.get(places.vocabulary.terms[accepted.term])) is not None:
                yield Source(accepted, layer.tree(term), layer.block, len(layer.places.having(term)))
