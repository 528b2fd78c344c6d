"""Keeps the cheapest groups that a solver has priced exactly."""

import bisect
import math
from collections.abc import Sequence

from recoskq import Problem


class Pool:
    """The `top` cheapest distinct groups below the problem's cutoff, each at its cheapest assignment so far."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._best: list[tuple[float, list[int]]] = []
        self._entries: dict[frozenset[int], tuple[float, list[int]]] = {}

    def add(self, places: Sequence[int], price: float | None = None) -> None:
        entry = self._problem.price(places) if price is None else price, list(places)
        earlier = self._entries.get(frozenset(places))
        if entry[0] >= (earlier[0] if earlier else self.cutoff()):
            return
        if earlier:
            self._best.remove(earlier)
        self._entries[frozenset(places)] = entry
        bisect.insort(self._best, entry)
        if len(self._best) > self._problem.top:
            del self._entries[frozenset(self._best.pop()[1])]

    def best(self) -> list[list[int]]:
        """The groups, cheapest first."""
        return [places for _, places in self._best]

    def cutoff(self) -> float:
        """What a group must cost less than to be among the best."""
        return self._best[-1][0] if len(self._best) == self._problem.top else self._problem.cutoff

    def has_answer(self) -> bool:
        """Whether a solver may stop: it has a group, or its caller has one."""
        return bool(self._best) or self._problem.cutoff < math.inf
