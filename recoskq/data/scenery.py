"""Shapes that only a map shows: water, parks, buildings and the like."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from recoskq.data.columns import Array, Texts, offsets_of, spans
from recoskq.errors import DataError, listed, quoted

SCENERY = "scenery"

# Saved indexes hold a kind as its number here, so new ones go at the end.
KINDS = ("water", "park", "wood", "sand", "pier", "building", "river", "stream", "rail")

STEPS_A_DEGREE = 1_000_000


class Scenery(NamedTuple):
    """Lines, and the rings of areas. A hole runs clockwise and any other ring does not, so each can be drawn alone."""

    kinds: Array
    offsets: Array  # where each shape's points begin
    steps: Array  # each point's latitude and longitude, in millionths of a degree
    names: Texts

    @classmethod
    def of(
        cls,
        kinds: Sequence[str],
        counts: ArrayLike,
        positions: ArrayLike,
        *,
        holes: ArrayLike = False,
        names: Iterable[str] | None = None,
    ) -> "Scenery":
        """A shape for each kind, with its count of points. `positions` holds `(lat, lon)` for one shape after another.

        `holes` tells the rings that are cut out of another of their kind. A ring may run either way round.
        """
        for kind in set(kinds).difference(KINDS):
            raise DataError(f"There is no scenery of the kind {quoted(kind)}. Choose from: {listed(KINDS)}.")
        counts, points = np.asarray(counts, np.int64), np.asarray(positions, np.float64).reshape(-1, 2)
        if len(counts) != len(kinds) or counts.sum() != len(points) or (counts < 2).any():
            raise DataError("Scenery needs a count of two or more for each shape, and that many positions.")
        if not (np.abs(points) <= (90, 180)).all():
            raise DataError("A position of the scenery is no latitude and longitude. Give degrees, latitude first.")
        codes, offsets = np.fromiter(map(KINDS.index, kinds), np.uint8, len(kinds)), offsets_of(counts)
        steps = (points * STEPS_A_DEGREE).round().astype(np.int32)
        turned = np.flatnonzero(_is_clockwise(steps, offsets) != holes)
        where, own = spans(offsets[turned], offsets[turned + 1])
        steps[where] = steps[
            np.repeat(offsets[turned].astype(np.int64) + offsets[turned + 1] - 1, np.diff(own)) - where
        ]
        return cls(codes, offsets, steps, Texts.blank(len(codes)) if names is None else Texts.of(names))

    def to_arrays(self) -> dict[str, Array]:
        """The arrays of an annex of the kind `scenery`."""
        names = {"names/data": self.names.data, "names/offsets": self.names.offsets}
        return {"kinds": self.kinds, "offsets": self.offsets, "steps": self.steps, **names}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Scenery":
        names = Texts(arrays["names/data"], arrays["names/offsets"])
        return cls(arrays["kinds"], arrays["offsets"], arrays["steps"], names)


def _is_clockwise(steps: Array, offsets: Array) -> Array:
    """By the shoelace formula. Each shape is moved to start at zero, so the step to the next shape adds nothing."""
    north, east = (steps - np.repeat(steps[offsets[:-1]], np.diff(offsets), axis=0)).T.astype(np.float64)
    is_clockwise: Array = np.add.reduceat(east * np.roll(north, -1) - north * np.roll(east, -1), offsets[:-1]) < 0
    return is_clockwise
