"""What a search returns, and the answer step, which makes it. These are the only objects made for places."""

import logging
import math
from collections.abc import Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from recoskq.data.places import Places
from recoskq.errors import PartError
from recoskq.exports.understood import understood
from recoskq.geometry.origin import Origin
from recoskq.matching.own_gaps import PINNED
from recoskq.matching.wishes import AcceptedFields, MatchedWish, WishRuns, asked_of_descriptions
from recoskq.query.options import Options
from recoskq.query.query import Query
from recoskq.results import Match, Parts, Result, Unmatched
from recoskq.routes.planning import RoutePlanner
from recoskq.routes.trips import TripRouter
from recoskq.search.asking import Asked
from recoskq.search.distance_warnings import plain_distance_warnings
from recoskq.search.filter import Servable
from recoskq.search.plain import Found
from recoskq.search.request import Request
from recoskq.search.snapshot import Snapshot
from recoskq.search.solve import Group, Outcome
from recoskq.statistics import Statistics

if TYPE_CHECKING:
    import pandas

_size = attrgetter("size")


class Answer(Result):
    """The best group of places for a query, with its cost, its route and its alternatives. It prints as a table."""

    __slots__ = ()

    def to_dict(self) -> dict[str, Any]:
        """The answer as JSON values, with what was understood of its sentence. An infinite length is None."""
        return Result.to_dict(self) | {"understood": understood(self.query)}

    def to_geojson(self) -> dict[str, Any]:
        """A feature collection of the stops and the route, for the group and each alternative."""
        from recoskq.exports.geojson import to_geojson

        return to_geojson(self)

    def to_gpx(self) -> str:
        """A GPX 1.1 document with waypoints, a route and a track for each group. Geographic data only."""
        from recoskq.exports.gpx import to_gpx

        return to_gpx(self)

    def to_ics(self) -> str:
        """An iCalendar document with an event for each stop. Only for a trip that has a departure time."""
        from recoskq.exports.ics import to_ics

        return to_ics(self)

    def to_csv(self) -> str:
        """A row for each match, in visiting order, that a spreadsheet can safely open."""
        from recoskq.exports.rows import to_csv

        return to_csv(self)

    def to_html(self) -> str:
        """A map of the stops, the route and the streets around, as one page that needs no network."""
        from recoskq.maps.standalone import to_html

        return to_html(self, self.planner.metric if self.planner else None)

    def _repr_html_(self) -> str | None:
        """That map in a notebook, which shows the table instead if Leaflet is missing."""
        from recoskq.maps.standalone import in_frame

        try:
            return in_frame(self.to_html())
        except PartError as error:
            logging.getLogger("recoskq").warning("%s", error)
            return None

    def to_frame(self) -> "pandas.DataFrame":
        """The rows of `to_csv`, with the text as the data spells it."""
        from recoskq.exports.rows import to_frame

        return to_frame(self)

    def __repr__(self) -> str:
        from recoskq.exports.render import render

        return render(self)


def make_answer(
    snapshot: Snapshot, query: Query, request: Request, servable: Servable, outcome: Outcome, warnings: list[str]
) -> Answer:
    """The answer with the outcome's first group, and its others as alternatives."""
    planner = RoutePlanner(snapshot, request.clock.seconds_left(), len(outcome.groups) > 1)
    answer = answer_with(planner, query, request, servable, outcome, 0)
    for rank in range(1, len(outcome.groups)):
        answer.alternatives.append(answer_with(planner, query, request, servable, outcome, rank))
    answer.warnings += (*outcome.warnings, *warnings)
    answer.statistics = request.statistics
    request.statistics.lap()
    return answer


def answer_with(
    planner: RoutePlanner, query: Query, request: Request, servable: Servable, outcome: Outcome, rank: int
) -> Answer:
    """The answer with one of the outcome's groups, if it has any."""
    places, origins = planner.metric.places, request.origin.coordinates
    if request.outing:
        servable = outcome.served(servable, rank)
    if not outcome.groups:
        unmatched = [unmatched_of(servable, wish, wish.wish.count) for wish in servable.asked]
        warnings = [_why_no_group(request, outcome)] if servable.wishes else []
        return Answer("no_match", None, None, None, [], unmatched, [], warnings, places.credit, origins, query, planner)
    matches: list[Match] = []
    group, unmatched = outcome.groups[rank], []
    by_key = matches_by_wish(planner, query, servable, group)
    for wish in servable.asked:
        matches += (own := by_key.get(wish.key, ()))
        if len(own) < wish.wish.count:
            unmatched.append(unmatched_of(servable, wish, wish.wish.count - len(own)))
    (cost, parts, _, _), _, optimal, bound, planned = group
    lower_bound = cost if optimal else None if bound == -math.inf else min(cost, bound)
    status: Any = "optimal" if optimal else "approximate"
    router = TripRouter(planner.metric, request, group) if planned else planner
    return Answer(
        status, cost, lower_bound, Parts(*parts), matches, unmatched, [], [], places.credit, origins, query, router
    )


