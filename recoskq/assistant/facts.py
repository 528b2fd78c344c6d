"""What is told of any place, in few words: its kinds, its address, its position and its hours."""

import datetime
from collections.abc import Iterable
from itertools import pairwise

from recoskq.data.address_columns import address_of
from recoskq.data.hours_column import is_hours
from recoskq.data.places import Place
from recoskq.hours import CLOSED, OPEN, UNKNOWN, changes_of, local_time
from recoskq.hours_syntax.states import DAY, HOUR, NOT_KNOWN
from recoskq.routes.route import coordinates
from recoskq.text import Label


def cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def labels_of(terms: Iterable[str], most: int) -> list[str]:
    return list(dict.fromkeys(cut(str(Label.of(term)), 80) for term in terms))[:most]


def address(place: Place) -> str | None:
    street, town = address_of(place.attributes)
    return cut(", ".join(filter(None, (street, "" if town in street else town))), 200) or None


def position(place: Place) -> str:
    return "{:.9g},{:.9g}".format(*coordinates(place))


def time_at(place: Place, time: datetime.datetime | None = None) -> datetime.datetime:
    """What the clocks there show at that time, or now. On planar data, they are this machine's."""
    zoned = time or datetime.datetime.now().astimezone()
    return local_time(zoned, None if place.lat is None else coordinates(place))


def day_and_time(time: datetime.datetime) -> str:
    return f"{time:%a %Y-%m-%d %H:%M}"


def has_hours(place: Place) -> bool:
    return any(map(is_hours, place.attributes))


def hours_on(place: Place, day: datetime.date) -> str:
    """Such as "10:00-14:00, 17:00-24:00", "closed" or "unknown"."""
    if (changes := changes_of(place, day)) == NOT_KNOWN:
        return "unknown"
    doubt = {OPEN: "", UNKNOWN: "perhaps "}
    spans = [
        f"{doubt[state]}{_clock(start)}-{_clock(end)}"
        for (start, state), (end, _) in pairwise([*changes, (DAY, CLOSED)])
        if state != CLOSED
    ]
    return ", ".join(spans) or "closed"


def _clock(minute: int) -> str:
    return "{:02}:{:02}".format(*divmod(minute, HOUR))
