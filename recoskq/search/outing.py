"""Where and when a trip ends and begins, from the options of its query."""

import datetime
import math
from typing import NamedTuple

import numpy as np

from recoskq.data.places import Place
from recoskq.errors import QueryError, quoted
from recoskq.geometry.locator import Locator
from recoskq.geometry.metric import Metric
from recoskq.geometry.origin import Origin
from recoskq.geometry.ways import Ways
from recoskq.limits import MAX_TRIP_DAYS
from recoskq.matching.matcher import Matcher
from recoskq.query.options import NEAREST, START, Options
from recoskq.text import Label, fold

_MINUTE = datetime.timedelta(minutes=1)

# Of the matches that are nearest in a straight line, this many are measured to choose an end.
_MEASURED = 8


class Outing(NamedTuple):
    """Times are minutes from `midnight`, on the local clock. With no departure, that is None and they mean nothing."""

    returns: bool  # whether it ends where it starts
    end: Origin | None  # any other end
    end_row: int | None  # the place there, if the end was given as one
    end_name: str | None  # of the end's place, street, address or town
    midnight: datetime.datetime | None
    depart: float
    until: float
    keeps_unknown: bool
    speed: float | None
    minute_cost: float | None
    ways: Ways
    warnings: tuple[str, ...]

    def time_at(self, minute: float) -> datetime.datetime | None:
        """To the second."""
        if self.midnight is None or minute == math.inf:
            return None
        return self.midnight + datetime.timedelta(seconds=round(60 * minute))


def outing_of(options: Options, origin: Origin, locator: Locator, matcher: Matcher, metric: Metric) -> Outing:
    end, row, warnings = None, None, list[str]()
    if isinstance(options.end, str) and options.end.startswith(NEAREST):
        keyword = options.end.removeprefix(NEAREST).strip()
        place = metric.places[row := _nearest(keyword, origin, matcher, metric)]
        end = locator.end_at(tuple(metric.places.positions[row].tolist()), allow_far=True)[0]
        warnings.append(
            f'The trip ends at {place.name or place.id}, the nearest match of "{keyword}". '
            "If you mean another, give its name as the end."
        )
    elif options.end not in (None, START):
        end, row = locator.end_at(options.end, options.allow_far)
        warnings += end.notes or (() if row is None else _if_a_kind(str(options.end), metric.places[row]))
    name = metric.places[row].name if row is not None else locator.name_of(options.end) if end else None
    midnight, depart, until = _times(options, origin, metric.places.planar)
    ways, keeps = Ways(metric, options.speed, midnight is not None), options.unknown_hours == "keep"
    rates = options.speed, options.minute_cost
    return Outing(options.end == START, end, row, name, midnight, depart, until, keeps, *rates, ways, tuple(warnings))


def _if_a_kind(text: str, place: Place) -> tuple[str, ...]:
    """A place may be called just what it is, such as "station", and the visitor may mean another of that kind."""
    if text == place.id or fold(text) not in [fold(Label.of(term)) for term in place.terms]:
        return ()
    return (
        f'The trip ends at {place.name or place.id}, which is called "{text}". '
        f"If you mean another, give its name as the end, or {NEAREST}{text}.",
    )


def _nearest(keyword: str, origin: Origin, matcher: Matcher, metric: Metric) -> int:
    """The nearest of the places that match the keyword best."""
    if not (accepted := matcher.meaning(keyword, None).accepted):
        raise QueryError(f"No place matches the end {quoted(NEAREST + keyword)}. Give a place's name, id or position.")
    best = [each for each in accepted if each.score == accepted[0].score]
    rows = np.concatenate([each.rows(metric.places) for each in best])
    rows = rows[metric.lines(origin, rows).argsort(kind="stable")[:_MEASURED]]
    return int(rows[metric.reaches(origin, rows).argmin() if metric.lazy else 0])


def _times(options: Options, origin: Origin, planar: bool) -> tuple[datetime.datetime | None, float, float]:
    """A trip with a deadline and no departure starts now."""
    if options.depart is None and options.until is None:
        return None, 0.0, math.inf
    from recoskq.hours import local_time

    position = None if planar else origin.coordinates[0]

    def on_the_clock(time: datetime.datetime | datetime.time, earliest: datetime.datetime) -> datetime.datetime:
        """A time with no date is the first such time from `earliest` on."""
        if isinstance(time, datetime.datetime):
            return local_time(time, position)
        earliest = local_time(earliest, position)
        return earliest + (datetime.datetime.combine(earliest, time) - earliest) % datetime.timedelta(days=1)

    now = datetime.datetime.now(datetime.UTC)
    depart = on_the_clock(options.depart or now, now)
    midnight = datetime.datetime(depart.year, depart.month, depart.day)
    if options.until is None:
        return midnight, (depart - midnight) // _MINUTE, math.inf
    until = on_the_clock(options.until, depart + _MINUTE)
    if not datetime.timedelta(0) <= until - depart <= datetime.timedelta(MAX_TRIP_DAYS):
        fault = "before" if until < depart else f"over {MAX_TRIP_DAYS} days after"
        start = f"depart={depart:%Y-%m-%dT%H:%M}" + (", which is now" if options.depart is None else "")
        raise QueryError(f"until={until:%Y-%m-%dT%H:%M} is {fault} {start}. Change one of them.")
    return midnight, (depart - midnight) // _MINUTE, (until - midnight) // _MINUTE
