"""An answer as the map shows it: its JSON, with what a visitor needs in order to follow each of its groups."""

import datetime
from typing import Any

from recoskq.exports.stops import ways_there
from recoskq.hours import local_time
from recoskq.maps.cards import card_of, hours_at
from recoskq.maps.kinds import kind_names
from recoskq.results import Result
from recoskq.routes.route import Route, coordinates


def guide(answer: Result, similarity: object = None) -> dict[str, Any]:
    """`to_dict`, with the names of the `kinds` by term and the places' `cards` by id.

    Each group has `hours`, one for each stop, and `ways_there`, one for each of several people served.
    """
    described, groups = answer.to_dict(), [answer, *answer.alternatives]
    now = datetime.datetime.now(datetime.UTC)
    for group, entry in zip(groups, [described, *described["alternatives"]], strict=True):
        route = group.route
        entry["hours"] = _hours(route, group.query.options.open_at or now) if route else []
        entry["ways_there"] = [way.to_dict() for way in ways_there(group, route)] if route else []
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
