"""A wish together with the trees that hold its places."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import TypeAlias

import numpy as np

from recoskq.kernels.layout import Block, addresses_of, run_head, run_tail
from recoskq.kernels.pack import pack
from recoskq.kernels.scores import Scores
from recoskq.live.layers import Stack
from recoskq.matching.matcher import Matcher
from recoskq.matching.meaning import Accepted, Meaning
from recoskq.matching.relevance import Relevance
from recoskq.matching.stray_conditions import refuse_stray_condition
from recoskq.query.wish import Wish, plain_wish

# An `Accepted`, or a plain tuple of its fields, which is quicker to make.
AcceptedFields: TypeAlias = tuple[int, float, str, object]

_accepted, _run_head, _size = map(attrgetter, ("accepted", "run_head", "size"))


@dataclass(slots=True)
class Source:
    """The places that match a wish through one accepted term, or one layer's share of them.

    They are the tree `root` of `block`. An index with no block is asked for them instead, and `root` is then its number
    of the term. With `scores`, each has a gap of its own.
    """

    accepted: Accepted
    block: Block | None
    root: int
    size: int
    run_head: bytes
    scores: Scores | None = None

    def with_scores(self, scores: Scores) -> "Source":
        gap = 1.0 - self.accepted.score
        head = run_head(gap, gap, scores.address, *addresses_of(self.block), self.root)
        return Source(self.accepted, self.block, self.root, self.size, head, scores)


@dataclass(slots=True, eq=False)
class WishRuns:
    """All that a plain query needs of a wish's matches. It is remembered between searches."""

    wish: Wish
    key: str
    size: int  # how many places the runs hold
    accepted: tuple[AcceptedFields, ...]  # one for each run
    run_heads: tuple[bytes, ...]  # with an empty one at the end, so that joining them with a tail gives whole runs


class MatchedWish(WishRuns):
    """A wish and its sources, best first, in one snapshot. If it has none, `meaning.reason` says why."""

    __slots__ = ("meaning", "relevance", "sources")

    def __init__(
        self, wish: Wish, meaning: Meaning, sources: Sequence[Source], relevance: Relevance | None = None
    ) -> None:
        heads, accepted = (*map(_run_head, sources), b""), tuple(map(_accepted, sources))
        super().__init__(wish, wish.key, sum(map(_size, sources)), accepted, heads)
        self.meaning, self.sources, self.relevance = meaning, sources, relevance

    def runs(self, keyword: int, count: int) -> bytes:
        """The bytes of a RUN for each source, where the wish is the `count` keywords from the one with that number."""
        return run_tail(keyword, count).join(self.run_heads)


def asked_of_descriptions(wish: Wish, meaning: Meaning) -> list[str]:
    return [*(wish.qualities or ()), *[wish.keyword] * meaning.is_particular]


def match_keyword(stack: Stack, matcher: Matcher, keyword: str, min_similarity: float | None) -> MatchedWish:
    """The places that match a plain wish for the keyword."""
    refuse_stray_condition(keyword, stack)
    wish, meaning = plain_wish(keyword), matcher.meaning(keyword, min_similarity)
    assert wish is not None
    if ("," in keyword or ";" in keyword) and not matcher.is_phrase(keyword):
        warning = f'"{keyword}" is taken as one keyword. If it is several, give them apart.'
        meaning = meaning._replace(warnings=(warning, *meaning.warnings))
    return MatchedWish(wish, meaning, sources_of(stack, meaning.accepted))


def sources_of(stack: Stack, terms: Sequence[Accepted]) -> list[Source]:
    """A whole term's places are the index's own trees. Those of a part of a term are packed into a new block."""
    vocabulary, sources, block, root = stack.places.vocabulary, [], None, 0
    for accepted in terms:
        term, gap, only = accepted.term, 1.0 - accepted.score, accepted.only
        if only is not None:
            block = block or _parts_of_terms(stack, terms)
            sources.append(Source(accepted, block, root, len(only), run_head(gap, gap, 0, *addresses_of(block), root)))
            root += 1
            continue
        for layer in stack.layers:
            own = layer.places.vocabulary
            if (number := term if own is vocabulary else own.numbers.get(vocabulary.terms[term])) is not None:
                offsets, (points, nodes) = layer.term_offsets, layer.addresses
                size, head = offsets[number + 1] - offsets[number], run_head(gap, gap, 0, points, nodes, number)
                sources.append(Source(accepted, layer.block, number, size, head))
    return sources


def _parts_of_terms(stack: Stack, terms: Sequence[Accepted]) -> Block:
    subsets = [accepted.only for accepted in terms if accepted.only is not None]
    return pack(stack.places.space, np.concatenate(subsets), np.cumsum([0, *map(len, subsets)]))
