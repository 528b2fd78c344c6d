"""The towns that a map names: the data's own, and elsewhere those of a bundled list of the world's."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from recoskq.data import gazetteer
from recoskq.data.annex import Annex
from recoskq.data.columns import Array, Texts
from recoskq.data.gazetteer import TOWNS, Gazetteer
from recoskq.maps.view import View
from recoskq.space import in_space, straight_lines

WORLD_TOWNS, STEPS_A_DEGREE = Path(__file__).with_name("world_towns.npz"), 1_000
WORLD_CREDIT = "Towns © GeoNames"

# A town's reach is how far from its centre one is still in it, in metres. In the world's list it is this many times the
# square root of the population.
_METRES_A_ROOT = 15.0
_REACHES = {"city": 15_000, "town": 3_000, "village": 800, "district": 700, "neighbourhood": 300, "hamlet": 200}
_REACH_OF_KIND = np.array([_REACHES.get(kind, 0) for kind in gazetteer.KINDS], float)

# The world's towns are left out among the data's own, and for this many degrees around them.
_OWN_MARGIN = 0.03

# A town stands for the data if it has this share of the places.
_LEAST_SHARE = 0.04


class _List(NamedTuple):
    """Towns, the largest first."""

    names: Texts
    numbers: Array  # of each town's name
    positions: Array
    reaches: Array

    def only(self, rows: Array) -> "_List":
        return _List(self.names, self.numbers[rows], self.positions[rows], self.reaches[rows])

    def name(self, row: int) -> str:
        return self.names[self.numbers.item(row)].partition("\n")[0]


def _largest_first(names: Texts, numbers: Array, positions: Array, reaches: Array) -> _List:
    return _List(names, numbers, positions, reaches).only(np.argsort(-reaches)[: np.count_nonzero(reaches)])


@cache
def _world() -> _List:
    with np.load(WORLD_TOWNS) as arrays:
        names = Texts.terminated(arrays["names"].tobytes().decode())
        positions, reaches = arrays["steps"].cumsum(axis=1).T / STEPS_A_DEGREE, arrays["root_of_people"]
    return _largest_first(names, np.arange(len(names)), positions, reaches * _METRES_A_ROOT)


def _own(annex: Annex) -> _List:
    own = Gazetteer.from_arrays(annex.arrays)
    numbers = np.repeat(np.arange(len(own.names)), np.diff(own.starts))
    return _largest_first(own.names, numbers, own.positions, _REACH_OF_KIND[own.kinds])


class Towns:
    def __init__(self, annexes: Sequence[Annex], planar: bool) -> None:
        lists = [_own(annex) for annex in annexes if annex.kind == TOWNS and annex.arrays]
        self._lists = [towns for towns in lists if len(towns.reaches)]
        if not planar:
            world = _world()
            for own in self._lists:
                box = View(own.positions.min(axis=0) - _OWN_MARGIN, own.positions.max(axis=0) + _OWN_MARGIN, planar)
                world = world.only(np.delete(np.arange(len(world.reaches)), box.rows_of(world.positions)))
            self._lists.append(world)

    def within(self, view: View, most: int) -> tuple[list[dict[str, Any]], str | None]:
        """The largest towns in view, largest first, and the credit that they need besides the data's."""
        found = [(towns, row) for towns in self._lists for row in view.rows_of(towns.positions)[:most].tolist()]
        found = sorted(found, key=lambda each: -each[0].reaches[each[1]])[:most]
        listed = [
            {
                "name": towns.name(row),
                "position": view.listed(towns.positions[[row]])[0],
                "reach": towns.reaches.item(row),
            }
            for towns, row in found
        ]
        is_credited = not view.planar and any(towns is self._lists[-1] for towns, _ in found)
        return listed, WORLD_CREDIT if is_credited else None

    def holding(self, positions: Array, most: int) -> list[str]:
        """The towns that have the most of these positions. A position is in the largest town that reaches it."""
        around = View(positions.min(axis=0) - 0.5, positions.max(axis=0) + 0.5, planar=False)
        towns, _ = self.within(around, 1_000)
        if not towns:
            return []
        centres = in_space(np.array([town["position"] for town in towns]), False)
        is_in = straight_lines(in_space(positions, False), centres) <= [town["reach"] for town in towns]
        counts = Counter(is_in.argmax(axis=1)[is_in.any(axis=1)].tolist())
        return [towns[town]["name"] for town, count in counts.most_common(most) if count >= _LEAST_SHARE * len(is_in)]
