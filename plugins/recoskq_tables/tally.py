"""Counts a source's odd positions, to tell a faulty row from a fault of the whole source."""

from collections import Counter

import numpy as np

from recoskq import DataError
from recoskq_tables.crs import Projection
from recoskq_tables.positions import Floats, Mask

# No land lies within this many degrees of 0,0, so only made-up data has places there.
_OPEN_SEA = 4


class Tally:
    """`swap` is the advice for axes that are swapped."""

    def __init__(self, shown: str, projection: Projection | None, is_declared: bool, swap: str) -> None:
        self._shown, self._projection, self._swap = shown, projection, swap
        self._force = " --force-crs" * is_declared
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, str] = {}

    def add(self, written: Floats, found: Floats, placed: Mask, outside: Mask, strays: Mask) -> None:
        """`strays` lie beyond the area of the projection."""
        size = np.abs(written)
        kinds = {
            "placed": placed,
            "outside": outside,
            "strays": strays,
            "swapped": outside & (size <= (180, 90)).all(axis=1),
            "far east or west": placed & ~outside & (size[:, 1] > 90),
            "split": outside & (size.min(axis=1) <= 180) & (np.floor(size) == size).all(axis=1),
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

    def is_stand_in(self, zero: Mask) -> bool:
        """Whether 0,0 only stands in for a position."""
        placed = self._counts["placed"]
        return bool(self._counts["at sea"] < placed / 100 if placed else zero.sum() > 9)

    def check(self) -> None:
        """Raises if the positions so far are wrong as a whole."""
        counts, examples = self._counts, self._examples
        half, force = counts["placed"] / 2, self._force
        if self._projection:
            if counts["outside"] > half:
                raise DataError(
                    f"{self._shown} has positions that do not fit {self._projection.name}, "
                    f"such as {examples['outside']}. Name their system, like --crs EPSG:25830{force}."
                )
            if counts["small"] > half and not self._projection.takes_degrees:
                raise DataError(
                    f"{self._shown} has positions such as {examples['small']}, which look like degrees and not like "
                    f"{self._projection.name}. If they are, give --crs EPSG:4326{force}."
                )
            if counts["strays"] > half:
                raise DataError(
                    f"{self._shown} has positions beyond the area where {self._projection.name} is used, such as "
                    f"{examples['placed']}. Check --crs, the order of the axes, and the marks in the numbers."
                )
            return
        if counts["split"] - counts["swapped"] > half:
            raise DataError(
                f"{self._shown} has positions such as {examples['split']}, as if decimal commas had split them. "
                "Save it with semicolons between the cells, or with decimal points."
            )
        # Of swapped places around the world, only those far east or west show it.
        is_common = counts["swapped"] > max(2, counts["placed"] / 20) and not counts["far east or west"]
        if counts["swapped"] > half or is_common:
            raise DataError(
                f"{self._shown} seems to have latitude and longitude swapped, as in {examples['swapped']}. {self._swap}"
            )
        if counts["outside"] > half:
            raise DataError(
                f"{self._shown} has positions that are not degrees, such as {examples['outside']}. Name their system, "
                f"like --crs EPSG:25830{force}, or add --planar (planar=True) if they are on a plane."
            )
