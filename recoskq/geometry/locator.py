"""Where the user is: from coordinates or from a name, and not with latitude and longitude swapped."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from recoskq.data.places import Places
from recoskq.errors import PositionError, QueryError, quoted
from recoskq.geometry.origin import Origin, checked_position, form_of
from recoskq.limits import MAX_SENTENCE_LENGTH
from recoskq.locating.coordinates import Pair, read_pair
from recoskq.space import Point, arguments_of, embed

if TYPE_CHECKING:
    from recoskq.locating.completions import Completion
    from recoskq.locating.finder import Finder

# A position is taken as swapped if it is this far from every place, and its swap this near to one.
FAR, NEAR = 100_000.0, 5_000.0


class Locator:
    """Finds the position of a query among one set of places: from coordinates, a place's id, or a name."""

    def __init__(self, places: Places) -> None:
        self._places, self._form = places, form_of(places.planar)

    def origin(self, lat: Any, lon: Any, x: Any, y: Any, at: Any) -> Origin:
        planar = self._places.planar
        notes: tuple[str, ...] = ()
        if at is lat is lon is x is y is None:
            raise QueryError(
                f"There is no position. Give {' and '.join(arguments_of(planar))}, or a name or an address as `at`."
            )
        if at is not None:
            if any(coordinate is not None for coordinate in (lat, lon, x, y)):
                raise QueryError(f"The position is given twice: as at={quoted(at)} and as coordinates. Keep one.")
            pair, notes = self._read(at)
            lat, lon, x, y = (None, None, *pair) if planar else (*pair, None, None)
        first, second = position = checked_position(planar, lat, lon, x, y)
        return Origin((position,), embed(first, second, planar), notes=notes)

    def end_at(self, end: Any, allow_far: bool) -> tuple[Origin, int | None]:
        """The end of a trip, from a pair of coordinates or from text as for `at`; and its row, if it is a place."""
        planar = self._places.planar
        try:
            pair, notes = self._read(end) if isinstance(end, str) else (end, ())
            position = checked_position(planar, *((None, None, *pair) if planar else (*pair, None, None)))
            if not allow_far:
                self.refuse_if_swapped(*position)
        except QueryError as error:
            raise QueryError(f"For the end of the trip: {error}") from None
        row = self._places.rows_of([id_])[id_] if (id_ := self.id_of(end)) else None
        return Origin((position,), embed(*position, planar), notes=notes), row

    def _read(self, at: object) -> tuple[Pair, tuple[str, ...]]:
        """The position, and sentences that say what was assumed."""
        if not isinstance(at, str):
            raise QueryError(f"at={quoted(at)} must be a string: a name, an address, a place's id, or {self._form}.")
        if len(at) > MAX_SENTENCE_LENGTH:
            raise QueryError(f"at={quoted(at)} is past the limit of {MAX_SENTENCE_LENGTH:,} characters. Shorten it.")
        if position := read_pair(at, self._places.planar) or self.position_of(at):
            return position, ()
        spot, notes = self.finder.find(at)
        return spot.position, notes

    @cached_property
    def finder(self) -> "Finder":
        from recoskq.locating.finder import Finder

        return Finder(self._places, self._form)

    def complete(self, text: str) -> list["Completion"]:
        from recoskq.locating.completions import complete

        return complete(self.finder, text)

    def id_of(self, at: object) -> str | None:
        """The id of the place that a valid `at` means, if it means a place."""
        if not isinstance(at, str) or read_pair(at, self._places.planar):
            return None
        return at if self.position_of(at) else self.finder.find(at).spot.id or None

    def name_of(self, at: object) -> str | None:
        """The data's name for what a valid `at` means, if it is a name or an address."""
        if not isinstance(at, str) or read_pair(at, self._places.planar) or self.position_of(at):
            return None
        return self.finder.find(at).spot.name or at

    def position_of(self, id_: str) -> tuple[float, float] | None:
        row = self._places.rows_of([id_]).get(id_)
        return None if row is None else tuple(self._places.positions[row].tolist())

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
            raise PositionError(
                f"The position {lat:.12g},{lon:.12g} is over 100 km from every place, and looks swapped: latitude "
                f"comes first. Give {lon:.12g},{lat:.12g} (lat={lon:.12g}, lon={lat:.12g}), "
                "or insist with --allow-far (allow_far=True). If the position is right, the data has them swapped.",
                [{"name": f"{lon:.12g}, {lat:.12g}", "about": "", "at": f"{lon:.12g},{lat:.12g}"}],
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
