"""From the groups found to the answer: the only objects that a search makes for places."""

import math
from collections.abc import Sequence

from recoskq.answer import Answer, Match, Parts, Unmatched
from recoskq.filters.conditions import Conditions
from recoskq.search.groups import Group, Outcome
from recoskq.search.position import FAR
from recoskq.search.request import Request
from recoskq.search.snapshot import Snapshot
from recoskq.search.wishes import Wish

# A keyword whose nearest match is beyond this many times the scale gets a warning.
_REMOTE = 10


def answer_of(snapshot: Snapshot, request: Request, asked: Sequence[Wish], outcome: Outcome, rank: int = 0) -> Answer:
    """The answer with one of the outcome's groups, if it has any. `asked` are all keywords, in the order given."""
    places, origins = snapshot.places, request.origin.coordinates
    unmatched = [] if outcome.groups and len(outcome.wishes) == len(asked) else unmatched_of(asked, outcome)
    if not outcome.groups:
        warnings = ["In every group of matches, two places cannot reach each other."] if outcome.wishes else []
        return Answer(
            "no_match", None, None, None, [], unmatched, [], warnings, places.credit, origins, snapshot.metric
        )
    (cost, parts, stops, _), sources, optimal, lower_bound = outcome.groups[rank]
    terms, matches, wishes = places.vocabulary.terms, [], outcome.wishes
    for wish in asked:
        if wish in wishes:
            row, run, distance = stops[wishes.index(wish)]
            term, score, how, _ = sources[run][0]
            matches.append(Match(wish.keyword, terms[term], score, how, distance, places[row]))
    return Answer(
        "optimal" if optimal else "approximate",
        cost,
        cost if optimal else min(cost, lower_bound),
        Parts(*parts),
        matches,
        unmatched,
        [],
        [],
        places.credit,
        origins,
        snapshot.metric,
    )


def unmatched_of(asked: Sequence[Wish], outcome: Outcome) -> list[Unmatched]:
    served = {wish.folded for wish in outcome.wishes} if outcome.groups else ()
    return [
        Unmatched(
            wish.keyword,
            outcome.dropped.get(wish.folded, "unreachable") if wish.sources else wish.meaning.reason,
            list(wish.meaning.suggestions),
        )
        for wish in asked
        if wish.folded not in served
    ]


def check_distances(snapshot: Snapshot, request: Request, outcome: Outcome, allow_far: bool) -> list[str]:
    """Refuse a position that looks swapped, and warn of one that is cut off, and of remote matches."""
    warnings = _obstacles(snapshot, request) if outcome.dropped else []
    if snapshot.places.planar:
        return warnings
    group = outcome.groups[0] if outcome.groups else None
    if not (allow_far or (group and _is_near(snapshot, request, group))):
        for position in request.origin.coordinates:
            snapshot.locator.refuse_if_swapped(*position)
    limit = _REMOTE * request.cost.scale
    for wish, (_, _, distance) in zip(outcome.wishes, group.priced.stops if group else (), strict=False):
        if distance > limit and (nearest := min(distance, snapshot.candidates.least_distance(request, wish))) > limit:
            warnings.append(
                f'The nearest match of "{wish.keyword}" is {nearest / 1000:,.1f} km away. It pulls the group away.'
            )
    return warnings


def _obstacles(snapshot: Snapshot, request: Request) -> list[str]:
    obstacle = getattr(snapshot.metric.function, "obstacle", None)
    found = [(position, obstacle(position)) for position in request.origin.coordinates] if obstacle else []
    return [f"The position {first:.8g},{second:.8g} {why}." for (first, second), why in found if why]


def _is_near(snapshot: Snapshot, request: Request, group: Group) -> bool:
    """Whether the answer shows, cheaply, that no position can be a swapped one."""
    (row, _, distance), origin = group.priced.stops[0], request.origin
    if not snapshot.metric.lazy and not origin.averaged:
        return distance <= FAR
    point = snapshot.places.space[row].tolist()
    return all(math.dist(point, person) <= FAR for person in origin.people.tolist() or [origin.point])


def mark_hours(answer: Answer, conditions: Conditions) -> None:
    """Say of each match whether it is known to be open at the time asked for."""
    if conditions.open_at is not None:
        from recoskq.hours import state_of

        for match in (match for group in (answer, *answer.alternatives) for match in group.matches):
            match.hours = state_of(match.place, conditions.open_at)
