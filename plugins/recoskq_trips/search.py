"""Runs the compiled search in slices. If that takes long, it also rebuilds parts of the best trip to improve it."""

import random
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from recoskq_trips.insertion import DONE, FOUND, NEEDS_ROW, resume
from recoskq_trips.layout import Field, allocate

# The work between two looks at the clock and at Ctrl-C: about a millisecond.
SLICE = 150_000

# What it counts as to hand a trip to Python, and to ask the distance for a row or for a trip's legs.
LEAF_WORK, CALL_WORK = 1_500, 15_000

# A trip must be cheaper by this share to replace another, so that the search does not go through all that tie.
GAIN = 1e-11

# Rebuilding begins after this many slices. After so many tries in vain, it gets only one slice in so many.
_ALONE, _IN_VAIN, _SELDOM = 6, 150, 8

# The fewest and the most visits that are taken out to rebuild a trip.
_FEWEST, _MOST = 3, 12


class Goal(Protocol):
    """What a search looks for: trips of that many visits below the cutoff."""

    visits: int
    version: int  # it changes when the field does, and the search must start again

    @property
    def field(self) -> Field: ...

    @property
    def cutoff(self) -> float: ...

    def keep(self, cost: float, order: list[int]) -> int:
        """Take a trip that the search found, whose cost may be only a lower bound. Returns the work."""

    def fetch(self, candidate: int) -> None:
        """Put the candidate's row into the table."""

    def best_order(self) -> Sequence[int]:
        """The candidates of a good trip, which may have fewer visits, or none."""


class Descent:
    """One run of the branch and bound. Until it `is_done`, no trip that it has yet to find costs less than `bound`."""

    def __init__(self, goal: Goal) -> None:
        self._goal, self._order = goal, np.empty(goal.visits, np.int32)
        self._memory = allocate(len(goal.field.candidates), len(goal.field.wishes), goal.visits)
        self.is_done, self._unseen, self._version = False, 0.0, goal.version

    @property
    def bound(self) -> float:
        return max(self._unseen, float(self._memory.levels["bound"][0]))

    @property
    def nodes(self) -> int:
        return int(self._memory.progress.item()[1])

    def restart(self, kept: Sequence[int] = ()) -> None:
        """Begin again, with only the trips that have these visits in this order."""
        self._memory.progress[0], self._order[: len(kept)] = (0, 0, len(kept)), kept
        self.is_done, self._version = False, self._goal.version

    def run(self, work: int) -> int:
        """Search on until it is done, or has done about that much work. Returns what is left of that."""
        goal, order = self._goal, self._order
        while work > 0 and not self.is_done:
            if self._version != goal.version:
                self.restart()
            outcome, value, work = resume.call(goal.field, self._memory, goal.visits, goal.cutoff, work, order)
            if outcome == FOUND:
                work -= goal.keep(value, order.tolist())
                continue
            self.is_done, self._unseen = outcome == DONE, value
            if outcome == NEEDS_ROW:
                goal.fetch(order[0])
                work -= CALL_WORK
        return work


class Search:
    """The `whole` descent, which alone proves anything, taking turns with short ones from parts of the best trip.

    A descent can spend all its time below one poor early choice. The short ones then give a good answer all the same,
    and their lower cutoff speeds up the proof. Turns go by work and not by the clock, so that a result repeats.
    """

    def __init__(self, goal: Goal) -> None:
        self._goal, self.whole = goal, Descent(goal)
        self._short: tuple[Descent, random.Random] | None = None
        self._slices = self._in_vain = 0

    def run_slice(self) -> None:
        self._slices += 1
        period = 2 if self._in_vain < _IN_VAIN else _SELDOM
        if self._slices <= _ALONE or self._slices % period or not self._rebuild():
            self.whole.run(SLICE)

    def _rebuild(self) -> bool:
        """False if there is no trip that is long enough for it."""
        goal, work = self._goal, SLICE
        descent, chance = self._short = self._short or (Descent(goal), random.Random(0))
        while work > 0 and len(order := list(goal.best_order())) > _FEWEST:
            count, before = chance.randint(_FEWEST, min(_MOST, len(order) - 1)), goal.cutoff
            descent.restart(_without_some(goal.field, order, count, chance))
            work -= SLICE // 2 - descent.run(SLICE // 2) + 4 * LEAF_WORK
            self._in_vain = 0 if goal.cutoff < before else self._in_vain + 1
        return work <= 0


def _without_some(field: Field, order: list[int], count: int, chance: random.Random) -> list[int]:
    """The trip less a stretch of it, less the visits around one of them, or less some that are drawn at random."""
    way, positions = chance.randrange(3), range(len(order))
    if way == 0:
        first = chance.randint(0, len(order) - count)
        return order[:first] + order[first + count :]
    if way == 1:
        visits, centre = field.candidates[order], chance.choice(positions)
        if field.rules["is_tabled"][0] and (row := field.row_of[visits["site"][centre]]) >= 0:
            apart = field.table["there"][row, visits["site"]]
        else:
            apart = sum((visits[axis] - visits[axis][centre]) ** 2 for axis in "xyz")
        taken = set(apart.argsort(kind="stable")[:count].tolist())
    else:
        taken = set(chance.sample(positions, count))
    return [order[position] for position in positions if position not in taken]
