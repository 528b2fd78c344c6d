"""The parties that `at_least` may choose among. A party is a set of people who are served together."""

import itertools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from recoskq.errors import QueryError, listed, quoted
from recoskq.geometry.origin import Origin
from recoskq.limits import MAX_PEOPLE_TO_CHOOSE_FROM
from recoskq.matching.wishes import MatchedWish
from recoskq.search.filter import Servable, filter_wishes
from recoskq.search.request import Request
from recoskq.search.snapshot import Snapshot


class Member(NamedTuple):
    """One of the people, with the position found and the wishes matched."""

    name: str
    origin: Origin
    wishes: list[MatchedWish]


class Party(NamedTuple):
    """Some of the people, by number, with lower bounds on their unmatched wishes and on their cost."""

    least_missing: int
    least_cost: float
    members: tuple[int, ...]


def pooled(members: Iterable[Member]) -> list[MatchedWish]:
    """These people's wishes, each once."""
    distinct: dict[str, MatchedWish] = {}
    for wish in itertools.chain.from_iterable(member.wishes for member in members):
        distinct.setdefault(wish.key, wish)
    return list(distinct.values())


def each_alone(
    snapshot: Snapshot, request: Request, members: Sequence[Member], size: int, averaged: bool
) -> list[Servable]:
    """What each person could get alone. In a party of that size, nobody gets more."""
    if size > len(members):
        raise QueryError(f"at_least={quoted(size)} must be a whole number from 1 to the {len(members)} people.")
    if len(members) > MAX_PEOPLE_TO_CHOOSE_FROM:
        raise QueryError(
            f"at_least chooses among up to {MAX_PEOPLE_TO_CHOOSE_FROM} people, and there are {len(members)}. "
            "Drop some, or serve them all."
        )
    # Under the mean, one person may be beyond the radius if the others are well within it.
    alone = request._replace(top=1, radius=request.radius * (size if averaged else 1))
    return [filter_wishes(snapshot, alone._replace(origin=member.origin), member.wishes) for member in members]


def possible_parties(
    snapshot: Snapshot,
    request: Request,
    members: Sequence[Member],
    alone: Sequence[Servable],
    size: int,
    averaged: bool,
) -> list[Party]:
    """Each set of that many people who have a match, or all of them if they are fewer. The most promising are first."""
    able = [number for number, own in enumerate(alone) if own.wishes]
    parties = list(itertools.combinations(able, min(size, len(able)))) if able else [tuple(range(len(members)))]
    numbers, points = np.array(parties), np.array([member.origin.point for member in members])
    missing = np.array([sum(map(own.missing, own.asked)) for own in alone])[numbers].sum(axis=1)
    one, other = np.triu_indices(numbers.shape[1], 1)
    apart = np.linalg.norm(points[:, None] - points, axis=2)[numbers[:, one], numbers[:, other]] * bool(able)
    # Whatever the place, two people's distances from it add up to at least their own distance.
    twice = apart.sum(axis=1) / max(len(one), 1) if averaged else apart.max(axis=1, initial=0.0)
    reaches = snapshot.metric.factor * twice / 2 * (1.0 - 1e-9)
    return sorted(map(Party, missing.tolist(), map(request.cost.least_price, reaches.tolist()), parties))


def too_few_people(members: Sequence[Member], alone: Sequence[Servable], size: int) -> list[str]:
    """A warning, if fewer than that many have a match."""
    unable = [
        f"{member.name} ({own.reason(own.asked[0])})"
        for member, own in zip(members, alone, strict=True)
        if not own.wishes
    ]
    if (able := len(members) - len(unable)) >= size:
        return []
    return [f"Only {able} of the people can be served, not {size}. There is no match for {listed(unable)}."]
