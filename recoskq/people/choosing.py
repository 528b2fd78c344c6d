"""Chooses the party to serve: the one with the fewest wishes left unmatched, and among those the cheapest."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from recoskq.geometry.origin import Origin
from recoskq.people.parties import Member, Parties, each_alone, pooled, possible_parties, refuse_too_many
from recoskq.people.party_costs import PartyCosts
from recoskq.people.party_pruning import PartyPruner
from recoskq.search.diverse import best_groups
from recoskq.search.filter import Servable, filter_wishes
from recoskq.search.request import Request
from recoskq.search.snapshot import Snapshot
from recoskq.search.solve import Outcome

# With fewer parties left to try, searching for each is quicker than preparing to prune them.
_WORTH_PRUNING = 5


class Choice(NamedTuple):
    """One of an outcome's groups, and the people that it serves."""

    party: tuple[int, ...]
    request: Request
    servable: Servable
    outcome: Outcome
    rank: int


class Chosen(NamedTuple):
    """The best distinct groups, or one choice with no group. Any group not yet ruled out costs `unproved` or more."""

    choices: list[Choice]
    unproved: float
    alone: Sequence[Servable]  # with `at_least`: what each person could get alone
    is_found: bool = True  # whether some party counted


def choose_party(snapshot: Snapshot, request: Request, members: Sequence[Member], size: int | None) -> Chosen:
    """Everyone, or that many people who each get a place. If there are no such people, as many as possible."""
    averaged, unproved = request.origin.averaged, math.inf
    if size is None:
        return _choose(snapshot, request, members, Parties([0], [0.0], [range(len(members))]), averaged, [])
    while True:
        alone = each_alone(snapshot, request, members, size, averaged)
        parties = possible_parties(snapshot, request, members, alone, size, averaged)
        chosen = _choose(snapshot, request, members, parties, averaged, alone)
        # These parties may already be smaller than asked, if some people have no match at all.
        size = parties.members.shape[1] - 1
        if chosen.is_found or not size or not any(own.wishes for own in alone):
            return chosen._replace(unproved=min(unproved, chosen.unproved))
        if size > 1 and request.clock.is_late():
            # One person is quick to serve, though a larger party would win at any cost.
            size, unproved = 1, request.cost.least_price(0.0)


def _choose(
    snapshot: Snapshot,
    request: Request,
    members: Sequence[Member],
    parties: Parties,
    averaged: bool,
    alone: Sequence[Servable],
) -> Chosen:
    """With `at_least`, `alone` has what each person could get, and a party counts only if each of them gets a place."""
    refuse_too_many(members, parties)
    best: list[Choice] = []
    fewest_missing = cutoff = unproved = math.inf
    first = pruner = None
    strict, can_prune = bool(alone), PartyPruner.can_prune(snapshot, request, pooled(members))
    in_order = PartyCosts(snapshot, request, members, alone).in_order(parties) if len(parties) > 1 else parties
    for number, (least_missing, least_cost, party) in enumerate(in_order):
        if (least_missing, least_cost) >= (fewest_missing, cutoff):
            break
        if best and request.clock.is_late():
            # A party that gets more of its wishes would win at any cost.
            unproved = min(unproved, least_cost if least_missing == fewest_missing else request.cost.least_price(0.0))
            break
        own = request._replace(origin=Origin.of([members[each].origin for each in party], averaged), cutoff=cutoff)
        wishes = pooled(members[each] for each in party)
        if can_prune and least_missing == fewest_missing and cutoff < math.inf:
            is_left = (parties.least_missing[number:] == fewest_missing) & (parties.least_costs[number:] < cutoff)
            if not pruner and is_left.sum() >= _WORTH_PRUNING:
                pruner = PartyPruner(snapshot, own, members)
            if pruner and pruner.rules_out(own, party, wishes):
                continue
        servable = filter_wishes(snapshot, own, wishes)
        first = first or (party, own, servable)
        total = _missing(servable, [members[each] for each in party], strict)
        if total > fewest_missing or total == math.inf:
            continue
        own = own._replace(cutoff=math.inf) if total < fewest_missing else own
        outcome = best_groups(snapshot, own, servable)
        if own.outing:
            # Only now is it known which wishes fit.
            total = _missing(outcome.served(servable), [members[each] for each in party], strict)
            if total > fewest_missing or total == math.inf:
                continue
        found = [Choice(party, own, servable, outcome, rank) for rank in range(len(outcome.groups))]
        if found and total < fewest_missing:
            best, fewest_missing, unproved, pruner = [], total, math.inf, None
        unproved = min(unproved, outcome.unproved) if len(parties) > 1 else unproved
        best = _cheapest_distinct(best + found, request.top) if best else found
        cutoff = _cost(best[-1]) if len(best) == request.top else math.inf
    if best:
        return Chosen(best, unproved, alone)
    assert first
    outcome = best_groups(snapshot, *first[1:]) if strict else outcome
    return Chosen([Choice(*first, outcome, 0)], unproved, alone, is_found=False)


def _missing(servable: Servable, party: Sequence[Member], strict: bool) -> float:
    """How many places these people ask for and do not get. With `strict`, infinity if one of them gets none."""
    missing = [[servable.missing(wish) for wish in member.wishes] for member in party]
    wanted = [[wish.wish.count for wish in member.wishes] for member in party]
    return math.inf if strict and any(map(list.__eq__, missing, wanted)) else sum(map(sum, missing))


def _cost(choice: Choice) -> float:
    return choice.outcome.groups[choice.rank].priced.cost


def _cheapest_distinct(choices: list[Choice], top: int) -> list[Choice]:
    distinct: dict[frozenset[int], Choice] = {}
    for choice in sorted(choices, key=_cost):
        distinct.setdefault(choice.outcome.groups[choice.rank].places, choice)
    return list(distinct.values())[:top]
