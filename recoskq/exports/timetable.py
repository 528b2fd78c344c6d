"""A trip's timetable as rows of text."""

import datetime

from recoskq.routes.route import End, Route, StopTimes

HEADINGS = "Arrive", "Wait", "Leave", "Closes"


def times_of(route: Route, entry: StopTimes) -> tuple[str, str, str, str]:
    """The cells under HEADINGS. A place that is always open has no closing time."""
    wait = round(entry.wait or 0.0)
    closes = "unknown" if entry.hours == "unknown" else clock_text(route, entry.closes)
    return clock_text(route, entry.arrive), minutes_text(wait) if wait else "", clock_text(route, entry.leave), closes


def clock_text(route: Route, time: datetime.datetime | None) -> str:
    """To the nearest minute, and with the weekday unless it is the day of departure or the night after."""
    if time is None or route.depart is None:
        return ""
    time += datetime.timedelta(seconds=30)
    is_same_day = route.depart.date() in (time.date(), (time - datetime.timedelta(hours=6)).date())
    return f"{time:%H:%M}" if is_same_day else f"{time:%a %H:%M}"


def minutes_text(minutes: int) -> str:
    hours, minutes = divmod(minutes, 60)
    return f"{hours:,} h {minutes} min" if hours else f"{minutes} min"


def end_title(end: End) -> str:
    if end.place:
        return end.place.name or f"unnamed, {end.place.id}"
    return "the start" if end.is_start else "{:.8g},{:.8g}".format(*end.position)
