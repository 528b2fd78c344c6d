"""Gives each row its position in degrees, or the reason why it has none."""

from typing import Any

import numpy as np

from recoskq import DataError
from recoskq.toolkit import listed, quoted
from recoskq_tables import positions
from recoskq_tables.cells import LISTS, filled, listed_cells, text_of
from recoskq_tables.crs import Projection, is_wgs84, name_of
from recoskq_tables.doubts import Doubts
from recoskq_tables.positions import Floats, Mask
from recoskq_tables.roles import Roles
from recoskq_tables.sample import Sample
from recoskq_tables.tally import Tally
from recoskq_tables.titles import key_of, lat_first, ranked
from recoskq_tables.wkb import srids_in


class Locator:
    def __init__(self, sample: Sample, roles: Roles, planar: bool) -> None:
        source, choices = sample.source, sample.choices
        self._titles, self._planar, self._shown = roles.position, planar, quoted(source.name)
        self._unit, self._doubts, self._notes = source.unit, Doubts(source.unit), list[str]()
        first = self._titles[0]
        values = sample.values[first]
        is_typed = first == source.geometry or first in source.shapes
        self._shapes = len(self._titles) == 1 and (is_typed or positions.holds_shapes(values))
        declared = source.crs or source.shapes.get(first)
        if not declared and self._shapes and values and (srid := positions.srid_of(values)):
            declared = source.system_of(srid)
        self._srids: set[int] | None = set() if self._shapes and not choices.force_crs else None
        self._is_declared = bool(declared) and not choices.force_crs
        crs = declared if self._is_declared else choices.crs
        if self._is_declared and choices.crs:
            own, given = name_of(declared, source.name), name_of(choices.crs, source.name)
            if own != given:
                self._notes.append(f"read in {own}, which it declares. To take it as {given}, add --force-crs.")
        if roles.grid and not (crs or planar) and not {"wgs", "4326", "gps"} & set(key_of(first).split()):
            raise DataError(
                f"{self._shown} has its positions in {quoted(self._titles[1])} and {quoted(first)}. "
                "If they are on a plane, add --planar (planar=True). If they are degrees, add --crs EPSG:4326. "
                "If they are projected, name their system, like --crs EPSG:25830."
            )
        self.projection = Projection(crs, source.name) if crs and not planar and not is_wgs84(crs) else None
        may_be_degrees = not (self._is_declared or choices.force_crs or roles.grid)
        if (
            self.projection
            and not self.projection.takes_degrees
            and may_be_degrees
            and self._holds_degrees(sample.columns)
        ):
            self._notes.append(f"read as degrees, since its numbers are too small for {self.projection.name}.")
            self.projection = None
        self._degrees = self.projection.takes_degrees if self.projection else not planar
        self._north_first = len(self._titles) == 2 or self._order(values, choices.axis_order)
        swap = f"Add --axis-order {'lon,lat' if self._north_first else 'lat,lon'}."
        if len(self._titles) == 2:
            swap = f"Add --lat-column {quoted(self._titles[1])} --lon-column {quoted(first)}."
        self.tally = Tally(self._shown, self.projection, self._is_declared, swap)

    def _holds_degrees(self, sample: dict[str, Any]) -> bool:
        written = self._read([sample[title] for title in self._titles], degrees=True)
        # Read as degrees, 4.473.917 is no number, so the rows that are filled are counted.
        return bool(positions.in_degrees(written).sum() > len(filled(sample[self._titles[0]], len(written))) / 2)

    def _order(self, values: list[Any], given: str | None) -> bool:
        """Whether a column's pairs begin with the latitude. In text they do; in lists, custom is divided."""
        title = self._titles[0]
        if self._shapes:
            return given == "lat,lon"
        if (stated := given == "lat,lon" if given else lat_first(title)) is not None:
            return stated
        if not self._degrees:
            return False
        beyond: Any = (np.abs(positions.pairs(values, True)) > 90).any(axis=0)
        if not any(isinstance(cell, LISTS) or str(cell).startswith("[") for cell in values):
            if values and not beyond[1]:
                self._notes.append(
                    f"positions like {quoted(values[0])} were read as latitude, longitude. "
                    "If the longitude is first, add --axis-order lon,lat."
                )
            return True
        if beyond[0] == beyond[1]:
            raise DataError(
                f"{self._shown} has positions like {quoted(values[0])} in {quoted(title)}, which may begin with "
                "either axis. Add --axis-order lat,lon or --axis-order lon,lat."
            )
        return bool(beyond[1])

    def __call__(self, columns: dict[str, Any], lines: Any) -> tuple[Floats, dict[str, Mask]]:
        """The rows' `(lat, lon)` or `(x, y)`, and the rows that have none, by reason."""
        self._check_one_system(columns[self._titles[0]])
        written = self._read([columns[title] for title in self._titles], self._degrees)
        written = written if self._north_first else written[:, ::-1]
        unread: Any = ~np.isfinite(written).all(axis=1)
        blank = np.zeros(len(written), bool)
        cells = [listed_cells(columns[title]) for title in self._titles] if unread.any() else []
        for row in np.flatnonzero(unread).tolist():
            blank[row] = not filled([column[row] for column in cells])
        for row in np.flatnonzero(unread & ~blank)[:100].tolist():
            self._unreadable(lines[row], [text_of(column[row]) for column in cells])
        faults = {"no position": blank, "unreadable position": unread & ~blank}
        if self._planar:
            return written[:, ::-1], faults
        found = self.projection(written) if self.projection else written
        if self._shapes:
            # Geographic files may count longitudes eastward all the way round. In a typed column, that is a slip.
            found[(found[:, 1] > 180) & (found[:, 1] <= 360) & (np.abs(found[:, 0]) <= 90), 1] -= 360
        outside: Any = ~unread & ~(np.abs(found) <= (90, 180)).all(axis=1)
        zero: Any = (written == 0).all(axis=1)
        kept, strays = ~(unread | zero | outside), np.zeros(len(found), bool)
        if self.projection and not self._is_declared:
            strays = kept & ~self.projection.covers(found)
            self._doubts.add(f"beyond the area of {self.projection.name}", lines[strays])
        elif not self._shapes:
            self._doubts.find_swapped(lines[kept], found[kept])
        self.tally.add(written, found, ~unread & ~zero, outside, strays)
        if self.tally.is_stand_in(zero):
            faults["0,0 in place of a position"] = zero
        return found, faults | {"position out of range": outside & ~zero}

    def _check_one_system(self, column: Any) -> None:
        if self._srids is None:
            return
        self._srids |= srids_in(listed_cells(column))
        # Shapes that name no system are taken as degrees.
        if len({srid or 4326 for srid in self._srids}) > 1:
            raise DataError(
                f"{self._shown} has shapes in several coordinate systems: SRID {listed(sorted(self._srids))}. "
                "Convert them to one, as with ST_Transform in --sql, or name the true one with --crs and --force-crs."
            )

    def _unreadable(self, line: int, cells: list[str]) -> None:
        is_other = len(set(cells)) == 2 and list(map(key_of, cells)) != list(map(key_of, self._titles))
        if is_other and any(ranked(axis, cells)[0] for axis in ("lat", "lon")):
            raise DataError(
                f"{self._shown} has a second header, with other columns, in {self._unit} {line}. "
                "Save each table as a file of its own, and build them together."
            )
        self._doubts.unreadable(line, cells)

    def _read(self, columns: list[Any], degrees: bool) -> Floats:
        """The two numbers of each row, in the order of their columns or as their one column has them."""
        try:
            if len(columns) == 2:
                return positions.coordinates(columns, degrees)
            if self._shapes:
                return positions.points(columns[0], self._planar)
            return positions.pairs(columns[0], degrees)
        except DataError as error:
            raise DataError(f"{self._shown}: the coordinate {error}.") from None

    def notes(self) -> list[str]:
        return self._notes + self._doubts.notes()
