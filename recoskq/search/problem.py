"""What a solver is given, and what it returns."""

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from recoskq.errors import PartError, quoted
from recoskq.kernels.layout import Array
from recoskq.live.layers import Stack
from recoskq.matching.wishes import MatchedWish
from recoskq.search.request import Request
from recoskq.search.views import Layout


class Solution(NamedTuple):
    """What a solver returns. `groups` are distinct, cheapest first; each is a row of `Places` for each keyword.

    `optimal` claims that no other group costs less than any of them. Otherwise no group at all costs
    less than `lower_bound`. With no group of finite cost, `groups` is empty. `nodes` is how many
    partial groups the solver explored, if it counts them.
    """

    groups: Sequence[Sequence[int]]
    optimal: bool
    lower_bound: float = 0.0
    nodes: int = 0


class Priced(NamedTuple):
    """A group with its exact cost. If two rivals share a place, the cost is infinite and there are no stops."""

    cost: float
    parts: tuple[float, float, float]
    stops: list[tuple[int, int, float, float]]  # for each keyword: its place, its run, the distance to it, and its gap
    unsettled: float  # the cost before any move


class Problem(ABC):
    """One query's choices: give each of its `keywords` one of its `candidates`, at the least `price`.

    Keywords are numbered from 0, and a wish for several places is that many keywords. Some valid group always exists.
    Only groups that cost less than `cutoff` are wanted, though a solver may ignore that.
    """

    __slots__ = ("_first", "_request", "_stack", "cost", "cutoff", "is_late", "keywords", "layout", "top")

    def __init__(self, stack: Stack, request: Request, layout: Layout, first: list[int] | None) -> None:
        self._stack, self._request, self._first, self.layout = stack, request, first, layout
        self.cost: Any = request.cost
        self.keywords, self.top, self.cutoff = sum(layout.counts), request.top, request.cutoff
        self.is_late = request.clock.is_late

    @property
    def wishes(self) -> list[range]:
        """The keywords of each wish. They have the same candidates, and are interchangeable."""
        return keywords_of(self.layout.counts)

    @property
    def rivals(self) -> list[range]:
        """Sets of keywords that must all have different places. It is empty unless there is a count, or `distinct`."""
        return rivals_of(self.layout.counts, self._request.distinct)

    def any_group(self) -> list[int]:
        """A group in which no two rivals share a place."""
        return list(self._first or (int(self.candidates(keyword)[0]) for keyword in range(self.keywords)))

    def candidates(self, keyword: int) -> Array:
        """The rows of the places that the keyword may take. Any that it leaves out cannot be in an answer."""
        return self.matches(keyword)[0]

    def matches(self, keyword: int) -> tuple[Array, Array, Array]:
        """The keyword's candidates, their distances from the query, and the gaps that the cost charges for them."""
        if keyword not in range(self.keywords):
            raise PartError(f"A solver asked for the keyword {quoted(keyword)}. Give 0 to {self.keywords - 1}.")
        found = self._found(keyword)
        return found["place"], found["reach"], found["charge"]

    def seconds_left(self) -> float:
        """For a library that keeps its own clock. Otherwise `is_late()` is enough."""
        return self._request.clock.seconds_left()

    def price(self, places: Sequence[int]) -> float:
        """The exact cost of giving each keyword its place.

        It is infinite if two of them cannot reach each other, or two rivals share one.
        """
        return self.appraise(places, settle=False).cost

    def improve(self, places: Sequence[int]) -> list[int]:
        """The group after moving keywords to better matches, or nearer ones, for as long as the cost does not rise."""
        return [stop[0] for stop in self.appraise(places, settle=True).stops] or list(places)

    @abstractmethod
    def distances(self, places: Array, others: Array) -> Array:
        """The exact distances between candidates, in the longer direction, with a row for each of `places`."""

    @abstractmethod
    def appraise(self, places: Sequence[int], settle: bool, floor: float = -math.inf) -> Priced:
        """The group's cost and its parts. With `settle`, after the moves of `improve` that stay at `floor` or above."""

    @property
    @abstractmethod
    def may_have_no_group(self) -> bool:
        """Whether every group may have an infinite cost."""

    @abstractmethod
    def _found(self, keyword: int) -> Array:
        """A FOUND record for each of the keyword's candidates, through its best match, sorted by place."""

    def _check_length(self, places: Sequence[int]) -> None:
        if not hasattr(places, "__len__"):
            raise PartError(f"The group {places} must be a list of rows. Give one group as Solution([group], ...).")
        if len(places) != self.keywords:
            raise PartError(f"The group {list(places)} must have one place for each of {self.keywords} keywords.")


def no_candidate(places: Sequence[int]) -> PartError:
    return PartError(f"The group {list(places)} has a place that is no candidate of its keyword.")


def best_of_each_place(found: Array) -> Array:
    """One wish's FOUND records, sorted by place, with only the best run of each."""
    order = ((found["place"].astype("i8") << 32) | found["run"]).argsort()
    places = found["place"][order]
    best: Array = found[order[np.diff(places, prepend=-1) != 0]]
    return best


def keywords_of(counts: Sequence[int]) -> list[range]:
    return [range(first, stop) for first, stop in itertools.pairwise(itertools.accumulate(counts, initial=0))]


def rivals_of(counts: Sequence[int], distinct: bool) -> list[range]:
    return [keywords for keywords in ([range(sum(counts))] if distinct else keywords_of(counts)) if len(keywords) > 1]


def in_given_order(asked: Sequence[MatchedWish], wishes: Sequence[MatchedWish], counts: Sequence[int]) -> list[int]:
    """The numbers of the keywords, in the order in which the user gave their wishes."""
    keywords = {wish.key: own for wish, own in zip(wishes, keywords_of(counts), strict=True)}
    return [keyword for wish in asked for keyword in keywords.get(wish.key, ())]
