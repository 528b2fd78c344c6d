"""An answer as the map shows it: its JSON, with what a visitor needs in order to follow each of its groups."""

import datetime
import math
from typing import Any

from recoskq.geometry.metric import Metric
from recoskq.geometry.ways import Ways, lengths_between
from recoskq.hours import local_time
from recoskq.maps.cards import card_of, hours_at
from recoskq.maps.kinds import kind_names
from recoskq.results import Result
from recoskq.routes.route import Leg, Route, coordinates


def guide(answer: Result, similarity: object = None) -> dict[str, Any]:
    """`to_dict`, with the names of the `kinds` by term and the places' `cards` by id.

    Each group has `hours`, one for each stop, and `ways_there`, one for each of several people served.
    """
    described, groups = answer.to_dict(), [answer, *answer.alternatives]
    now = datetime.datetime.now(datetime.UTC)
    for group, entry in zip(groups, [described, *described["alternatives"]], strict=True):
        route, metric = group.route, group.planner.metric if group.planner else None
        entry["hours"] = _hours(route, group.query.options.open_at or now) if route else []
        entry["ways_there"] = [way.to_dict() for way in ways_there(group, route, metric)] if route else []
    matches = [match for group in groups for match in group.matches]
    terms = dict.fromkeys(term for match in matches for term in (match.term, *match.place.terms[:1]))
    described["kinds"] = {term: kind_names(term, similarity) for term in terms}
    described["cards"] = {id_: card_of(place) for id_, place in {each.place.id: each.place for each in matches}.items()}
    return described


def _hours(route: Route, usual: datetime.datetime) -> list[dict[str, Any] | None]:
    """Each stop's hours on the day of its visit."""
    times = [entry.arrive for entry in route.timetable] if route.timetable else [None] * len(route.stops)
    return [
        hours_at(stop, time or local_time(usual, None if stop.lat is None else coordinates(stop)))
        for stop, time in zip(route.stops, times, strict=True)
    ]


def ways_there(group: Result, route: Route, metric: Metric | None) -> list[Leg]:
    """The way of each person to the first stop. An unpickled answer has no metric, and so knows only the direction."""
    if len(group.origins) < 2:
        return []
    meeting = route.stops[0]
    pairs = [(origin, coordinates(meeting)) for origin in group.origins]
    if metric is None:
        return [Leg(None, meeting, math.inf, None, list(pair)) for pair in pairs]
    lengths = None
    if not hasattr(metric.function, "legs"):
        lengths = lengths_between(metric, group.origins, [coordinates(meeting)])[0].ravel().tolist()
    ways = Ways(metric, group.query.options.speed, route.depart is not None).between(pairs, lengths)
    return [Leg(None, meeting, *way) for way in ways]