def plain_answer(snapshot: Snapshot, origin: Origin, asked: Asked, found: Found, statistics: Statistics) -> Answer:
    """The answer with the group that the short way found."""
    (_, is_optimal, price, bound, reach, spread, semantic, statistics.nodes), stops = found
    places, plain, query, given = snapshot.places, asked.plain, asked.query, asked.given
    assert plain
    notes = origin.notes if places.planar else plain_distance_warnings(snapshot, origin, asked, stops)
    stop_of = dict(zip(asked.served, stops))  # noqa: B905
    stops = [*map(stop_of.__getitem__, given)]
    matches, unmatched = _matches(places, asked.accepted, given, stops), []
    if asked.matched:
        for matched, match, stop in zip((each for each in asked.matched if each.sources), matches, stops, strict=True):
            _add_particulars(match, query.options, matched, stop)
        unmatched = [
            Unmatched(each.wish.keyword, each.meaning.reason, list(each.meaning.suggestions), each.wish.count)
            for each in asked.matched
            if not each.sources
        ]
    statistics.candidates = sum(map(_size, given))
    statistics.lap()
    return Answer(
        "optimal" if is_optimal else "approximate",
        price,
        bound,
        Parts(reach, spread, semantic),
        matches,
        unmatched,
        [],
        [*asked.warnings, *plain.warnings, *notes],
        places.credit,
        origin.coordinates,
        query,
        RoutePlanner(snapshot, plain.time_limit, False),
        [],
        statistics,
    )


def matches_by_wish(planner: RoutePlanner, query: Query, servable: Servable, group: Group) -> dict[str, list[Match]]:
    """Each served wish's matches, nearest first, by its key."""
    places, stops, options = planner.metric.places, group.priced.stops, query.options
    accepted, by_key, first = [source.accepted for source in group.sources], {}, 0
    for matched, count in zip(servable.wishes, servable.layout.counts):  # noqa: B905
        own_stops = stops[first : first + count]
        own = _matches(places, accepted, [matched] * count, own_stops)
        for match, stop in zip(own, own_stops):  # noqa: B905
            _add_particulars(match, options, matched, stop)
            if (planned := group.planned) and (options.depart or options.until):
                match.hours = "open" if planned.is_known_open(stop[0]) else "unknown"
        if count > 1:
            own.sort(key=lambda match: (match.distance, match.place.id))
        by_key[matched.key], first = own, first + count
    return by_key


def _matches(
    places: Places, accepted: Sequence[AcceptedFields], wishes: Sequence[WishRuns], stops: Sequence[tuple[Any, ...]]
) -> list[Match]:
    """A match for each of the wishes, from the fields of its STOP. `accepted` has an item for each run."""
    matches, terms = [], places.vocabulary.terms
    for each, (row, run, distance, _) in zip(wishes, stops):  # noqa: B905
        term, score, how, _ = accepted[run]
        matches.append(Match(each.wish.keyword, terms[term], score, how, distance, places[row]))
    return matches


def _add_particulars(match: Match, options: Options, matched: MatchedWish, stop: tuple[Any, ...]) -> None:
    """What the place's description, merit and hours say to the wish."""
    wish, (row, _, _, gap) = matched.wish, stop
    if (relevance := matched.relevance) or wish.qualities:
        quotes = relevance.quotes(row) if relevance else {}
        match.similarity *= relevance.score_of(row) if relevance else 1.0
        match.quote = " ".join(dict.fromkeys(quotes.values())) or None
        match.unconfirmed = tuple(text for text in asked_of_descriptions(wish, matched.meaning) if text not in quotes)
    if wish.prefer and match.how != PINNED:
        match.merit = round((1.0 - gap) / match.similarity, 12)
    if options.open_at:
        from recoskq.hours import state_of

        match.hours = state_of(match.place, options.open_at)


def unmatched_of(servable: Servable, wish: MatchedWish, missing: int) -> Unmatched:
    suggestions = list(wish.meaning.suggestions)
    return Unmatched(wish.wish.keyword, servable.reason(wish), suggestions, missing, servable.details.get(wish.key))


def _why_no_group(request: Request, outcome: Outcome) -> str:
    if outcome.unproved < math.inf and request.clock.is_late():
        return "The time limit ran out before any group of a finite cost was found."
    return str(request.cost.why_infinite)
