"""From a written name to one spot, or to an error that lists the choices."""

import functools
import itertools
import math
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from recoskq.data.addresses import split_address, without_postcode
from recoskq.data.gazetteer import TOWNS
from recoskq.data.places import Places
from recoskq.errors import PositionError, QueryError, quoted
from recoskq.locating import meanings
from recoskq.locating.choosing import best, pairs_within, says
from recoskq.locating.describing import Describer, length
from recoskq.locating.directory import Directory
from recoskq.locating.meanings import Meanings
from recoskq.locating.spot import Rank, Spot
from recoskq.locating.suggestions import suggestions

# A house number stays with its street, on whichever side of a comma.
_PART = re.compile(
    r"(?:\d{1,5}\w?(?: bis| ter)?, *)?[^,]+(?:, *(?:n[o°º]?\.? ?)?\d{1,5}(?: ?\w|-\d{1,3})?(?= *(?:,|$)))?"
)

# The ways to read a name, from the surest to the loosest.
_WAYS = (meanings.exact, meanings.house, meanings.street), (meanings.similar, meanings.with_kind), (meanings.namesakes,)

_SETTLEMENTS = "city", "town", "village"
_MOST_PARTS, _MOST_TOWN_WORDS = 6, 4

# If a street is longer than this many metres, the answer says that its middle was taken.
_LONG_STREET = 2000


class Found(NamedTuple):
    """`notes` say what was assumed, if the name was not simply the spot's own."""

    spot: Spot
    notes: tuple[str, ...]


class Choices(PositionError):
    """A name has several meanings, and none is the obvious one."""

    spots: list[Spot]


