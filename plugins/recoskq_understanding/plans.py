"""Turns the words of a sentence about order, time and distance into fields and options."""

import datetime
import itertools

from recoskq import Accepted, is_filler
from recoskq.toolkit import MAX_KEYWORD_LENGTH, local_time
from recoskq_models.visitor_text import DAYS, MEALS
from recoskq_ontologies.habits import kinds_of, meal_hours, meal_named
from recoskq_understanding.draft import Draft, Stop
from recoskq_understanding.spans import Span

# Metres in each unit. A minute's walk is at 5 km/h.
_METRES = {"min": 5000 / 60, "m": 1.0, "km": 1000.0}

_ONE_DAY, _HOUR = datetime.timedelta(days=1), datetime.timedelta(hours=1)

# A day with no time stands for this hour, at which most places that open at all that day are open.
_MIDDAY = 13

# If the sentence does not say when, a trip on another day starts as the sights open, or with breakfast before that.
_SIGHTS_OPEN, _BREAKFAST = 10 * 60, 9 * 60

# A deadline before this hour belongs to the night after the day that is named.
_END_OF_NIGHT = 5

# People who give times do not want to spend them at a closed door, so each minute counts as these metres.
_MINUTE_COST = 20

# Brunch has a place in the order of the meals, but no hours of its own.
_TIMED_MEALS = ("Breakfast", "Lunch", "Dinner")

# A guess at an end is trusted only if it is one of the first kinds: "the Hilton" must not be just any hotel. And
# "the car" or "the office" is the visitor's own, so no end is one of the second kinds unless it is named.
_TERMINALS, _BUSINESSES = {"Transport", "LeisureMarina"}, {"Shopping", "ShopCar", "Service"}


def apply_distance(draft: Draft, span: Span) -> None:
    if draft.context.places.planar or span.number <= 0:
        draft.unchecked.append(f'"{span.text}"')
    else:
        draft.options["radius"] = round(span.number * _METRES[span.role.partition(":")[2]])


def apply_end(draft: Draft, span: Span) -> None:
    """A name is that place, and a kind such as "the station" is the nearest one. Anything else is said to be unused."""
    places, words = draft.context.places, span.text.split()
    if span.role == "end:start":
        draft.options["end"] = "start"
        return
    # The span may begin with an article or a possessive.
    texts = [" ".join(words[skipped:]) for skipped in range(len(words)) if all(map(is_filler, words[:skipped]))]
    for text in (text for text in reversed(texts) if len(text) <= MAX_KEYWORD_LENGTH and not is_filler(text)):
        accepted = draft.context.meaning(text).accepted
        is_kind = bool(accepted) and accepted[0].only is None
        if not is_kind and len(places.named(text)) == 1:
            draft.options["end"] = text
            return
        if accepted and _is_an_end(accepted[0], places.vocabulary.terms[accepted[0].term]):
            draft.options["end"] = f"nearest:{text}"
            return
    if not all(map(is_filler, words)):
        draft.unchecked.append(f'the end at "{span.text}"')


def _is_an_end(accepted: Accepted, term: str) -> bool:
    if accepted.score < 1.0:
        return bool(kinds_of(term) & _TERMINALS)
    return accepted.only is not None or not kinds_of(term) & _BUSINESSES


def apply_order(draft: Draft, spans: list[Span]) -> None:
    """Give each wish the ones that come before it: by what the words say, and else by the order of the day's meals."""
    stops = draft.stops
    for span in (span for span in spans if span.role in ("later", "earlier") and len(stops) > 1):
        # In "then back to the station", the word is about the end.
        ahead = [other.role for other in spans if other.start > span.start and other.role in ("w", "end", "end:start")]
        if span.role == "later" and span.pointer == ">" and ahead and ahead[0] != "w":
            continue
        at = stops.index(own := draft.pointed_at(span)[0])
        if span.role == "earlier":
            _put_after(draft, stops[at - 1 if at else 1], own)
        # In "a park and a museum, then coffee", the coffee follows both.
        for earlier in (stops[:at][::-1] or stops[1:2]) if span.role == "later" else ():
            _put_after(draft, own, earlier)
    meals = sorted((stop for stop in stops if _meal(stop)), key=lambda stop: MEALS.index(_meal(stop)))
    for first, second in itertools.pairwise(meals):
        if _meal(first) != _meal(second):
            # In "breakfast, a museum and dinner", the museum is between the meals.
            for between in (stop for stop in stops[stops.index(first) + 1 : stops.index(second)] if not _meal(stop)):
                _put_after(draft, between, first)
                _put_after(draft, second, between)
            _put_after(draft, second, first)
            draft.options["distinct"] = True
    for stop in meals:
        if _meal(stop) in _TIMED_MEALS and not meal_named(stop.keyword):
            stop.fields["meal"] = _meal(stop).lower()


