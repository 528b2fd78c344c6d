"""The places at one moment, with every part made ready for them. A search reads one snapshot from start to end."""

import functools
import math
from collections.abc import Iterable, Sequence
from operator import attrgetter

import numpy as np

from recoskq.data.places import Places
from recoskq.filters.conditions import Conditions
from recoskq.filters.sieve import Sifted, sift
from recoskq.kernels.layout import NOTHING_HIDDEN
from recoskq.language.keywords import distinct_keywords
from recoskq.language.matching import Matcher
from recoskq.live.layered_places import LayeredPlaces
from recoskq.live.layers import Stack
from recoskq.parts.protocols import Solver
from recoskq.search.candidates import Candidates
from recoskq.search.distances import Metric
from recoskq.search.groups import GroupFinder, Outcome
from recoskq.search.options import Options
from recoskq.search.posing import Poser
from recoskq.search.position import Locator, Origin
from recoskq.search.problem import Clock
from recoskq.search.request import Request
from recoskq.search.scouting import Scout
from recoskq.search.statistics import Statistics
from recoskq.search.wishes import Wish

_folded, _sources = attrgetter("folded"), attrgetter("sources")


class Snapshot:
    def __init__(self, stack: Stack, matcher: Matcher, metric: Metric, solver: Solver, names: dict[str, str]) -> None:
        self.stack, self.places, self.matcher, self.metric = stack, stack.places, matcher, metric
        self.locator = Locator(self.places)
        self.poser, self.scout = Poser(self.places, metric), Scout(stack.layers[0], names["index"], metric)
        self.candidates = Candidates(self.poser, metric, self.scout)
        self.finder = GroupFinder(self.candidates, solver, names["solver"], len(self.places))
        self._time_limit: float = getattr(solver, "time_limit", math.inf)
        self._unfiltered = Sifted(NOTHING_HIDDEN if stack.removed is None else stack.removed, ())
        # These hold no reference back, so that a replaced snapshot's memory is freed at once.
        self._wish = functools.lru_cache(maxsize=1 << 12)(functools.partial(_wish, stack, matcher))
        self._sift = functools.lru_cache(maxsize=16)(functools.partial(sift, stack))

    def current(self, with_streets: bool) -> Places:
        """The places less the removed rows, and if asked, with the distance's own annexes."""
        places = self.places.compacted if isinstance(self.places, LayeredPlaces) else self.places
        annexes = getattr(self.metric.function, "annexes", ()) if with_streets else ()
        return places.with_annexes(annexes) if annexes else places

    def wishes(self, keywords: str | Iterable[str], min_similarity: float | None) -> tuple[list[Wish], list[str]]:
        """The distinct keywords of a list or a sentence, in the order given, and warnings about them."""
        wishes, warnings = [], []
        if isinstance(keywords, str):
            keywords, notes = self.matcher.split(keywords)
            warnings += notes
        for folded, keyword in distinct_keywords(keywords).items():
            wishes.append(wish := self._wish(keyword, folded, min_similarity))
            if wish.meaning.warnings:
                warnings += [warning for warning in wish.meaning.warnings if warning not in warnings]
        return wishes, warnings

    def sifted(self, conditions: Conditions | None) -> Sifted:
        return self._unfiltered if conditions is None else self._sift(conditions)

    def request(self, origin: Origin, options: Options, sifted: Sifted) -> Request:
        clock = Clock(self._time_limit if options.time_limit is None else options.time_limit)
        return Request(
            origin, options.cost, 1 if options.diverse else options.top, clock, options.radius, sifted.hidden
        )

    def find(self, request: Request, wishes: Sequence[Wish], statistics: Statistics) -> Outcome:
        """The cheapest groups for the wishes that have a place to take."""
        # In a fixed order, so that the order given cannot change the answer.
        wishes = sorted(filter(_sources, wishes), key=_folded)
        filtered = request.hidden is not self._unfiltered.hidden or request.radius < math.inf
        dropped: dict[str, str] = {}
        while wishes:
            outcome = self.finder.cheapest(self._charged(request, wishes), wishes, filtered, statistics)
            if not outcome.dropped:
                return outcome._replace(dropped=dropped) if dropped else outcome
            dropped |= outcome.dropped
            wishes = [wish for wish in wishes if wish.folded not in dropped]
        return Outcome([], [], dropped)

    def diversify(self, request: Request, first: Outcome, top: int, statistics: Statistics) -> Outcome:
        return self.finder.diversify(self._charged(request, first.wishes), first, top, statistics)

    def _charged(self, request: Request, wishes: Sequence[Wish]) -> Request:
        if request.cost.semantic != "pairwise":
            return request
        return request._replace(term_charges=np.max([self.matcher.gaps(wish.keyword) for wish in wishes], axis=0))


def _wish(stack: Stack, matcher: Matcher, keyword: str, folded: str, min_similarity: float | None) -> Wish:
    meaning = matcher.meaning(keyword, min_similarity)
    if ("," in keyword or ";" in keyword) and not matcher.is_phrase(keyword):
        warning = f'"{keyword}" is taken as one keyword. If it is several, give them apart.'
        meaning = meaning._replace(warnings=(warning, *meaning.warnings))
    return Wish(keyword, folded, meaning, stack.places, stack.layers)
