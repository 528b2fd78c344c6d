"""A wish together with the trees that hold its places."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from recoskq.kernels.layout import Block, Tree, run_head, run_tail
from recoskq.kernels.pack import pack
from recoskq.kernels.scores import Scores
from recoskq.live.layers import Stack
from recoskq.matching.matcher import Matcher
from recoskq.matching.meaning import Accepted, Meaning
from recoskq.matching.relevance import Relevance
from recoskq.matching.stray_conditions import refuse_stray_condition
from recoskq.query.wish import Wish, plain_wish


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

    __slots__ = ("is_single", "key", "meaning", "relevance", "run_heads", "size", "sources", "wish")

    def __init__(
        self, wish: Wish, meaning: Meaning, sources: Sequence[Source], relevance: Relevance | None = None
    ) -> None:
        self.relevance, self.is_single = relevance, wish.count == 1
        self.wish, self.key, self.meaning, self.sources = wish, wish.key, meaning, sources
        self.size, self.run_heads = 0, []
        for source in sources:
            gap, tree, scores = 1.0 - source.accepted.score, source.tree, source.scores.address if source.scores else 0
            self.run_heads.append(run_head(gap, gap, scores, tree.points, tree.nodes, tree.root))
            self.size += source.size
        # Joining the heads with a tail then gives whole runs.
        self.run_heads.append(b"")

    def runs(self, keyword: int, count: int) -> bytes:
        """The bytes of a RUN for each source, where the wish is the `count` keywords from the one with that number."""
        return run_tail(keyword, count).join(self.run_heads)


def asked_of_descriptions(wish: Wish, meaning: Meaning) -> list[str]:
    return [*(wish.qualities or ()), *[wish.keyword] * meaning.is_particular]


def match_keyword(stack: Stack, matcher: Matcher, keyword: str, min_similarity: float | None) -> MatchedWish:
    """The places that match a plain wish for the keyword."""
    is_word = keyword.isalnum()
    if not is_word:
        refuse_stray_condition(keyword, stack)
    wish, meaning = plain_wish(keyword), matcher.meaning(keyword, min_similarity)
    assert wish is not None
    if not is_word and ("," in keyword or ";" in keyword) and not matcher.is_phrase(keyword):
        warning = f'"{keyword}" is taken as one keyword. If it is several, give them apart.'
        meaning = meaning._replace(warnings=(warning, *meaning.warnings))
    return MatchedWish(wish, meaning, sources_of(stack, meaning.accepted))


def sources_of(stack: Stack, terms: Sequence[Accepted]) -> list[Source]:
    """A whole term's places are the index's own trees. Those of a part of a term are packed into a new block."""
    vocabulary, sources, block, root = stack.places.vocabulary, [], None, 0
    for accepted in terms:
        if accepted.only is not None:
            block = block or _parts_of_terms(stack, terms)
            sources.append(Source(accepted, Tree.of(block, root), block, len(accepted.only)))
            root += 1
            continue
        for layer in stack.layers:
            own = layer.places.vocabulary
            term = accepted.term if own is vocabulary else own.numbers.get(vocabulary.terms[accepted.term])
            if term is not None:
                sources.append(Source(accepted, layer.tree(term), layer.block, layer.size(term)))
    return sources


def _parts_of_terms(stack: Stack, terms: Sequence[Accepted]) -> Block:
    subsets = [accepted.only for accepted in terms if accepted.only is not None]
    return pack(stack.places.space, np.concatenate(subsets), np.cumsum([0, *map(len, subsets)]))