def _meal(stop: Stop) -> str:
    """Its kind among MEALS, by the ontology's labels or else by the model. It is empty if the wish is no meal."""
    named = next(filter(None, map(meal_named, [stop.keyword, *stop.keyword.split()])), "")
    return named.capitalize() or MEALS[stop.span.meal]


def _put_after(draft: Draft, later: Stop, earlier: Stop) -> None:
    """Nothing is done if that holds already, or would make a circle."""
    if later.keyword not in _up_to(draft, earlier) and earlier.keyword not in _up_to(draft, later):
        later.fields.setdefault("after", []).append(earlier.keyword)


def _up_to(draft: Draft, last: Stop) -> set[str]:
    """The keywords of a wish and of all that come before it."""
    before = {last.keyword}
    for _ in draft.stops:
        before |= {word for stop in draft.stops if stop.keyword in before for word in stop.fields.get("after", ())}
    return before


def apply_times(draft: Draft, spans: list[Span]) -> None:
    days, times = (
        [span for span in spans if span.role.startswith("day:")],
        [span for span in spans if span.role == "time"],
    )
    limits, is_now = {s.role: s.clock for s in spans if s.role in ("from", "by")}, any(s.role == "now" for s in spans)
    if not (days or times or limits or is_now):
        return
    places = draft.context.places
    now = local_time(datetime.datetime.now(datetime.UTC), None if places.planar else tuple(places.positions[0]))
    day = _date(days[0], now.date()) if days else now.date()
    is_ordered = any(stop.fields.get("after") for stop in draft.stops)
    # "Tonight at nine" is one time. One that belongs to one of several stops in turn must not close the others.
    is_one_time = all(later.start - first.stop < 10 for first, later in itertools.pairwise(times))
    if len({span.role for span in days}) > 1 or (times and (is_ordered or not is_one_time)):
        draft.unchecked += [f'"{span.text}"' for span in sorted(days + times, key=lambda span: span.start)]
        times, is_now = [], is_now and bool(limits)
        if not limits:
            return
    if times:
        draft.options["open_at"] = _at(day, times[-1].clock)
    if limits or (not times and (is_ordered or "end" in draft.options) and (is_now or day != now.date())):
        _time_the_trip(draft, limits, day, now, is_dated=bool(days))
    elif not times and (is_now or day != now.date()):
        draft.options["open_at"] = "now" if is_now else _at(day, (_MIDDAY, 0))


def _time_the_trip(
    draft: Draft, limits: dict[str, tuple[int, int]], day: datetime.date, now: datetime.datetime, is_dated: bool
) -> None:
    """A time with no day that has passed today is tomorrow's. A trip today that names no start begins now."""
    depart, until = (_at(day, limits[role]) if role in limits else None for role in ("from", "by"))
    if depart:
        depart += _ONE_DAY * (not is_dated and depart < now - _HOUR)
        until = until and depart + (until - depart) % _ONE_DAY
    elif until:
        is_tonight = until.hour < _END_OF_NIGHT and (day > now.date() or until <= now)
        if is_tonight or until <= now:
            day, until = day + _ONE_DAY * (not is_tonight), until + _ONE_DAY
    if not depart:
        depart = now if day == now.date() else _at(day, divmod(_usual_start(draft), 60))
        depart = until - 3 * _HOUR if until and depart >= until else depart
    draft.options.update(depart=depart, until=until, minute_cost=None if draft.context.places.planar else _MINUTE_COST)


def _usual_start(draft: Draft) -> int:
    meals = [_meal(stop) for stop in draft.stops if not stop.fields.get("after")]
    if "Breakfast" in meals:
        return _BREAKFAST
    return min(int(meal_hours(meal.lower())[0]) if meal in _TIMED_MEALS else _SIGHTS_OPEN for meal in meals)


def _at(day: datetime.date, clock: tuple[int, int]) -> datetime.datetime:
    return datetime.datetime.combine(day, datetime.time(*clock))


def _date(span: Span, today: datetime.date) -> datetime.date:
    """A weekday is the next such day, which may be today."""
    name = span.role.partition(":")[2]
    ahead = {"today": 0, "tomorrow": 1}.get(name, (DAYS.index(name) - today.weekday()) % 7)
    return today + datetime.timedelta(days=ahead)
