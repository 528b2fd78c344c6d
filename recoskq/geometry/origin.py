"""The position that a query is asked from."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from recoskq.data.columns import Array
from recoskq.errors import QueryError, quoted
from recoskq.space import Point, position_fault

_NOBODY = np.frombuffer(b"").reshape(0, 3)


class Origin(NamedTuple):
    """Where a query is asked from: by one user, or by several people."""

    coordinates: tuple[tuple[float, float], ...]  # each one's (lat, lon) or (x, y)
    point: Point  # in `Places.space`; for several, their centroid
    people: Array = _NOBODY  # each one's point, if there are several
    averaged: bool = False  # whether their mean distance counts, and not the largest
    notes: tuple[str, ...] = ()  # what was assumed of a name, for the answer's warnings

    @classmethod
    def of(cls, each: Sequence["Origin"], averaged: bool) -> "Origin":
        if len(each) == 1:
            return each[0]
        people = np.array([origin.point for origin in each])
        people.flags.writeable = False
        coordinates = tuple(origin.coordinates[0] for origin in each)
        notes = tuple(dict.fromkeys(note for origin in each for note in origin.notes))
        return cls(coordinates, tuple(people.mean(axis=0).tolist()), people, averaged, notes)

    @property
    def points(self) -> Array:
        return self.people if len(self.people) else np.array([self.point])

    def aggregate(self, distances: Array) -> Array:
        """One distance for each column, from a row for each person."""
        together: Array = distances.mean(axis=0) if self.averaged else distances.max(axis=0)
        return together


def checked_position(planar: bool, lat: Any, lon: Any, x: Any, y: Any) -> tuple[float, float]:
    first, second, unused = (x, y, (lat, lon)) if planar else (lat, lon, (x, y))
    if unused[0] is not None or unused[1] is not None:
        kind, fix = ("planar", "x and y") if planar else ("geographic", "lat and lon, or declare it planar")
        raise QueryError(f"The position {unused} does not suit this data, which is {kind}. Give {fix}.")
    try:
        first, second = float(first), float(second)
    except (TypeError, ValueError, OverflowError):
        raise QueryError(
            f"The position ({quoted(first)}, {quoted(second)}) is not two numbers. "
            f"Give {'x and y' if planar else 'lat and lon'}."
        ) from None
    if fault := position_fault(first, second, planar):
        swapped = not planar and not position_fault(second, first, planar)
        hint = f" If they are swapped, give {second:.12g},{first:.12g}." if swapped else ""
        raise QueryError(f"In the position, {fault}. Give {form_of(planar)}.{hint}")
    return first, second


def form_of(planar: bool) -> str:
    return "X,Y" if planar else "LAT,LON in degrees"
