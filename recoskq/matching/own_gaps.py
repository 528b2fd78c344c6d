"""Gives a wish's places gaps of their own. A preference or a description widens one, and a filter makes it infinite."""

import math

import numpy as np

from recoskq.data.columns import Array
from recoskq.errors import QueryError, listed, quoted
from recoskq.filters.masks import Mask
from recoskq.kernels.scores import places_in, score_tree
from recoskq.live.layers import Stack
from recoskq.matching.matcher import Matcher
from recoskq.matching.meaning import Accepted, Meaning
from recoskq.matching.merit import Ranking
from recoskq.matching.relevance import Relevance
from recoskq.matching.wishes import MatchedWish, Source, asked_of_descriptions, sources_of
from recoskq.query.wish import Wish

# How a place matches if the wish names it, though the keyword does not mean it.
PINNED = "pinned"


def with_own_gaps(
    stack: Stack,
    matcher: Matcher,
    matched: MatchedWish,
    wish: Wish,
    ranking: Ranking | None,
    mask: Mask,
    quoting: Relevance | None,
) -> MatchedWish:
    """`matched` is the wish's keyword alone. `ranking` is for its `prefer`, and `mask` for its filters.

    `quoting` has the sentences that stood in for attributes.
    """
    meaning, sources = matched.meaning, _with_trees(stack, matched)
    rows = [places_in(source.block, source.root) for source in sources if source.block]
    matches = _distinct(stack, rows) if ranking else None
    if wish.place is not None:
        meaning = Meaning((_pinned(stack, wish, sources, rows),))
        sources, rows = sources_of(stack, meaning.accepted), [np.asarray(meaning.accepted[0].only)]
    kept, relevance, first = [], None, 0
    if rows and wish.place is None and (asked := asked_of_descriptions(wish, meaning)):
        relevance = matcher.relevance(asked, np.concatenate(rows))
    for source, own in zip(sources, rows, strict=True):
        similarity: float | Array = source.accepted.score
        if relevance:
            similarity, first = similarity * relevance.scores[first : first + len(own)], first + len(own)
        if ranking and matches is not None and source.accepted.how != PINNED:
            gaps = 1.0 - similarity * ranking.merits(own, matches)
        else:
            gaps = np.full(len(own), 1.0 - similarity)
        if relevance:
            np.putmask(gaps, similarity == 0, math.inf)
        if len(mask.hidden):
            np.putmask(gaps, mask.hidden[own], math.inf)
        if source.block and len(own) and (scores := score_tree(source.block, source.root, gaps)).least < math.inf:
            kept.append(source.with_scores(scores))
    warnings = (*meaning.warnings, *mask.warnings, *(ranking.warnings if ranking else ()))
    if relevance and not relevance.scores.any():
        warnings += (f"The description of every match for {quoted(wish.keyword)} denies what was asked.",)
    meaning = meaning._replace(reason="filtered" if sources else meaning.reason, warnings=warnings)
    return MatchedWish(wish, meaning, kept, relevance or quoting)


def _with_trees(stack: Stack, matched: MatchedWish) -> list[Source]:
    """The sources, with trees packed for them if the index has no block. Scores are kept beside a tree's points."""
    if all(source.block for source in matched.sources):
        return list(matched.sources)
    terms = matched.meaning.accepted
    whole = [each if each.only is not None else each._replace(only=stack.places.having(each.term)) for each in terms]
    return sources_of(stack, whole)


def _distinct(stack: Stack, rows: list[Array]) -> Array:
    """Each of these places once, less those that have been removed."""
    places = rows[0] if len(rows) == 1 else np.unique(np.concatenate([np.empty(0, np.int32), *rows]))
    return places if stack.removed is None else places[stack.removed[places] == 0]


def _pinned(stack: Stack, wish: Wish, sources: list[Source], rows: list[Array]) -> Accepted:
    """How the wish's `place` serves it: by its best match, or if it is no match, because the visitor said so."""
    places, id_ = stack.places, str(wish.place)
    if (row := places.rows_of([id_]).get(id_)) is None:
        namesakes = [places[other].id for other in places.named(id_)[:5].tolist()]
        fix = f"That is the name of {listed(namesakes)}. Give the id" if namesakes else "Give an id from an answer"
        raise QueryError(f"The wish {quoted(wish.keyword)} has place={quoted(id_)}, but no place has that id. {fix}.")
    only = np.array([row], np.int32)
    for source, own in zip(sources, rows, strict=True):
        if (own == row).any():
            return source.accepted._replace(only=only)
    if not (terms := places[row].terms):
        raise QueryError(f"place={quoted(id_)} has no terms, so it cannot serve a wish. Give it one, or pin another.")
    return Accepted(places.vocabulary.numbers[terms[0]], 1.0, PINNED, only)
