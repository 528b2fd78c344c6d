"""The parties that `at_least` may choose among. A party is a set of people who are served together."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from recoskq.errors import QueryError, listed, quoted
from recoskq.geometry.origin import Origin
from recoskq.kernels.layout import Array
from recoskq.limits import MAX_KEYWORDS, MAX_PEOPLE_TO_CHOOSE_FROM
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


class Parties:
    """Parties of one size, as columns. The most promising are first, and those that tie keep the order given."""

    def __init__(self, least_missing: ArrayLike, least_costs: ArrayLike, members: ArrayLike) -> None:
        order = np.lexsort(np.array([least_costs, least_missing]))
        self.least_missing, self.least_costs = np.take(least_missing, order), np.take(least_costs, order)
        self.members = np.take(members, order, axis=0)

    def __len__(self) -> int:
        return len(self.members)

    def __iter__(self) -> Iterator[Party]:
        members = (tuple(row.tolist()) for row in self.members)
        return map(Party, self.least_missing.tolist(), self.least_costs.tolist(), members)


def of_pairs(table: Array, members: Array) -> Array:
    """For each row of people, the table's values for all pairs of them."""
    one, other = np.triu_indices(members.shape[1], 1)
    values: Array = table[members[:, one], members[:, other]]
    return values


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
) -> Parties:
    """Each set of that many people who have a match, or all of them if they are fewer."""
    able = [number for number, own in enumerate(alone) if own.wishes]
    parties = list(itertools.combinations(able, min(size, len(able)))) if able else [tuple(range(len(members)))]
    numbers, points = np.array(parties), np.array([member.origin.point for member in members])
    missing = np.array([sum(map(own.missing, own.asked)) for own in alone])[numbers].sum(axis=1)
    apart = of_pairs(np.linalg.norm(points[:, None] - points, axis=2), numbers) * bool(able)
    # Whatever the place, two people's distances from it add up to at least their own distance.
    twice = apart.sum(axis=1) / max(apart.shape[1], 1) if averaged else apart.max(axis=1, initial=0.0)
    reaches = snapshot.metric.factor * twice / 2 * (1.0 - 1e-9)
    # If all are too far apart, one party stays, for an answer that says why it gets nothing.
    kept = reaches <= max(request.radius, reaches.min())
    return Parties(missing[kept], list(map(request.cost.least_price, reaches[kept].tolist())), numbers[kept])


def refuse_too_many(members: Sequence[Member], parties: Parties) -> None:
    def places_for(party: Sequence[int]) -> int:
        return sum(wish.wish.count for wish in pooled(members[number] for number in party))

    if places_for(range(len(members))) > MAX_KEYWORDS < (most := max(places_for(party.members) for party in parties)):
        raise QueryError(f"Together there are {most} keywords, past the limit of {MAX_KEYWORDS}. Drop some.")


def too_few_people(members: Sequence[Member], alone: Sequence[Servable], size: int, served: int) -> list[str]:
    """A warning, if fewer than `size` are served."""
    if served >= size:
        return []
    unable = [
        f"{member.name} ({own.reason(own.asked[0])})"
        for member, own in zip(members, alone, strict=True)
        if not own.wishes
    ]
    warning = f"Only {served} of the people can be served, not {size}."
    warning += f" There is no match for {listed(unable)}." if unable else ""
    if 0 < served < len(members) - len(unable):
        warning += " No larger party was found in which each has a match that all can get to."
    return [warning]
