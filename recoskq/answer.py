"""What a search returns, and the answer step, which makes it. These are the only objects made for places."""

import logging
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from recoskq.data.places import Places
from recoskq.errors import PartError
from recoskq.exports.understood import understood
from recoskq.geometry.origin import Origin
from recoskq.matching.own_gaps import PINNED
from recoskq.matching.wishes import MatchedWish, Source, asked_of_descriptions
from recoskq.query.options import Options
from recoskq.query.query import Query
from recoskq.results import Match, Parts, Result, Unmatched
from recoskq.routes.planning import RoutePlanner
from recoskq.routes.trips import TripRouter
from recoskq.search.distance_warnings import plain_distance_warnings
from recoskq.search.filter import Servable
from recoskq.search.plain import Found, PlainSearch
from recoskq.search.request import Request
from recoskq.search.snapshot import Snapshot
from recoskq.search.solve import Group, Outcome
from recoskq.statistics import Statistics

if TYPE_CHECKING:
    import pandas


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


def plain_answer(
    snapshot: Snapshot,
    query: Query,
    origin: Origin,
    plain: PlainSearch,
    asked: Sequence[MatchedWish],
    warnings: list[str],
    found: Found,
    statistics: Statistics,
) -> Answer:
    """The answer with the group that the short way found."""
    wishes, (_, is_optimal, price, bound, reach, spread, semantic, statistics.nodes), stops = found
    places, options, by_key, first_run = snapshot.places, query.options, {}, 0
    for matched, (row, run, distance, gap) in zip(wishes, stops):  # noqa: B905
        source = matched.sources[run - first_run]
        by_key[matched.key] = _match(places, options, matched, source, row, distance, gap)
        first_run += len(matched.sources)
        statistics.candidates += matched.size
    matches, unmatched = [], []
    for matched in asked:
        if matched.sources:
            matches.append(by_key[matched.key])
        else:
            wish, meaning = matched.wish, matched.meaning
            unmatched.append(Unmatched(wish.keyword, meaning.reason, list(meaning.suggestions), wish.count))
    warnings += plain.warnings
    warnings += origin.notes if places.planar else plain_distance_warnings(snapshot, origin, options, plain.cost, found)
    planner = RoutePlanner(snapshot, plain.time_limit, False)
    status: Any = "optimal" if is_optimal else "approximate"
    parts, origins = Parts(reach, spread, semantic), origin.coordinates
    statistics.lap()
    return Answer(
        status,
        price,
        bound,
        parts,
        matches,
        unmatched,
        [],
        warnings,
        places.credit,
        origins,
        query,
        planner,
        [],
        statistics,
    )


def matches_by_wish(planner: RoutePlanner, query: Query, servable: Servable, group: Group) -> dict[str, list[Match]]:
    """Each served wish's matches, nearest first, by its key."""
    places, stops, sources, options = planner.metric.places, group.priced.stops, group.sources, query.options
    by_key, first = {}, 0
    for matched, count in zip(servable.wishes, servable.layout.counts):  # noqa: B905
        own = []
        for row, run, distance, gap in stops[first : first + count]:
            own.append(match := _match(places, options, matched, sources[run], row, distance, gap))
            if (planned := group.planned) and (options.depart or options.until):
                match.hours = "open" if planned.is_known_open(row) else "unknown"
        if count > 1:
            own.sort(key=lambda match: (match.distance, match.place.id))
        by_key[matched.key], first = own, first + count
    return by_key


def _match(
    places: Places, options: Options, matched: MatchedWish, source: Source, row: int, distance: float, gap: float
) -> Match:
    wish, (term, score, how, _) = matched.wish, source[0]
    match = Match(wish.keyword, places.vocabulary.terms[term], score, how, distance, places[row])
    if (relevance := matched.relevance) or wish.qualities:
        quotes = relevance.quotes(row) if relevance else {}
        match.similarity = score = score * (relevance.score_of(row) if relevance else 1.0)
        match.quote = " ".join(dict.fromkeys(quotes.values())) or None
        match.unconfirmed = tuple(text for text in asked_of_descriptions(wish, matched.meaning) if text not in quotes)
    if wish.prefer and how != PINNED:
        match.merit = round((1.0 - gap) / score, 12)
    if options.open_at:
        from recoskq.hours import state_of

        match.hours = state_of(match.place, options.open_at)
    return match


def unmatched_of(servable: Servable, wish: MatchedWish, missing: int) -> Unmatched:
    suggestions = list(wish.meaning.suggestions)
    return Unmatched(wish.wish.keyword, servable.reason(wish), suggestions, missing, servable.details.get(wish.key))


def _why_no_group(request: Request, outcome: Outcome) -> str:
    if outcome.unproved < math.inf and request.clock.is_late():
        return "The time limit ran out before any group of a finite cost was found."
    return str(request.cost.why_infinite)
