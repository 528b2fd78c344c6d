"""Gives each row its position, and tells a faulty row from a fault of the whole source."""

from collections import Counter
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from recoskq import DataError, quoted
from recoskq_tables import positions
from recoskq_tables.cells import LISTS, filled, listed_cells
from recoskq_tables.choices import Choices
from recoskq_tables.crs import Projection, is_wgs84
from recoskq_tables.positions import Floats
from recoskq_tables.roles import Roles
from recoskq_tables.source import Source
from recoskq_tables.titles import key_of, lat_first

Mask: TypeAlias = NDArray[np.bool_]

# No land lies within this many degrees of 0,0, so only made-up data has places there.
_OPEN_SEA = 4

_NAME_A_CRS = "Name their system, like --crs EPSG:25830, or add --planar (planar=True) if they are on a plane."


class Locator:
    def __init__(self, source: Source, roles: Roles, sample: dict[str, Any], choices: Choices, planar: bool) -> None:
        self._titles, self._planar, self._shown = roles.position, planar, quoted(source.name)
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, str] = {}
        first = self._titles[0]
        values = filled(sample[first])
        self._shapes = len(self._titles) == 1 and (first == source.geometry or positions.holds_shapes(values))
        crs = choices.crs or source.crs or (positions.srid_of(values) if self._shapes and values else None)
        if roles.grid and not (crs or planar) and not {"wgs", "4326", "gps"} & set(key_of(first).split()):
            raise DataError(
                f"{self._shown} has its positions in {quoted(self._titles[1])} and {quoted(first)}. "
                "If they are on a plane, add --planar (planar=True). If they are degrees, add --crs EPSG:4326. "
                "If they are projected, name their system, like --crs EPSG:25830."
            )
        self.projection = Projection(crs, source.name) if crs and not planar and not is_wgs84(crs) else None
        self._degrees = self.projection.takes_degrees if self.projection else not planar
        self._north_first = len(self._titles) == 2 or self._order(values, choices.axis_order)

    def _order(self, values: list[Any], given: str | None) -> bool:
        """Whether a column's pairs begin with the latitude. In text they do; in lists, custom is divided."""
        title = self._titles[0]
        if self._shapes:
            return given == "lat,lon"
        if (stated := given == "lat,lon" if given else lat_first(title)) is not None:
            return stated
        if not self._degrees or not any(isinstance(cell, LISTS) or str(cell).startswith("[") for cell in values):
            return self._degrees
        beyond: Any = (np.abs(positions.pairs(values, True)) > 90).any(axis=0)
        if beyond[0] == beyond[1]:
            raise DataError(
                f"{self._shown} has positions like {quoted(values[0])} in {quoted(title)}, which may begin with "
                "either axis. Add --axis-order lat,lon or --axis-order lon,lat."
            )
        return bool(beyond[1])

    def __call__(self, columns: dict[str, Any]) -> tuple[Floats, dict[str, Mask]]:
        """The rows' `(lat, lon)` or `(x, y)`, and the rows that have none, by reason."""
        written = self._read([columns[title] for title in self._titles])
        unread: Any = ~np.isfinite(written).all(axis=1)
        blank = np.zeros(len(written), bool)
        cells = [listed_cells(columns[title]) for title in self._titles] if unread.any() else []
        for row in np.flatnonzero(unread).tolist():
            blank[row] = not filled([column[row] for column in cells])
        faults = {"no position": blank, "unreadable position": unread & ~blank}
        if self._planar:
            return written[:, ::-1], faults
        found = self.projection(written) if self.projection else written
        if self._shapes:
            # Geographic files may count longitudes eastward all the way round. In a typed column, that is a slip.
            found[(found[:, 1] > 180) & (found[:, 1] <= 360) & (np.abs(found[:, 0]) <= 90), 1] -= 360
        outside: Any = ~unread & ~(np.abs(found) <= (90, 180)).all(axis=1)
        zero: Any = (written == 0).all(axis=1)
        self._tally(written, found, ~unread & ~zero, outside)
        placed = self._counts["placed"]
        if self._counts["at sea"] < placed / 100 if placed else zero.sum() > 9:
            faults["0,0 in place of a position"] = zero
        return found, faults | {"position out of range": outside & ~zero}

    def _read(self, columns: list[Any]) -> Floats:
        """`(lat, lon)` or `(y, x)`."""
        try:
            if len(columns) == 2:
                return np.column_stack([positions.numbers(column, self._degrees) for column in columns])
            read = positions.points(columns[0]) if self._shapes else positions.pairs(columns[0], self._degrees)
        except DataError as error:
            raise DataError(f"{self._shown}: the coordinate {error}.") from None
        return read if self._north_first else read[:, ::-1]

    def _tally(self, written: Floats, found: Floats, placed: Mask, outside: Mask) -> None:
        size = np.abs(written)
        kinds = {
            "placed": placed,
            "outside": outside,
            "swapped": outside & (size <= (180, 90)).all(axis=1),
            "far east or west": placed & ~outside & (size[:, 1] > 90),
            "at sea": placed & (np.abs(found) < _OPEN_SEA).all(axis=1),
            "small": placed & (size <= (90, 180)).all(axis=1),
        }
        for kind, rows in kinds.items():
            self._counts[kind] += int(rows.sum())
            if rows.any() and kind not in self._examples:
                north, east = written[rows.argmax()]
                self._examples[kind] = f"{north:.10g} north, {east:.10g} east"
        if self._counts["outside"] == self._counts["placed"] > 1000:
            self.check()

    def check(self) -> None:
        """Raises if the positions so far are wrong as a whole."""
        counts, examples = self._counts, self._examples
        half = counts["placed"] / 2
        if self.projection:
            if counts["outside"] > half:
                raise DataError(
                    f"{self._shown} has positions that do not fit {self.projection.name}, "
                    f"such as {examples['outside']}. Check --crs."
                )
            if counts["small"] > half and not self.projection.takes_degrees:
                raise DataError(
                    f"{self._shown} has positions such as {examples['small']}, which look like degrees and not like "
                    f"{self.projection.name}. If they are, give --crs EPSG:4326."
                )
            return
        # Of swapped places around the world, only those far east or west show it.
        is_common = counts["swapped"] > max(2, counts["placed"] / 20) and not counts["far east or west"]
        if counts["swapped"] > half or is_common:
            if len(self._titles) == 2:
                fix = f"Add --lat-column {quoted(self._titles[1])} --lon-column {quoted(self._titles[0])}."
            else:
                fix = f"Add --axis-order {'lon,lat' if self._north_first else 'lat,lon'}."
            raise DataError(
                f"{self._shown} seems to have latitude and longitude swapped, as in {examples['swapped']}. {fix}"
            )
        if counts["outside"] > half:
            raise DataError(
                f"{self._shown} has positions that are not degrees, such as {examples['outside']}. {_NAME_A_CRS}"
            )
