"""Turns the words of a sentence about order, time and distance into fields and options."""

import datetime
import itertools

from recoskq_models.visitor_text import DAYS
from recoskq_understanding.draft import Draft, Stop
from recoskq_understanding.spans import Span

# Metres in each unit. A minute's walk is at 5 km/h.
_METRES = {"min": 5000 / 60, "m": 1.0, "km": 1000.0}

_OPTION_FOR = {"time": "open_at", "from": "depart", "by": "until"}

# A day with no time stands for this hour, at which most places that open at all that day are open.
_MIDDAY = 13


def apply_distance(draft: Draft, span: Span) -> None:
    if draft.context.places.planar or span.number <= 0:
        draft.unchecked.append(f'"{span.text}"')
    else:
        draft.options["radius"] = round(span.number * _METRES[span.role.partition(":")[2]])


def apply_end(draft: Draft, span: Span) -> None:
    draft.options["end"] = "start" if span.role == "end:start" else span.text


def apply_order(draft: Draft, spans: list[Span]) -> None:
    """Give each wish the ones that come before it: by what the words say, and else by the order of the day's meals."""
    stops = draft.stops
    for span in (span for span in spans if span.role in ("later", "earlier") and len(stops) > 1):
        at = stops.index(draft.pointed_at(span)[0])
        own, neighbour = stops[at], stops[at - 1 if at else 1]
        _put_after(draft, *((own, neighbour) if span.role == "later" else (neighbour, own)))
    meals = sorted((stop for stop in stops if stop.span.meal), key=lambda stop: stop.span.meal)
    for first, second in itertools.pairwise(meals):
        if first.span.meal < second.span.meal:
            _put_after(draft, second, first)
            draft.options["distinct"] = True


def _put_after(draft: Draft, later: Stop, earlier: Stop) -> None:
    """Nothing is done if that would make a circle."""
    before = {earlier.keyword}
    for _ in draft.stops:
        before |= {word for stop in draft.stops if stop.keyword in before for word in stop.fields.get("after", ())}
    if later.keyword not in before and earlier.keyword not in later.fields.setdefault("after", []):
        later.fields["after"].append(earlier.keyword)


def apply_times(draft: Draft, spans: list[Span], today: datetime.date) -> None:
    days = [span for span in spans if span.role.startswith("day:")]
    day, times = _date(days[0], today) if days else today, [span for span in spans if span.role == "time"]
    for span in (span for span in spans if span.role in _OPTION_FOR):
        draft.options[_OPTION_FOR[span.role]] = f"{day}T{span.clock[0]:02}:{span.clock[1]:02}"
    # "Tonight at nine" is one time. One that belongs to one of several stops in turn must not close the others.
    is_one_time = all(later.start - first.stop < 10 for first, later in itertools.pairwise(times))
    if len({span.role for span in days}) > 1 or (
        times and not (is_one_time and not any("after" in stop.fields for stop in draft.stops))
    ):
        draft.options.pop("open_at", None)
        draft.unchecked += [f'"{span.text}"' for span in sorted(days + times, key=lambda span: span.start)]
    elif not times and any(span.role == "now" for span in spans):
        draft.options["open_at"] = "now"
    elif not times and day != today:
        draft.options["open_at"] = f"{day}T{_MIDDAY}:00"


def _date(span: Span, today: datetime.date) -> datetime.date:
    """A weekday is the next such day, which may be today."""
    name = span.role.partition(":")[2]
    ahead = {"today": 0, "tomorrow": 1}.get(name, (DAYS.index(name) - today.weekday()) % 7)
    return today + datetime.timedelta(days=ahead)