class Finder:
    def __init__(self, places: Places, form: str) -> None:
        self.directory, self._form = Directory(places), form
        self.describer = Describer(self.directory)
        self.find = functools.lru_cache(maxsize=1 << 10)(self._find)

    def _find(self, text: str) -> Found:
        found, qualifiers = self._meanings(text)
        if not found.spots:
            raise self._unknown(text)
        spots, is_unchecked = self._narrowed(text, found.spots, qualifiers)
        firsts, others = best(spots, self.directory.places.planar)
        if found.fault:
            raise self._offering(f"{quoted(text)}: {found.fault} Give a place nearby, or a position.", firsts)
        if len(firsts) > 1:
            raise self._choices(text, firsts)
        return Found(firsts[0], self._notes(text, firsts[0], others, found.is_guess or is_unchecked))

    def _meanings(self, text: str) -> tuple[Meanings, list[str]]:
        """The first reading that means anything, and what the text says of its surroundings."""
        readings = list(self._readings(text))
        for ways in _WAYS:
            for name, qualifiers in readings:
                for directory, way in itertools.product(self._directories(qualifiers), ways):
                    if (found := way(directory, name)).spots:
                        return found if qualifiers else meanings.famous_first(directory, name, found), qualifiers
        return Meanings([]), []

    def _directories(self, qualifiers: list[str]) -> list[Directory]:
        """Where to look: first around the town that was named."""
        towns = next(filter(None, (self.directory.called(qualifier, TOWNS) for qualifier in qualifiers)), None)
        is_narrowed = towns and not self.directory.places.planar
        return [self.directory.around(towns), self.directory] if towns and is_narrowed else [self.directory]

    def _readings(self, text: str) -> Iterator[tuple[str, list[str]]]:
        """The whole text as a name. Then its beginning as one, with the rest as a street, a town or a country."""
        yield text, []
        name, *rest = [part.strip() for part in _PART.findall(text)][:_MOST_PARTS] or [""]
        street, number, town = split_address(name)
        if town:
            name, rest = f"{street} {number}", [town, *rest]
        elif not number:
            name = without_postcode(name)
        rest = list(filter(None, map(without_postcode, rest)))
        if name and name != text:
            yield name, rest
        if number and not rest and without_postcode(name) != name:
            yield without_postcode(name), []
        words = name.split()
        for start in range(len(words) - 1, max(len(words) - 1 - _MOST_TOWN_WORDS, 0), -1):
            head, tail = " ".join(words[:start]), " ".join(words[start:])
            is_town = words[start - 1][0].isdigit() or self.directory.called(tail, TOWNS)
            if is_town or any(says(spot, tail) for spot in self.directory.called(head, TOWNS)):
                yield head, [tail, *rest]

    def _narrowed(self, text: str, spots: list[Spot], qualifiers: list[str]) -> tuple[list[Spot], bool]:
        """Those that are where the qualifiers say, and whether the data could not tell."""
        unknown, is_confirmed, is_doubtful = [], False, False
        for qualifier in qualifiers:
            # An address that names the town is surer than being near it.
            inside = [spot for spot in spots if says(spot, qualifier)]
            around = [] if inside else self._surroundings(qualifier)
            # A table's town has no bounds but what its addresses say.
            near = [pair for pair in pairs_within(spots, around) if not (pair[0].town and pair[1].rank == Rank.LISTED)]
            inside = inside or [spot for spot, larger in near if self._is_nearest(spot, larger)]
            if inside := inside or self._in_country(spots, qualifier):
                spots, is_confirmed = inside, True
            elif near:
                spots, is_confirmed, is_doubtful = [spot for spot, _ in near], True, True
            elif not is_confirmed and any(not larger.id for larger in around):
                raise self._elsewhere(text, spots, qualifier)
            else:
                unknown.append(qualifier)
        if unknown and not is_confirmed and self.directory.books(TOWNS):
            raise self._elsewhere(text, spots, unknown[0])
        return list({id(spot): spot for spot in spots}.values()), is_doubtful or (bool(unknown) and not is_confirmed)

    def _surroundings(self, qualifier: str) -> list[Spot]:
        spots: list[Spot] = next(filter(None, (way(self.directory, qualifier).spots for way in _WAYS[0])), [])
        top = max((spot.rank for spot in spots), default=None)
        return [spot for spot in spots if spot.rank in (top, Rank.VILLAGE, Rank.TOWN)]

    def _is_nearest(self, spot: Spot, larger: Spot) -> bool:
        """Whether no other town, or no other district, has a better claim to the spot."""
        if larger.rank <= Rank.LISTED:
            return True
        town = self.describer.town_around(spot, ("district",) if larger.rank == Rank.DISTRICT else _SETTLEMENTS)
        return town is not None and town.name == larger.name

    def _in_country(self, spots: list[Spot], name: str) -> list[Spot]:
        from recoskq.hours.geography import cell_of, countries_of, country_called

        code = None if self.directory.places.planar else country_called(name)
        return [spot for spot in spots if code in countries_of(cell_of(*spot.position))] if code else []

    def _notes(self, text: str, spot: Spot, others: list[Spot], is_guess: bool) -> tuple[str, ...]:
        is_stand_in = spot.rank == Rank.LOCALITY and spot.kind in ("address", "street")
        extent = math.hypot(*np.ptp(spot.points, axis=0))
        is_long = spot.kind == "street" and extent > _LONG_STREET and not self.directory.places.planar
        rivals = [other for other in others if other.rank >= min(spot.rank, Rank.PLACE)]
        if not (is_guess or is_stand_in or is_long or rivals):
            return ()
        note = f"{quoted(text)} is taken as {self.describer.title(spot)}."
        if is_stand_in:
            note += " The data lacks that house number."
        if is_long:
            note += f" The street stretches over {length(extent)}, and this is its middle."
        if rivals:
            rival = max(rivals, key=lambda other: other.rank)
            note += f" It could also be {self.describer.title(rival)}."
        return (note,)

    def _offering(self, message: str, spots: list[Spot]) -> PositionError:
        return PositionError(message + self.describer.listing(spots), self.describer.choices(spots))

    def _choices(self, text: str, spots: list[Spot]) -> Choices:
        fix = "Add the street or the town after a comma, or give one's id or position"
        message = f"{len(spots):,} places are called {quoted(text)}. {fix}:{self.describer.listing(spots)}"
        error = Choices(message, self.describer.choices(spots))
        error.spots = spots
        return error

    def _elsewhere(self, text: str, spots: list[Spot], qualifier: str) -> QueryError:
        firsts, _ = best(spots, self.directory.places.planar)
        return self._offering(
            f"No place is called {quoted(text)}: the data does not show that one is in {quoted(qualifier)}. "
            "If you mean one of these, give its id or position:",
            firsts,
        )

    def _unknown(self, text: str) -> QueryError:
        similar = suggestions(self.directory, text)
        advice = " Similar names:" if similar else ""
        return self._offering(
            f"No place is called {quoted(text)}. Give a town, a street or an address that the data has, a place's "
            f"name or id, or {self._form}.{advice}",
            similar,
        )
