"""The options of a search, each declared once with its default, its check and its help."""

import datetime
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from recoskq.errors import QueryError
from recoskq.limits import MAX_COORDINATE, MAX_PEOPLE_TO_CHOOSE_FROM, MAX_TOP
from recoskq.query.declaration import Declared, option, options_in, refuse_unknown
from recoskq.query.values import Choice, Flag, Number, Region, Spot, Texts, Time, TimeOrClock, Value, Weights, Whole
from recoskq.query.where import Condition, Where

if TYPE_CHECKING:
    from recoskq.query.areas import Area

SEMANTICS = ("mean", "max", "pairwise")

# The values of `end` that name no place: the position of the query, and the start of "nearest:KEYWORD".
START, NEAREST = "start", "nearest:"

_COORDINATE = Number(-MAX_COORDINATE, MAX_COORDINATE, "a number")


class Filters(NamedTuple):
    """The filters that hold for a place wherever the user is, in a form that can key a cache."""

    where: tuple[Condition, ...] | None = None
    exclude: tuple[str, ...] | None = None
    exclude_terms: tuple[str, ...] | None = None
    area: "Area | None" = None
    open_at: datetime.datetime | None = None
    keep_unknown: bool = True


@dataclass(frozen=True, kw_only=True)
class Position:
    """Where a query is asked from. It is checked against the places, which say whether it is planar."""

    at: str | None = option(
        None,
        Value(),
        "The position: LAT,LON (X,Y on planar data), a town, a street, an address, or a place's name or id.",
        "WHERE",
        "position",
    )
    lat: float | None = option(
        None, _COORDINATE, "The latitude in degrees; with lon, in place of at.", "NUMBER", "position"
    )
    lon: float | None = option(None, _COORDINATE, "The longitude in degrees.", "NUMBER", "position")
    x: float | None = option(
        None, _COORDINATE, "The first coordinate on planar data; with y, in place of at.", "NUMBER", "position"
    )
    y: float | None = option(None, _COORDINATE, "The second coordinate on planar data.", "NUMBER", "position")


POSITION = tuple(options_in(Position))


@dataclass(frozen=True, kw_only=True, repr=False)
class PlaceFilters(Declared):
    """The filters that a whole search and a single wish both take."""

    where: Any = option(
        None,
        Where(),
        "Only places whose attribute has one of these values, such as wheelchair=yes,limited. "
        "A value that begins with <, <=, >, >= or != compares, as in rating>=4.5.",
        "CONDITION",
        "filters",
    )
    exclude: Any = option(None, Texts(), "Not the places with these ids, names or brands.", "PLACE", "filters")
    exclude_terms: Any = option(None, Texts(), "No place that has one of these terms.", "TERM", "filters")


