"""What is told of any place, in few words: its kinds, its address, its position and its hours."""

import datetime
from collections.abc import Iterable, Mapping
from typing import Any

from recoskq.data.hours_column import is_hours
from recoskq.data.places import Place
from recoskq.hours import local_time
from recoskq.hours_syntax.states import DAY, HOUR
from recoskq.maps.cards import card_of
from recoskq.routes.route import coordinates
from recoskq.text import Label

LONGEST_VALUE = 200


def cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def labels_of(terms: Iterable[str], most: int) -> list[str]:
    return list(dict.fromkeys(cut(str(Label.of(term)), 80) for term in terms))[:most]


def card(place: Place) -> dict[str, Any]:
    """The fields of `replies.Card`."""
    told = {"name": place.name, **card_of(place)}
    return {name: text and cut(text, LONGEST_VALUE) for name, text in told.items()}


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


def hours_text(hours: Mapping[str, Any] | None) -> str:
    """What `hours_at` found, such as "11:00-14:00, 17:00-02:00", "closed" or "unknown"."""
    if hours is None:
        return "unknown"
    return ", ".join(f"{_clock(start)}-{_clock(end)}" for start, end in hours["open"]) or "closed"


def _clock(minute: int) -> str:
    return "{:02}:{:02}".format(*divmod(minute - DAY if minute > DAY else minute, HOUR))
