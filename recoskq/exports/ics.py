"""iCalendar, as RFC 5545 has it: an event for each stop of a trip, and for its first and last ways."""

import datetime
import uuid
from collections.abc import Iterator
from typing import NamedTuple

from icalendar import Calendar, Event
from icalendar.prop import vInline

from recoskq.data.address_columns import address_of
from recoskq.data.places import Place
from recoskq.errors import QueryError
from recoskq.exports.instants import in_utc, zone_at_start
from recoskq.exports.render import length_text, remarks, route_line, title
from recoskq.exports.stops import Tour, tours
from recoskq.exports.timetable import HOME, end_title, nearest_minute, times_text
from recoskq.geometry.ways import Coordinates
from recoskq.results import Result
from recoskq.routes.route import coordinates
from recoskq.text import printable


class _Entry(NamedTuple):
    summary: str
    begin: datetime.datetime
    end: datetime.datetime
    location: str
    position: Coordinates
    notes: list[str]


def to_ics(answer: Result) -> str:
    """Only the first group, since its alternatives would fill the same hours."""
    options, tour = answer.query.options, next(tours(answer), None)
    if not (tour.route.depart if tour else options.depart or options.until):
        raise QueryError(
            "A calendar needs a trip with times, and this answer has none. "
            "Give a departure, such as --depart 2027-01-05T14:00 (depart=...), with the cost 'route' or none."
        )
    calendar = Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//recoskq//trip//EN")
    for event in _events(tour) if tour else ():
        calendar.add_component(event)
    text: str = calendar.to_ical().decode()
    return text


def _events(tour: Tour) -> Iterator[Event]:
    answer, entries = tour.answer, list(_entries(tour))
    zone, now = zone_at_start(answer), datetime.datetime.now(datetime.UTC)
    # The same trip has the same ids each time, so that importing it again adds no second copy.
    trip = uuid.uuid5(uuid.NAMESPACE_OID, ascii([(entry.summary, entry.begin, entry.position) for entry in entries]))
    footer = [f"These times are local ({zone})."] * bool(zone) + [f"Data: {answer.credit}"] * bool(answer.credit)
    for number, entry in enumerate(entries):
        begin, end = nearest_minute(entry.begin), nearest_minute(entry.end)
        if zone:
            begin, end = in_utc(begin, zone), in_utc(end, zone)
        event = Event()
        event.add("uid", f"{trip}-{number}")
        event.add("dtstamp", now)
        event.add("dtstart", begin)
        # An event that takes no time must have no end.
        if end > begin:
            event.add("dtend", end)
        event.add("summary", _text(entry.summary))
        event.add("location", _text(entry.location))
        event.add("description", "\n".join(map(_text, entry.notes + footer)))
        if not answer.planar:
            # The library's own type writes small degrees with an exponent, which the standard lacks.
            event["geo"] = vInline("{:.7f};{:.7f}".format(*entry.position))
        yield event


def _entries(tour: Tour) -> Iterator[_Entry]:
    route, metres, first = tour.route, not tour.answer.planar, tour.stops[0]
    assert route.depart and route.finish and first.times and first.times.arrive
    summary, notes = f"Set off for {title(first.place)}", [route_line(route, metres), *remarks(tour.answer)]
    yield _Entry(summary, route.depart, first.times.arrive, _location(first.place), coordinates(first.place), notes)
    for stop in tour.stops:
        assert stop.times and stop.times.arrive and stop.times.leave
        begin, left = stop.times.arrive + datetime.timedelta(minutes=stop.times.wait or 0), stop.times.leave
        way = f"The way here is {length_text(stop.leg.length, metres)}." if stop.leg else "Meet here."
        notes = [times_text(route, stop.times), way, f"Matched by {stop.matched_by}."]
        summary = f"{title(stop.place)} ({stop.keywords})"
        yield _Entry(summary, begin, left, _location(stop.place), coordinates(stop.place), notes)
    if end := route.end:
        summary = f"{'Back' if end.is_start else 'On'} to {end_title(end)}"
        notes = [f"The way there is {length_text(route.legs[-1].length, metres)}."]
        yield _Entry(
            summary, left, route.finish, _location(end.place) if end.place else end_title(end), end.position, notes
        )
    if route.ways_home:
        last, longest = route.stops[-1], max(way.length for way in route.ways_home)
        notes = [f"The longest way back is {length_text(longest, metres)}."]
        yield _Entry(f"Back to {HOME}", left, route.finish, _location(last), coordinates(last), notes)


def _text(text: str) -> str:
    """The library takes a backslash before N for a line break, so a space of no width goes between them."""
    return printable(text).replace("\\N", "\\\u200bN")


def _location(place: Place) -> str:
    return ", ".join(filter(None, (title(place), *address_of(place.attributes))))