@dataclass(frozen=True, kw_only=True, repr=False)
class Options(PlaceFilters):
    """All that a query holds besides its wishes."""

    cost: Any = option(
        None,
        Value(),
        "What to minimise: type1, type2, type3, type4:phi1=inf|1|-inf,phi2=1|inf, route, or a plugin's. "
        "Default: type1, or route if the query has an end, a time, a speed, a stay or an order.",
        "SPEC",
    )
    weights: tuple[float, float, float] = option(
        (1, 1, 1),
        Weights(),
        "How much reach (the distance to the places), spread (the distance between them) and meaning count "
        "in the cost.",
        "A,B,W",
        "cost",
    )
    scale: float | None = option(
        None,
        Number(1e-12, 1e15, "a positive distance, from 1e-12 to 1e15"),
        "The distance that weighs as much as a complete mismatch. Default: 1000 m, or 1 on planar data.",
        "DISTANCE",
        "cost",
    )
    semantic: str = option(
        "mean",
        Choice(SEMANTICS),
        "How the gaps, by which the places miss their keywords, make the semantic part of the cost.",
        None,
        "cost",
    )
    min_similarity: float | None = option(
        None,
        Number(0, 1, "a number from 0 to 1"),
        "Accept every term that scores at least this, from 0 to 1, in place of the similarity's own rule.",
        "SCORE",
        "cost",
    )
    distinct: bool = option(False, Flag(), "Give every wish a place of its own.")
    top: int = option(1, Whole(1, MAX_TOP), "Give this many of the cheapest groups.", "K")
    diverse: bool = option(False, Flag(), "With top: further groups avoid the places already shown.")
    time_limit: float | None = option(
        None,
        Number(0, math.inf, "a number of seconds, 0 or more"),
        "After this many seconds, give the best group so far. Default: the solver's own, which is 2 for exact.",
        "SECONDS",
    )
    allow_far: bool = option(False, Flag(), "Accept a position whose latitude and longitude look swapped.")
    radius: float | None = option(
        None,
        Number(0, math.inf, "a distance, 0 or more, in metres or the planar unit"),
        "Only places within this distance of the position, in metres or the planar unit.",
        "DISTANCE",
        "filters",
    )
    area: "Area | None" = option(
        None, Region(), "Only places in the box SOUTH,WEST,NORTH,EAST, or in a polygon.", "AREA", "filters"
    )
    open_at: datetime.datetime | None = option(
        None,
        Time(),
        "Only places that are open at this local time, such as 2027-01-02T19:30, or now.",
        "TIME",
        "filters",
    )
    unknown_hours: str = option(
        "keep",
        Choice(("keep", "drop")),
        "With open_at or depart: what becomes of places with unknown hours.",
        None,
        "filters",
    )

    end: str | tuple[float, float] | None = option(
        None,
        Spot(),
        "Where the trip ends: start, a position, a place's name or id, or nearest:KEYWORD. Default: at its last stop.",
        "WHERE",
        "trip",
    )
    depart: datetime.datetime | datetime.time | None = option(
        None,
        TimeOrClock(),
        "The local time at which the trip starts, such as 10:00 or 2027-01-05T10:00. "
        "Each place must be open for its stay.",
        "TIME",
        "trip",
    )
    until: datetime.datetime | datetime.time | None = option(
        None, TimeOrClock(), "The local time by which the trip ends. Without depart, it starts now.", "TIME", "trip"
    )
    speed: float | None = option(
        None,
        Number(1e-6, 1e15, "a positive number of metres, or planar units, a minute"),
        "Metres, or planar units, a minute. Default: the distance's own times, or 5 km/h.",
        "SPEED",
        "trip",
    )
    minute_cost: float | None = option(
        None,
        Number(0, 1e15, "a distance, 0 or more"),
        "With depart: the metres that each minute of waiting or travel adds to the length that a trip minimises. "
        "Default: 0, or 20 if a wish is a meal.",
        "DISTANCE",
        "trip",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.unknown_hours == "drop" and not (self.open_at or self.depart or self.until):
            raise QueryError(
                "unknown_hours='drop' needs a time. Add --open-at (open_at=) or --depart, such as 2027-01-02T19:30."
            )

    @classmethod
    def of(cls, /, **given: Any) -> "Options":
        """The same as the constructor, with a clear error for an unknown name."""
        refuse_unknown(given, options_in(cls), "option")
        return cls(**given)

    def combined(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """These options, with those given in their place. Filters add up, so that nothing refused comes back."""
        chosen = self.chosen()
        for name, declared in options_in(PlaceFilters).items():
            if name in chosen and name in given:
                more = given[name] is not None and declared.value.check(name, given[name])
                given = {**given, name: tuple(dict.fromkeys(chosen[name] + (more or ())))}
        return {**chosen, **given}

    @cached_property
    def for_trips(self) -> tuple[str, ...]:
        """The names of the options given that only a trip uses."""
        return tuple(name for name in ("end", "depart", "until", "speed") if getattr(self, name) is not None)

    @cached_property
    def filters(self) -> Filters | None:
        """None if they hide nothing."""
        hiding = self.where, self.exclude, self.exclude_terms, self.area, self.open_at
        return Filters(*hiding, self.unknown_hours == "keep") if any(hiding) else None


@dataclass(frozen=True, kw_only=True, repr=False)
class GroupOptions(Declared):
    """The further options of a search for several people."""

    at_least: int | None = option(
        None,
        Whole(1, MAX_PEOPLE_TO_CHOOSE_FROM),
        "Serve only this many people: those with the fewest wishes left unmatched, and of those the cheapest.",
        "K",
        "people",
    )
    aggregate: str = option(
        "max", Choice(("max", "mean")), "How a place's distances from the people make one.", None, "people"
    )
