"""Groups at their exact prices."""

import math
from collections.abc import Sequence

from recoskq import Problem


class Pool:
    """The distinct groups that are below the problem's cutoff, each at the cheapest assignment that it was given."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._priced: dict[frozenset[int], tuple[float, Sequence[int]]] = {}

    def __len__(self) -> int:
        return len(self._priced)

    def add(self, places: Sequence[int]) -> None:
        cost, group = self._problem.price(places), frozenset(places)
        if cost < self._priced.get(group, (self._problem.cutoff,))[0]:
            self._priced[group] = cost, places

    def best(self) -> list[Sequence[int]]:
        """The `top` cheapest groups, cheapest first."""
        return [places for _, places in sorted(self._priced.values())[: self._problem.top]]

    def cutoff(self) -> float:
        """What a group must cost less than to be among the best."""
        top = self._problem.top
        return sorted(self._priced.values())[top - 1][0] if len(self) >= top else self._problem.cutoff

    def has_answer(self) -> bool:
        """Whether a solver may stop: it has a group, or its caller has one."""
        return bool(self._priced) or self._problem.cutoff < math.inf
