"""Where the user is: from coordinates or from a place's name, and not with latitude and longitude swapped."""

import re
from functools import cached_property
from typing import Any

import numpy as np

from recoskq.data.places import Places
from recoskq.errors import QueryError, listed, quoted
from recoskq.geometry.origin import Origin, checked_position, form_of
from recoskq.limits import MAX_SENTENCE_LENGTH
from recoskq.space import Point, arguments_of, embed
from recoskq.text import printable

# A position is taken as swapped if it is this far from every place, and its swap this near to one.
FAR, NEAR = 100_000.0, 5_000.0

_NUMBER = r"[-+]?(?:\d+\.?\d*(?:e[-+]?\d+)?|\.\d+|nan|inf)"
_DECIMAL_COMMAS = re.compile(r"\s*([-+]?\d+),(\d+)(?:\s*;\s*|,?\s+)([-+]?\d+),(\d+)\s*")
_PAIR = re.compile(rf"[(\[\s]*({_NUMBER})(?:\s*[,;]\s*|\s+)({_NUMBER})[)\]\s]*", re.IGNORECASE)


class Locator:
    """Finds the position of a query among one set of places: from coordinates, or from a place's id or name."""

    def __init__(self, places: Places) -> None:
        self._places, self._form = places, form_of(places.planar)

    def origin(self, lat: Any, lon: Any, x: Any, y: Any, at: Any) -> Origin:
        planar = self._places.planar
        if at is lat is lon is x is y is None:
            raise QueryError(
                f"There is no position. Give {' and '.join(arguments_of(planar))}, or a place's name as `at`."
            )
        if at is not None:
            if any(coordinate is not None for coordinate in (lat, lon, x, y)):
                raise QueryError(f"The position is given twice: as at={quoted(at)} and as coordinates. Keep one.")
            lat, lon, x, y = (None, None, *self._read(at)) if planar else (*self._read(at), None, None)
        first, second = position = checked_position(planar, lat, lon, x, y)
        return Origin((position,), embed(first, second, planar))

    def end_at(self, end: Any) -> tuple[Origin, int | None]:
        """The end of a trip, from a pair of coordinates or from text as for `at`; and its row, if it is a place."""
        planar = self._places.planar
        try:
            pair = self._read(end) if isinstance(end, str) else end
            position = checked_position(planar, *((None, None, *pair) if planar else (*pair, None, None)))
        except QueryError as error:
            raise QueryError(f"For the end of the trip: {error}") from None
        return Origin((position,), embed(*position, planar)), self._row_of(end)

    def _read(self, at: object) -> tuple[str, str] | tuple[float, float]:
        if not isinstance(at, str):
            raise QueryError(f"at={quoted(at)} must be a string: a place's name or id, or {self._form}.")
        if len(at) > MAX_SENTENCE_LENGTH:
            raise QueryError(f"at={quoted(at)} is past the limit of {MAX_SENTENCE_LENGTH:,} characters. Shorten it.")
        if parts := _DECIMAL_COMMAS.fullmatch(at):
            return f"{parts[1]}.{parts[2]}", f"{parts[3]}.{parts[4]}"
        if pair := _PAIR.fullmatch(at.replace("−", "-")):
            return pair[1], pair[2]
        places, rows = self._places, self._rows(at)
        positions = {(first, second) for first, second in places.positions[rows].tolist()}
        if len(positions) == 1:
            return positions.pop()
        if rows:
            raise QueryError(
                f"{len(rows)} places are called {quoted(at)}. Give one's id or position:{self._list(rows)}"
            )
        similar = self._list(places.named_like(at, 5).tolist())
        advice = f" Similar names:{similar}" if similar else ""
        raise QueryError(f"No place is called {quoted(at)}. Give a place's name or id, or {self._form}.{advice}")

    def _rows(self, at: str) -> list[int]:
        return [*self._places.rows_of([at]).values()] or self._places.named(at).tolist()

    def id_of(self, at: object) -> str | None:
        """The id of the place that a valid `at` means, if it is no pair of coordinates."""
        return None if (row := self._row_of(at)) is None else self._places[row].id

    def _row_of(self, at: object) -> int | None:
        rows = self._rows(at) if isinstance(at, str) and not _PAIR.fullmatch(at) else []
        return rows[0] if rows else None

    def position_of(self, id_: str) -> tuple[float, float] | None:
        row = self._places.rows_of([id_]).get(id_)
        return None if row is None else tuple(self._places.positions[row].tolist())

    def _list(self, rows: list[int], most: int = 15) -> str:
        lines = [
            f"{place.id}  {','.join(map(str, place.position.values()))}  {place.name or ''} ({listed(place.terms, 2)})"
            for place in map(self._places.__getitem__, rows[:most])
        ]
        more = [f"and {len(rows) - most} more"] if len(rows) > most else []
        return "".join(f"\n  {printable(line)}" for line in lines + more)

    def refuse_if_swapped(self, lat: float, lon: float) -> None:
        if self._places.planar or abs(lon) > 90:
            return
        # Nearly always, the swap's latitude is already far from every place's.
        south, north = self._places.extent[:, 0]
        if not south - 0.1 <= lon <= north + 0.1:
            return
        if self._has_place_within(embed(lon, lat, False), NEAR) and not self._has_place_within(
            embed(lat, lon, False), FAR
        ):
            raise QueryError(
                f"The position {lat:.12g},{lon:.12g} is over 100 km from every place, and looks swapped: latitude "
                f"comes first. Use --at {lon:.12g},{lat:.12g} (lat={lon:.12g}, lon={lat:.12g}), "
                "or insist with --allow-far (allow_far=True). If the position is right, the data has them swapped."
            )

    def _has_place_within(self, point: Point, radius: float) -> bool:
        order, heights = self._by_height
        low, high = np.searchsorted(heights, (point[2] - radius, point[2] + radius))
        band = self._places.space[order[low:high]]
        return bool((np.linalg.norm(band - point, axis=1) <= radius).any())

    @cached_property
    def _by_height(self) -> tuple[Any, Any]:
        """The places along the Earth's axis, so that a check reads only one band of latitude."""
        order = np.argsort(self._places.space[:, 2])
        return order, self._places.space[order, 2]
