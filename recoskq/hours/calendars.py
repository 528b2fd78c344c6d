"""Public holidays by country and region, from the `holidays` library."""

import datetime
import functools
import re
from typing import TYPE_CHECKING, NamedTuple

from recoskq.hours.geography import Cell, countries_of
from recoskq.text import fold

if TYPE_CHECKING:
    from holidays import HolidayBase

# Keys are compared without their punctuation, which each export changes: `addr_state`, `addresses[0].region`.
_REGION_KEY = re.compile(r"(addr|isin|address(es0?)?)?(state(province)?|province|region|canton|iso31662)(code)?")

# These hold in some towns of a region, as Assumption Day does in Bavaria, or by custom, as Sweden's Christmas Eve does.
_DOUBTFUL_CATEGORIES = {"catholic", "de_facto"}

# The library lists a few towns by name among the regions' codes, and does not tell which region each is in.
_TOWNS = {
    "Augsburg": "BY",
    "Barcelona": "CT",
    "Brisbane": "QLD",
    "São Paulo Capital": "SP",
    "Stadt Zurich": "ZH",
    **dict.fromkeys(("Andria", "Barletta", "Trani"), "BT"),
    **dict.fromkeys(("Cesena", "Forli"), "FC"),
    **dict.fromkeys(("Pesaro", "Urbino"), "PU"),
}


class Calendar(NamedTuple):
    """The countries and regions that a place may be in. A country with no regions has None for one."""

    regions: tuple[tuple[str, str | None], ...]

    def answers(self, day: datetime.date) -> tuple[bool, ...]:
        """The possible answers to whether the day is a holiday there."""
        years = [_year(country, region, day.year) for country, region in self.regions]
        known = [year for year in years if year]
        if not known or len(known) < len(years):
            return False, True
        if all(day in year.certain for year in known):
            return (True,)
        return (False, True) if any(day in year.possible for year in known) else (False,)


class _Year(NamedTuple):
    certain: frozenset[datetime.date]
    possible: frozenset[datetime.date]


@functools.lru_cache(maxsize=1 << 10)
def is_region(key: str) -> bool:
    return bool(_REGION_KEY.fullmatch(re.sub(r"[\W_]", "", fold(key))))


def calendar_of(cell: Cell, regions: frozenset[str]) -> Calendar:
    """`regions` are what the place's attributes call its region. Those that its country lacks are ignored."""
    return _calendar(countries_of(cell), regions)


@functools.lru_cache(maxsize=1 << 12)
def _calendar(countries: tuple[str, ...], regions: frozenset[str]) -> Calendar:
    possible: list[tuple[str, str | None]] = []
    for country in countries:
        codes = _codes(country)
        named = {codes[name] for name in map(fold, regions) if name in codes}
        possible += [(country, code) for code in sorted(named or set(codes.values()))] or [(country, None)]
    return Calendar(tuple(possible))


@functools.cache
def _country(code: str) -> "HolidayBase | None":
    import holidays

    try:
        return holidays.country_holidays(code)
    except NotImplementedError:
        return None


@functools.cache
def _codes(country: str) -> dict[str, str]:
    """The code of each region by its folded names: "BY", "DE-BY" and "Bayern". A bare number could mean anything."""
    if (whole := _country(country)) is None:
        return {}
    names = {**whole.subdivisions_aliases, **{code: code for code in whole.subdivisions}}
    codes = {fold(name): code for name, code in names.items() if not name.isdigit()}
    return codes | {fold(f"{country}-{name}"): code for name, code in names.items()}


@functools.lru_cache(maxsize=1 << 12)
def _year(country: str, region: str | None, year: int) -> _Year | None:
    """None if the library does not know the year's holidays."""
    if (whole := _country(country)) is None or not whole.start_year <= year <= whole.end_year:
        return None
    names = _names(whole, region, year, whole.default_category)
    # A date that awaits the sighting of the moon may move by a day.
    estimated = {day for day, name in names.items() if all("estimated" in each for each in name.split(";"))}
    possible = {*names, *(day + datetime.timedelta(days) for day in estimated for days in (-1, 1))}
    for category in _DOUBTFUL_CATEGORIES.intersection(whole.supported_categories):
        possible.update(_names(whole, region, year, category))
    # A town that is not in _TOWNS may be in any region whose holidays it keeps.
    for town in (name for name in whole.subdivisions if name != name.upper() and _TOWNS.get(name, region) == region):
        if names.keys() <= (of_town := _names(whole, town, year, whole.default_category)).keys():
            possible.update(of_town)
    return _Year(frozenset(names.keys() - estimated), frozenset(possible))


def _names(whole: "HolidayBase", region: str | None, year: int, category: str) -> dict[datetime.date, str]:
    return dict(type(whole)(years=year, subdiv=region, categories=category, language="en_US"))
