"""The places at one moment, with every part made ready for them. A search reads one snapshot from start to end."""

import functools
import math
from typing import Any

from recoskq.costs.preparing import PreparedCost
from recoskq.costs.trip import TripCost
from recoskq.data.places import Places
from recoskq.filters.masks import Mask, mask_of
from recoskq.geometry.locator import Locator
from recoskq.geometry.metric import Metric
from recoskq.geometry.origin import Origin
from recoskq.kernels.clock import Clock
from recoskq.kernels.layout import NOTHING_HIDDEN
from recoskq.live.layered_places import LayeredPlaces
from recoskq.live.layers import Stack
from recoskq.matching.match import WishMatcher
from recoskq.matching.matcher import Matcher
from recoskq.matching.sentences import SentenceReader
from recoskq.matching.simple_keywords import SimpleKeywords
from recoskq.parts.blame import Blame
from recoskq.parts.registry import Registry
from recoskq.query.options import Filters, Options
from recoskq.search.index_lookup import IndexLookup
from recoskq.search.outing import outing_of
from recoskq.search.plain import PlainSearch, allows_plain
from recoskq.search.protocol import Solver, solves_batches
from recoskq.search.request import Request
from recoskq.statistics import Statistics


class Snapshot:
    """It never changes. A batch of changes replaces it, and with it everything that it remembers."""

    def __init__(
        self,
        stack: Stack,
        matcher: Matcher,
        metric: Metric,
        parts: dict[str, Any],
        names: dict[str, str],
        registry: Registry,
    ) -> None:
        solver: Solver = parts["solver"]
        self.stack, self.places, self.matcher, self.metric = stack, stack.places, matcher, metric
        self.solver, self.solver_name, self.registry = solver, names["solver"], registry
        self.solver_blame = Blame(f"The solver {self.solver_name!r} failed")
        self.locator, self.lookup = Locator(self.places), IndexLookup(stack.layers[0], names["index"], metric)
        self._unfiltered = Mask(NOTHING_HIDDEN if stack.removed is None else stack.removed, ())
        self.mask = functools.lru_cache(maxsize=16)(functools.partial(_mask, stack, self._unfiltered))
        wish_matcher = WishMatcher(stack, matcher, self.mask)
        self.match = wish_matcher.match
        self.match_simple = SimpleKeywords(stack, matcher, wish_matcher.by_keyword).match
        self.read_sentence = SentenceReader(parts["parser"], names["parser"], stack, matcher).read
        self._time_limit: float = getattr(solver, "time_limit", math.inf)
        self._solves_batches = solves_batches(solver) and self.lookup.has_block and not metric.lazy
        self._last_plain: tuple[Options | None, PreparedCost | None, PlainSearch | None] = None, None, None

    def current(self, with_streets: bool) -> Places:
        """The places less the removed rows, and if asked, with the distance's own annexes."""
        places = self.places.compacted if isinstance(self.places, LayeredPlaces) else self.places
        annexes = getattr(self.metric.function, "annexes", ()) if with_streets else ()
        return places.with_annexes(annexes) if annexes else places

    def _mask_for(self, options: Options) -> Mask:
        return self._unfiltered if options.filters is None else self.mask(options.filters)

    def _time_limit_for(self, options: Options) -> float:
        return self._time_limit if options.time_limit is None else options.time_limit

    def plain(self, options: Options, cost: PreparedCost) -> PlainSearch | None:
        """The short way, if the parts and the options allow it. Searches mostly repeat their options."""
        last_options, last_cost, plain = self._last_plain
        if options is not last_options or cost is not last_cost:
            plain = None
            if self._solves_batches and allows_plain(options, cost.cost):
                arc, mask, limit = self.metric.arc, self._mask_for(options), self._time_limit_for(options)
                plain = PlainSearch(self.stack, self.solver, self.solver_blame, arc, options, cost, mask, limit)
            self._last_plain = options, cost, plain
        return plain

    def request(
        self, origin: Origin, options: Options, cost: PreparedCost, statistics: Statistics
    ) -> tuple[Request, tuple[str, ...]]:
        """The request, whose clock starts now, and warnings about its filters and its cost."""
        filters, radius = options.filters, math.inf if options.radius is None else options.radius
        mask = self._mask_for(options)
        clock = Clock(self._time_limit_for(options))
        top, is_filtered = 1 if options.diverse else options.top, filters is not None or radius < math.inf
        request = Request(origin, cost.cost, top, options.distinct, clock, statistics, mask.hidden, is_filtered, radius)
        warnings = mask.warnings + cost.warnings
        if isinstance(cost.cost, TripCost):
            outing = outing_of(options, origin, self.locator, self.matcher, self.metric)
            clock = Clock(cost.cost.time_limit if options.time_limit is None else options.time_limit)
            request, warnings = request._replace(clock=clock, outing=outing), warnings + outing.warnings
            if self.solver_name != "exact":
                warnings += (f"The cost {cost.cost.name!r} has its own solver, so {self.solver_name!r} was not used.",)
        statistics.matching += statistics.lap()
        return request, warnings


def _mask(stack: Stack, unfiltered: Mask, filters: Filters | None) -> Mask:
    return unfiltered if filters is None else mask_of(stack, filters)
