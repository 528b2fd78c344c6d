"""Words that tell one spot from its namesakes: its address, and its distance from a town's centre."""

import math
from functools import cache, cached_property

import numpy as np

from recoskq.data import gazetteer
from recoskq.data.columns import Array
from recoskq.data.gazetteer import ADDRESSES, TOWNS
from recoskq.locating.directory import Book, Directory, Entry
from recoskq.locating.spot import KINDS, Rank, Spot
from recoskq.space import EARTH_RADIUS
from recoskq.text import printable

_COMPASS = "north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"
_METRES_A_DEGREE = math.radians(EARTH_RADIUS)

# How far to look for an address or a street, and for a town.
_STREET_WITHIN, _TOWN_WITHIN = 200, 50_000

_MOST_CHOICES = 15


def length(metres: float) -> str:
    return f"{metres / 1000:,.1f} km" if metres >= 995 else f"{round(metres, -1):.0f} m"


def _offset(origin: tuple[float, float], positions: Array) -> Array:
    """Metres to the north and to the east."""
    steps = (positions - origin + 180) % 360 - 180
    return np.asarray(steps * (_METRES_A_DEGREE, _METRES_A_DEGREE * math.cos(math.radians(origin[0]))))


class _Nearby:
    """Some kinds of a book's entries by latitude, so that a look-up reads only one band."""

    def __init__(self, book: Book, *kinds: str) -> None:
        rows = book.present(np.flatnonzero(np.isin(book.gazetteer.kinds, list(map(gazetteer.KINDS.index, kinds)))))
        self._book, self._rows = book, rows[book.gazetteer.positions[rows, 0].argsort()]
        self._latitudes = book.gazetteer.positions[self._rows, 0]

    def nearest(self, position: tuple[float, float], beyond: float, within: float) -> list[tuple[float, Entry]]:
        low, high = self._latitudes.searchsorted(position[0] + np.array([-within, within]) / _METRES_A_DEGREE)
        rows = self._rows[low:high]
        metres = np.hypot(*_offset(position, self._book.gazetteer.positions[rows]).T)
        kept = np.flatnonzero((beyond <= metres) & (metres <= within))
        best = kept[metres[kept].argmin(keepdims=True)] if len(kept) else kept
        return list(zip(metres[best].tolist(), self._book.entries(rows[best]), strict=True))


def _nearest(lists: list[_Nearby], spot: Spot, beyond: float, within: float) -> Entry | None:
    found = [each for nearby in lists for each in nearby.nearest(spot.position, beyond, within)]
    return min(found)[1] if found else None


class Describer:
    def __init__(self, directory: Directory) -> None:
        self._directory = directory
        self._nearby = cache(lambda annex, *kinds: [_Nearby(book, *kinds) for book in directory.books(annex)])

    @cached_property
    def _middle(self) -> tuple[float, float]:
        positions = self._directory.places.positions
        first, second = np.median(positions[:: 1 + len(positions) // 10_000], axis=0).tolist()
        return first, second

    def town_around(self, spot: Spot, kinds: tuple[str, ...]) -> Entry | None:
        """The nearest of these kinds, for its size: a city reaches further than a village."""
        near = (
            (metres / KINDS[kind].radius, entry)
            for kind in kinds
            for nearby in self._nearby(TOWNS, kind)
            for metres, entry in nearby.nearest(spot.position, 0, KINDS[kind].radius)
        )
        return min(near, default=(0, None))[1]

    def where(self, spot: Spot) -> str:
        """Its kind and surroundings: "cafe, Kaivokatu 8, Helsinki, 350 m west of Kluuvi"."""
        parts = [spot.kind, spot.street, "" if spot.town == spot.name else spot.town]
        if not self._directory.places.planar:
            parts[1] = spot.street or ((beside := self.address_beside(spot)) and f"near {beside}")
            parts.append(self._bearing(spot))
        return printable(" ".join(", ".join(filter(None, map(str.strip, parts))).split()))

    def address_beside(self, spot: Spot) -> str:
        """An address or a street beside a place that has none."""
        near = spot.id and _nearest(self._nearby(ADDRESSES, "address", "street"), spot, 0, _STREET_WITHIN)
        return f"{near.name} {near.number}".strip() if near and near.name != spot.name else ""

    def _bearing(self, spot: Spot) -> str:
        if spot.rank == Rank.CITY:
            return ""
        towns = self._nearby(TOWNS, "city", "town", *(() if spot.rank > Rank.LISTED else ("village", "district")))
        town = _nearest(towns, spot, 1 if spot.rank > Rank.LISTED else 0, _TOWN_WITHIN)
        name, centre = (town.name, town.position) if town else ("the data's middle", self._middle)
        north, east = _offset(centre, np.array(spot.position)).tolist()
        if town and town.kind in ("city", "town"):
            name = f"the centre of {name}"
        if (metres := math.hypot(north, east)) < 50:
            return f"in {name}" if town else ""
        if metres > _TOWN_WITHIN and spot.town:
            return ""
        return f"{length(metres)} {_COMPASS[round(math.atan2(east, north) * 4 / math.pi) % 8]} of {name}"

    def title(self, spot: Spot) -> str:
        name, where = printable(" ".join(spot.name.split())), self.where(spot)
        return f"{name} ({where})" if where else name

    def choices(self, spots: list[Spot]) -> list[dict[str, str]]:
        """What `listing` says, as data."""
        return [{"name": spot.name, "about": self.where(spot), "at": written(spot)} for spot in spots[:_MOST_CHOICES]]

    def listing(self, spots: list[Spot]) -> str:
        """A line for each, with two spaces between its id, its position and its title."""
        lines = [f"{printable(spot.id or '-')}  {written(spot)}  {self.title(spot)}" for spot in spots[:_MOST_CHOICES]]
        more = [f"and {len(spots) - _MOST_CHOICES:,} more"] if len(spots) > _MOST_CHOICES else []
        return "".join(f"\n  {line}" for line in lines + more)


def written(spot: Spot) -> str:
    return ",".join(map(str, spot.position))
