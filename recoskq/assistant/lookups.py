"""Looks up a position or a place by what the visitor calls it."""

import datetime

from recoskq.assistant import facts, replies
from recoskq.assistant.calls import DescribePlace, Locate
from recoskq.engine import Engine
from recoskq.errors import QueryError, quoted
from recoskq.locating.describing import written
from recoskq.locating.finder import Choices
from recoskq.locating.spot import Spot, spot_of_place
from recoskq.locating.suggestions import suggestions
from recoskq.maps.cards import hours_at

_MOST_POSITIONS, _MOST_KINDS, _MOST_ATTRIBUTES, _LONGEST_VALUE, _DAYS = 12, 30, 60, 1_500, 7


def locate(engine: Engine, call: Locate) -> replies.Positions:
    """What a search would take the text to mean, then the names that it may be the beginning of."""
    locator, text, warnings = engine.locator, call.text.strip(), list[str]()
    completions = locator.complete(text)
    try:
        origin = locator.origin(None, None, None, None, text)
        if locator.name_of(text) is None:
            id_ = locator.id_of(text)
            spots = [] if id_ is None else [_spot_of(engine, id_)]
        else:
            spots = [locator.finder.find(text).spot]
        warnings += origin.notes
    except Choices as choices:
        spots = choices.spots[:_MOST_POSITIONS]
        warnings.append(
            f"{len(choices.spots):,} places are called that. Ask which is meant, or add its street or town."
        )
    except QueryError:
        spots = [] if completions else suggestions(locator.finder.directory, text)
        if not (spots or completions):
            raise
        warnings += [f"Nothing is called {quoted(text)}. These names are similar."] if spots else []
    if not (spots or completions):
        raise QueryError(f"{quoted(text)} is a position already. Give it as a search's `at`.")
    where = locator.finder.describer.where
    found = [replies.Position(name=spot.name, about=where(spot), at=spot.id or written(spot)) for spot in spots]
    told = {(each.name, each.about) for each in found}
    found += [replies.Position(**each._asdict()) for each in completions if each[:2] not in told]
    return replies.Positions(positions=found[:_MOST_POSITIONS], warnings=warnings)


def describe_place(engine: Engine, call: DescribePlace) -> replies.Place:
    locator, places = engine.locator, engine.metric.places
    # An id may look like a pair of coordinates.
    if (id_ := call.place if locator.position_of(call.place) else locator.id_of(call.place)) is None:
        raise QueryError(
            f"{quoted(call.place)} is a town, a street or a position, and not one place. "
            "To find places there, give it as a search's `at`."
        )
    place = places[places.rows_of([id_])[id_]]
    now = facts.time_at(place)
    # By noon the night before is over, so each night is told with the day on which it begins.
    first = datetime.datetime.combine(now.date() if call.day is None else _day(call.day), datetime.time(12))
    days = [first + datetime.timedelta(days=later) for later in range(_DAYS)] if facts.has_hours(place) else []
    # A well-known place has its name in dozens of languages.
    keys = sorted(place.attributes, key=lambda key: key.startswith("name:"))[:_MOST_ATTRIBUTES]
    return replies.Place(
        **facts.card(place),
        kinds=facts.labels_of(place.terms, _MOST_KINDS),
        where=None if places.planar else locator.finder.describer.where(_spot_of(engine, id_)),
        hours=[f"{day:%a %Y-%m-%d} {facts.hours_text(hours_at(place, day))}" for day in days],
        local_time=facts.day_and_time(now) if days else None,
        attributes={key: facts.cut(place.attributes[key], _LONGEST_VALUE) for key in keys},
        id=place.id,
        position=facts.position(place),
        warnings=[] if id_ == call.place else list(locator.finder.find(call.place).notes),
        credit=places.credit,
    )


def _spot_of(engine: Engine, id_: str) -> Spot:
    places = engine.metric.places
    return spot_of_place(places, places.rows_of([id_])[id_])


def _day(text: str) -> datetime.date:
    try:
        day = datetime.datetime.fromisoformat(text.strip()).date()
    except ValueError:
        day = datetime.date.min
    if not 1900 < day.year < 9999:
        raise QueryError(f"day={quoted(text)} must be a date, such as 2027-01-05. Leave it out for today.")
    return day
