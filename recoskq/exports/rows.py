"""An answer as a table with a row for each match: CSV, or a data frame. A trip's table is its timetable."""

import csv
import io
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from recoskq.errors import PartError
from recoskq.exports.render import why_unmatched
from recoskq.exports.stops import Tour, tours
from recoskq.exports.timetable import end_title
from recoskq.results import Match, Result
from recoskq.routes.route import Leg, finite, time_text
from recoskq.space import arguments_of
from recoskq.text import fold, inert

if TYPE_CHECKING:
    import pandas

Row = dict[str, Any]

_TIME = "datetime64[s]"
_TIMETABLE = {"arrive": _TIME, "wait": float, "stay": float, "leave": _TIME, "closes": _TIME}


def to_csv(answer: Result) -> str:
    text, columns = io.StringIO(), _columns(answer)
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([inert(row.get(column)) for column in columns] for row in _rows(answer))
    return text.getvalue()


def to_frame(answer: Result) -> "pandas.DataFrame":
    try:
        import pandas
    except ImportError as error:
        raise PartError("A data frame needs pandas. Install it with: pip install pandas") from error
    rows, columns = list(_rows(answer)), _columns(answer)
    cells = {name: [row.get(name) for row in rows] for name in columns}
    return pandas.DataFrame({name: pandas.Series(cells[name], dtype=kind) for name, kind in columns.items()})


def _columns(answer: Result) -> dict[str, Any]:
    is_trip = _is_trip(answer)
    return {
        "alternative": int,
        **({"kind": object} if is_trip else {}),
        "stop": "Int64" if is_trip else int,
        **(_TIMETABLE if is_trip else {}),
        "keyword": object,
        **({"people": object} if answer.people else {}),
        "id": object,
        "name": object,
        **dict.fromkeys(arguments_of(answer.planar), float),
        "term": object,
        "similarity": float,
        "how": object,
        **({"hours": object} if any(match.hours for match in answer.matches) else {}),
        **({"merit": float} if any(match.merit is not None for match in answer.matches) else {}),
        **({"quote": object} if any(match.quote for match in answer.matches) else {}),
        **({"unconfirmed": object} if any(match.unconfirmed for match in answer.matches) else {}),
        "distance": float,
        "leg_length": float,
        "leg_seconds": float,
        **({"reason": object, "detail": object} if is_trip else {}),
        "status": object,
        "cost": float,
        "credit": object,
    }


def _is_trip(answer: Result) -> bool:
    if answer.route:
        return answer.route.timetable is not None
    return any(unmatched.reason == "no_time" for unmatched in answer.unmatched)


def _rows(answer: Result) -> Iterator[Row]:
    is_trip = _is_trip(answer)
    for tour in tours(answer):
        rows = _trip_rows(tour) if is_trip else _stop_rows(tour)
        yield from (row | _of_group(tour.alternative, tour.answer) for row in rows)
    if is_trip and not answer.route:
        yield from (row | _of_group(0, answer) for row in _unmatched_rows(answer))


def _of_group(alternative: int, group: Result) -> Row:
    return {"alternative": alternative, "status": group.status, "cost": group.cost, "credit": group.credit}


def _trip_rows(tour: Tour) -> Iterator[Row]:
    group, route, axes = tour.answer, tour.route, arguments_of(tour.answer.planar)
    for origin in group.origins:
        yield {"kind": "start", "leave": time_text(route.depart), **dict(zip(axes, origin, strict=True))}
    yield from _stop_rows(tour)
    if end := route.end:
        where = {"id": end.place and end.place.id, "name": end_title(end), **dict(zip(axes, end.position, strict=True))}
        yield {"kind": "end", "arrive": time_text(route.finish), **where, **_of_leg(route.legs[-1])}
    for way in tour.ways_home:
        where = {"name": "the start", "people": way.person, **dict(zip(axes, way.position, strict=True))}
        yield {"kind": "end", "arrive": time_text(way.arrive), **where}
    yield from _unmatched_rows(group)


def _stop_rows(tour: Tour) -> Iterator[Row]:
    for stop in tour.stops:
        for number, match in enumerate(stop.matches):
            # Only a stop's first row has the leg, the wait and the stay, so that those columns add up to the route.
            once = {"wait": None, "stay": None} if number else _of_leg(stop.leg)
            about = {"kind": "stop", "stop": stop.number, "people": _who_asked(tour.answer, match)}
            doubts = {"unconfirmed": "; ".join(match.unconfirmed)}
            yield about | stop.schedule | match.to_dict() | doubts | stop.place.to_dict() | once


def _of_leg(leg: Leg | None) -> Row:
    return {"leg_length": finite(leg.length), "leg_seconds": leg.seconds} if leg else {}


def _unmatched_rows(group: Result) -> Iterator[Row]:
    for each in group.unmatched:
        yield {"kind": "unmatched", "keyword": each.keyword, "reason": each.reason, "detail": why_unmatched(each)}


def _who_asked(group: Result, match: Match) -> str:
    asked = fold(match.keyword), match.place.id
    return "; ".join(
        person.name for person in group.people if asked in [(fold(own.keyword), own.place.id) for own in person.matches]
    )
