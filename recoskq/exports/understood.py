"""Says in plain words what a sentence was understood to ask for."""

import datetime

from recoskq.errors import listed
from recoskq.query.options import NEAREST, START, PlaceFilters
from recoskq.query.query import Query
from recoskq.query.wish import Wish

_TIME = "%a %d %b %H:%M"


def understood(query: Query) -> str | None:
    """None if the query was no sentence, or says nothing that a table of its keywords would not show."""
    if query.sentence is None:
        return None
    options = query.options
    notes = {
        "open at {}": options.open_at
        and ("this moment" if options.open_at.tzinfo else options.open_at.strftime(_TIME)),
        "within {:,.6g} m": options.radius,
        "starting at {}": options.depart and _time(options.depart),
        "ending at {}": options.end and _end(options.end),
        "done by {}": options.until and _time(options.until),
        "a place of its own for each": options.distinct,
    }
    general = [*_filters(options), *(note.format(value) for note, value in notes.items() if value)]
    if not general and all(wish.is_plain for wish in query.wishes):
        return None
    return "; ".join([*map(_wish, query.wishes), *general])


def _time(time: datetime.datetime | datetime.time) -> str:
    return time.strftime(_TIME if isinstance(time, datetime.datetime) else "%H:%M")


def _end(end: str | tuple[float, float]) -> str:
    if not isinstance(end, str):
        return "{:.8g},{:.8g}".format(*end)
    if end.startswith(NEAREST):
        return f'the nearest match of "{end.removeprefix(NEAREST)}"'
    return "the start" if end == START else end


def _wish(wish: Wish) -> str:
    notes = [f"{wish.count} places"] * (wish.count > 1) + list(wish.qualities or ()) + _filters(wish)
    if wish.prefer:
        notes.append(f"{'least' if wish.prefer.startswith('-') else 'most'} {wish.prefer.lstrip('-')} preferred")
    notes += [f"after {listed(wish.after)}"] if wish.after else []
    return f"{wish.keyword} ({', '.join(notes)})" if notes else wish.keyword


def _filters(filters: PlaceFilters) -> list[str]:
    notes = list(map(str, filters.where or ()))
    return notes + [f"not {listed(refused, 3)}" for refused in (filters.exclude, filters.exclude_terms) if refused]
