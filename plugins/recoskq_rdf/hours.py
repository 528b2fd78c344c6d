"""From schema.org's `openingHoursSpecification` to OpenStreetMap's opening hours."""

import re

from recoskq_rdf.things import Thing, short

_WEEK = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_DAYS = {day.lower(): day[:2] for day in _WEEK} | {"publicholidays": "PH"}
_TIME = re.compile(r"\d\d?:\d\d")


def opening_hours(place: Thing) -> list[str]:
    """Rules that add to each other. There are none if a part cannot be read, since its days would seem closed."""
    rules = []
    for each in (place, *place.linked("isLocatedAt")):
        for period in each.linked("openingHoursSpecification"):
            # Hours between two dates say nothing of the rest of the year.
            if not period.said("validFrom", "validThrough"):
                rules.append(_rule(period))
    return [] if None in rules else sorted(filter(None, set(rules)))


def _rule(period: Thing) -> str | None:
    written = [text.words for text in period.said("dayOfWeek")] + [day.iri for day in period.linked("dayOfWeek")]
    days = {_DAYS.get(short(day).lower()) for day in written} or set(_DAYS.values()) - {"PH"}
    times = [_TIME.match(text.words) for name in ("opens", "closes") for text in period.said(name)]
    clock = [time[0].zfill(5) for time in times if time]
    if None in days or len(clock) != 2:
        return None
    # This is how a day is said to be closed.
    if clock == ["00:00", "00:00"]:
        return ""
    return f"{','.join(day for day in _DAYS.values() if day in days)} {'-'.join(clock)}"
