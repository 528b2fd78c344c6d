"""A trip's timetable as rows of text."""

import datetime

from recoskq.routes.route import End, Route, StopTimes

HEADINGS = "Arrive", "Wait", "Leave", "Closes"

# The end of a trip on which several people go back to where each started.
HOME = "each one's start"


def times_of(route: Route, entry: StopTimes) -> tuple[str, str, str, str]:
    """The cells under HEADINGS. A place that is always open has no closing time."""
    wait = round(entry.wait or 0.0)
    closes = "unknown" if entry.hours == "unknown" else clock_text(route, entry.closes)
    return clock_text(route, entry.arrive), minutes_text(wait) if wait else "", clock_text(route, entry.leave), closes


def clock_text(route: Route, time: datetime.datetime | None) -> str:
    """To the nearest minute, and with the weekday unless it is the day of departure or the night after."""
    if time is None or route.depart is None:
        return ""
    time = nearest_minute(time)
    is_same_day = route.depart.date() in (time.date(), (time - datetime.timedelta(hours=6)).date())
    return f"{time:%H:%M}" if is_same_day else f"{time:%a %H:%M}"


def nearest_minute(time: datetime.datetime) -> datetime.datetime:
    return (time + datetime.timedelta(seconds=30)).replace(second=0, microsecond=0)


def times_text(route: Route, entry: StopTimes) -> str:
    """The same cells as a sentence, or the stay if the trip has no departure time."""
    if not route.depart:
        return f"Stay {minutes_text(round(entry.stay))}."
    cells = zip(HEADINGS, times_of(route, entry), strict=True)
    said = ", ".join("hours unknown" if cell == "unknown" else f"{name.lower()} {cell}" for name, cell in cells if cell)
    return f"{said[0].upper()}{said[1:]}."


def minutes_text(minutes: int) -> str:
    hours, minutes = divmod(minutes, 60)
    return f"{hours:,} h {minutes} min" if hours else f"{minutes} min"


def end_title(end: End) -> str:
    if end.name:
        return end.name
    if end.place:
        return f"unnamed, {end.place.id}"
    return "the start" if end.is_start else "{:.8g},{:.8g}".format(*end.position)
