"""Runs a search for several people, and tells each what they get."""

import dataclasses
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from recoskq.answer import Answer, answer_with, matches_by_wish, unmatched_of
from recoskq.costs.preparing import OptionChecker
from recoskq.errors import QueryError, quoted
from recoskq.geometry.metric import Metric
from recoskq.geometry.origin import Origin
from recoskq.matching.wishes import MatchedWish
from recoskq.people.choosing import Choice, choose_party
from recoskq.people.parties import Member, pooled, too_few_people
from recoskq.query.options import GroupOptions, Options
from recoskq.query.person import Person, checked_people
from recoskq.query.query import Query, make_query
from recoskq.results import Unmatched, Visit
from recoskq.routes.planning import RoutePlanner
from recoskq.search.distance_warnings import distance_warnings
from recoskq.search.diverse import diversify
from recoskq.search.filter import Servable
from recoskq.search.snapshot import Snapshot
from recoskq.space import arguments_of
from recoskq.statistics import Statistics


def search_together(
    snapshot: Snapshot, people: Any, sharing: GroupOptions, given: dict[str, Any], checker: OptionChecker
) -> Answer:
    statistics, size, averaged = Statistics(), sharing.at_least, sharing.aggregate == "mean"
    persons, given = _with_sentences_read(snapshot, people, given)
    options, cost = checker.check(None, given)
    members, warnings = _members(snapshot, persons, options)
    cost = checker.suited(cost, options, [each.wish for each in pooled(members)])
    everyone = Origin.of([member.origin for member in members], averaged)
    request, general = snapshot.request(everyone, options, cost, statistics)
    choices, unproved, alone, _ = choose_party(snapshot, request, members, size)
    first = choices[0]
    if size is not None:
        warnings += too_few_people(members, alone, size, len(first.party) if first.outcome.groups else 0)
    if options.diverse and first.outcome.groups:
        outcome = diversify(snapshot, first.request, first.servable, first.outcome, options.top)
        choices = [first._replace(outcome=outcome, rank=rank) for rank in range(len(outcome.groups))]
    if not options.allow_far and len(first.party) < len(members):
        for member in members:
            snapshot.locator.refuse_if_swapped(*member.origin.coordinates[0])
    warnings += distance_warnings(snapshot, first.request, first.servable, first.outcome, cost.scale, options.allow_far)
    planner = RoutePlanner(snapshot, request.clock.seconds_left(), len(choices) > 1)
    said = [person.keywords.sentence for person in persons if isinstance(person.keywords, Query)]
    sentences = "\n".join(filter(None, said)) or None
    answers = [_answer(planner, options, sentences, members, alone, choice) for choice in choices]
    for each in answers:
        if each.cost is not None and each.lower_bound is not None and unproved < each.cost:
            each.status, each.lower_bound = (
                "approximate",
                min(unproved, each.lower_bound) if unproved > -np.inf else None,
            )
    answer, *answer.alternatives = answers
    answer.warnings += [*choices[0].outcome.warnings, *warnings, *general]
    answer.statistics = statistics
    statistics.lap()
    return answer


def _with_sentences_read(snapshot: Snapshot, people: Any, given: dict[str, Any]) -> tuple[list[Person], dict[str, Any]]:
    """The people, each with a name, and the options. What one of them refuses or requires holds for all."""
    persons = []
    for number, person in enumerate(checked_people(people), 1):
        name = f"person {number}" if person.name in (None, "") else str(person.name)
        with _speaking_of(name):
            keywords: Any = (
                snapshot.read_sentence(person.keywords) if isinstance(person.keywords, str) else person.keywords
            )
        given = keywords.options_with(given) if isinstance(keywords, Query) else given
        persons.append(dataclasses.replace(person, keywords=keywords, name=name))
    return persons, given


@contextmanager
def _speaking_of(name: str) -> Iterator[None]:
    try:
        yield
    except QueryError as error:
        raise QueryError(f"For {quoted(name)}: {error}") from None


def _members(snapshot: Snapshot, persons: list[Person], options: Options) -> tuple[list[Member], list[str]]:
    members, notes = [], []
    for person in persons:
        with _speaking_of(name := str(person.name)):
            origin = snapshot.locator.origin(person.lat, person.lon, person.x, person.y, person.at)
            wishes, warnings = snapshot.match(make_query(person.keywords, options))
        members.append(Member(name, origin, wishes))
        notes += [(name, warning) for warning in warnings]
    # What is said of everyone is about the data or the parts, and not about someone's words.
    shared = Counter(warning for _, warning in notes)
    return members, list(
        dict.fromkeys(note if shared[note] == len(members) else f"For {name}: {note}" for name, note in notes)
    )


def _answer(
    planner: RoutePlanner,
    options: Options,
    sentences: str | None,
    members: Sequence[Member],
    alone: Sequence[Servable],
    choice: Choice,
) -> Answer:
    party, request, servable, outcome, rank = choice
    query, axes = (
        Query(tuple(wish.wish for wish in servable.asked), options, sentence=sentences),
        arguments_of(planner.metric.places.planar),
    )
    answer = answer_with(planner, query, request, servable, outcome, rank)
    servable = outcome.served(servable, rank)
    by_key = matches_by_wish(planner, query, servable, outcome.groups[rank]) if outcome.groups else {}
    own_distances = _own_distances(planner.metric, choice) if outcome.groups else []
    for number, (name, origin, wishes) in enumerate(members):
        position = dict(zip(axes, origin.coordinates[0], strict=True))
        if number not in party:
            answer.people.append(Visit(name, position, False, None, [], _unmatched(alone[number], wishes)))
        elif not outcome.groups:
            unmatched = [unmatched_of(servable, wish, wish.wish.count) for wish in wishes]
            answer.people.append(Visit(name, position, False, None, [], unmatched))
        else:
            distances = own_distances[party.index(number)]
            matches = [
                dataclasses.replace(match, keyword=wish.wish.keyword, distance=distances[match.place.id])
                for wish in wishes
                for match in by_key.get(wish.key, ())
            ]
            answer.people.append(
                Visit(name, position, True, max(distances.values()), matches, _unmatched(servable, wishes))
            )
    return answer


def _own_distances(metric: Metric, choice: Choice) -> list[dict[str, float]]:
    """For each person of the party, the distance to each place of the group, by its id."""
    rows, _, reaches, _ = zip(*choice.outcome.groups[choice.rank].priced.stops, strict=True)
    table = metric.own_reaches(choice.request.origin, np.array(rows)).tolist() if len(choice.party) > 1 else [reaches]
    ids = [metric.places[row].id for row in rows]
    return [dict(zip(ids, own, strict=True)) for own in table]


def _unmatched(servable: Servable, wishes: Sequence[MatchedWish]) -> list[Unmatched]:
    return [unmatched_of(servable, wish, missing) for wish in wishes if (missing := servable.missing(wish))]
