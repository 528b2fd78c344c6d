"""A problem whose cost is a Python function, which is given the arrays of each group that is priced."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from recoskq.geometry.metric import Metric
from recoskq.geometry.pair_cache import PairCache
from recoskq.kernels.appraise import TIE
from recoskq.kernels.layout import Array
from recoskq.live.layers import Stack
from recoskq.search.problem import Priced, Problem, best_of_each_place, no_candidate
from recoskq.search.request import Request
from recoskq.search.views import Layout

# The arrays of groups that are priced together hold about this many numbers, which bounds the memory.
_AT_ONCE = 1 << 18


class FunctionProblem(Problem):
    """Besides `price`, it offers `bounds`, which weighs many candidates of one keyword at a time.

    There, a candidate is known by its position among the keyword's `candidates`.
    """

    __slots__ = ("_between", "_by_keyword", "_least_gaps", "_order", "_rivals")

    def __init__(
        self,
        stack: Stack,
        metric: Metric,
        request: Request,
        layout: Layout,
        first: list[int] | None,
        found: Array,
        order: list[int],
    ) -> None:
        """`found` are the candidates, and `order` is the order in which the cost expects the keywords' gaps."""
        Problem.__init__(self, stack, request, layout, first)
        self._between, self._order = PairCache(metric).between if metric.lazy else metric.between, order
        of_wish = layout.view.runs["keyword"][found["run"]]
        by_wish = [best_of_each_place(found[of_wish == keywords[0]]) for keywords in self.wishes]
        self._by_keyword = [own for own, keywords in zip(by_wish, self.wishes, strict=True) for _ in keywords]
        self._least_gaps = np.array([own["charge"].min() for own in self._by_keyword])
        self._rivals = [
            {other for team in self.rivals if one in team for other in team} for one in range(self.keywords)
        ]

    @property
    def has_bound(self) -> bool:
        """Whether the cost declares anything by which `bounds` can rule out a partial group."""
        return bool(self.cost.has_bound)

    @property
    def may_have_no_group(self) -> bool:
        return True

    def _found(self, keyword: int) -> Array:
        return self._by_keyword[keyword]

    def distances(self, places: Array, others: Array) -> Array:
        longer: Array = np.maximum(*self._between(places, others))
        return longer

    def bounds(self, chosen: Mapping[int, int], keyword: int, positions: Array) -> Array:
        """For each of the keyword's candidates at these positions: the least cost of a group with it and the `chosen`.

        `chosen` has a position for some of the other keywords. If it has one for all, these are exact prices.
        """
        evaluate = self.cost.prices if len(chosen) + 1 == self.keywords else self.cost.bounds
        members, reaches, gaps, held = self._arrays(chosen)
        among, new = self._between(members, members)[0], self._by_keyword[keyword][positions]
        bounds, size = np.full(len(new), math.inf), len(members)
        is_member = (new["place"][:, None] == members).any(axis=1)
        is_taken = np.zeros(len(new), bool)
        for rival in self._rivals[keyword] & chosen.keys():
            is_taken |= new["place"] == held[rival]
        step = max(1, _AT_ONCE // ((size + 1) ** 2 + self.keywords))
        # A place that is in the group already adds no row, so its arrays have another shape.
        for which, added in ((np.flatnonzero(~is_member), 1), (np.flatnonzero(is_member & ~is_taken), 0)):
            for part in (which[start : start + step] for start in range(0, len(which), step)):
                distances, between = np.empty((len(part), size + added)), np.zeros((len(part), *[size + added] * 2))
                each_gap = np.empty((len(part), self.keywords))
                distances[:, :size], between[:, :size, :size], each_gap[:] = reaches, among, gaps[self._order]
                each_gap[:, self._order.index(keyword)] = new["charge"][part]
                if added:
                    there, back = self._between(members, new["place"][part])
                    distances[:, size], between[:, :size, size], between[:, size, :size] = (
                        new["reach"][part],
                        there.T,
                        back.T,
                    )
                bounds[part] = evaluate(distances, between, each_gap)
        return bounds

    def _arrays(self, chosen: Mapping[int, int]) -> tuple[Array, Array, Array, dict[int, int]]:
        """The distinct places chosen, their distances from the query, each keyword's gap, and each one's place."""
        reaches, gaps, held = {}, self._least_gaps.copy(), {}
        for keyword, position in chosen.items():
            held[keyword], _, reach, gaps[keyword] = self._by_keyword[keyword].item(position)
            reaches[held[keyword]] = reach
        return np.array(list(reaches), np.intp), np.array(list(reaches.values())), gaps, held

    def appraise(self, places: Sequence[int], settle: bool, floor: float = -math.inf) -> Priced:
        self._check_length(places)
        chosen = {keyword: self._position(keyword, places) for keyword in range(self.keywords)}
        if any(len({places[keyword] for keyword in team}) < len(team) for team in self.rivals):
            return Priced(math.inf, (0.0, 0.0, 0.0), [], math.inf)
        priced = self._priced(chosen)
        least, moved = priced.cost, settle and priced.cost < math.inf
        unsettled = least
        while moved:
            moved = False
            for keyword in range(self.keywords):
                if (better := self._better(chosen, keyword, floor, least + abs(least) * TIE)) is not None:
                    chosen[keyword], moved = better, True
                    priced = self._priced(chosen)
                    least = min(least, priced.cost)
        return priced._replace(unsettled=unsettled)

    def _position(self, keyword: int, places: Sequence[int]) -> int:
        own = self._by_keyword[keyword]["place"]
        position = (
            int(own.searchsorted(np.int32(places[keyword]))) if hasattr(places[keyword], "__index__") else len(own)
        )
        if position == len(own) or own[position] != places[keyword]:
            raise no_candidate(places)
        return position

    def _priced(self, chosen: Mapping[int, int]) -> Priced:
        """A function has no parts, so those of the default cost describe its group."""
        members, reaches, gaps, _ = self._arrays(chosen)
        between = self._between(members, members)[0]
        cost, parts = self.cost(reaches, between, gaps[self._order]), (reaches.max(), between.max(), gaps.mean())
        stops = [self._by_keyword[keyword].item(chosen[keyword]) for keyword in range(self.keywords)]
        return Priced(cost, (float(parts[0]), float(parts[1]), float(parts[2])), stops, cost)

    def _better(self, chosen: Mapping[int, int], keyword: int, floor: float, ceiling: float) -> int | None:
        """The keyword's best candidate by the tie rule that keeps the cost within those limits, if not its own."""
        own, unnamed = self._by_keyword[keyword], self._stack.unnamed
        keys = own["reach"], unnamed[own["place"]] if len(unnamed) else np.zeros(len(own), bool), own["charge"]
        is_better = np.zeros(len(own), bool)
        for key in keys:
            current = key[chosen[keyword]]
            is_better = (key < current) | ((key == current) & is_better)
        better = np.flatnonzero(is_better)
        others = {other: position for other, position in chosen.items() if other != keyword}
        prices = self.bounds(others, keyword, better)
        better = better[(floor <= prices) & (prices <= ceiling)]
        return int(better[np.lexsort([key[better] for key in keys])[0]]) if len(better) else None
