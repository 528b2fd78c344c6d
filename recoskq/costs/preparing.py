"""From the arguments of a search to its checked options, and the cost that it minimises."""

import functools
from collections.abc import Hashable, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from recoskq.costs.formula import Formula
from recoskq.costs.function import FunctionCost
from recoskq.costs.trip import TripCost
from recoskq.errors import PartError, listed, quoted
from recoskq.parts.blame import Blame
from recoskq.parts.registry import Registry, name_of
from recoskq.query.options import Options
from recoskq.query.query import Query
from recoskq.query.wish import Wish

# Of a query that asks for no trip.
DEFAULT_COST = "type1"

_CHANGING = frozenset(("open_at", "depart", "until", "area"))

_for_trips = attrgetter("for_trips")


class PreparedCost(NamedTuple):
    """A cost, the scale that it was given, and warnings about the options that it does not use."""

    cost: Formula | FunctionCost | TripCost
    scale: float
    warnings: tuple[str, ...]


class OptionChecker:
    """Searches mostly repeat their options, so it remembers its results."""

    def __init__(self, parts: Registry, planar: bool) -> None:
        self._make_cost = functools.partial(prepare_cost, parts, planar)
        self._remembered_cost = functools.lru_cache(maxsize=64, typed=True)(self._make_cost)
        self._remembered = functools.lru_cache(maxsize=256, typed=True)(self._checked)

    def check(self, keywords: object, given: dict[str, Any]) -> tuple[Options, PreparedCost]:
        """If the keywords are a whole query, its options hold wherever none is given."""
        if isinstance(keywords, Query):
            given = keywords.options_with(given)
        # The time "now" and an area's file mean something else from one call to the next.
        if _CHANGING.isdisjoint(given):
            try:
                return self._remembered(**given)
            except TypeError:
                pass  # Something is not hashable. The checks say whether it is wrong.
        return self._checked(**given)

    def _checked(self, /, **given: Any) -> tuple[Options, PreparedCost]:
        options = Options.of(**given)
        return options, self._cost(options, "route" if options.for_trips else DEFAULT_COST)

    def _cost(self, options: Options, default: str) -> PreparedCost:
        spec = default if options.cost is None else options.cost
        make_cost = self._remembered_cost if isinstance(spec, Hashable) else self._make_cost
        return make_cost(spec, options.weights, options.scale, options.semantic)

    def suited(self, cost: PreparedCost, options: Options, wishes: Sequence[Wish]) -> PreparedCost:
        """The cost once the wishes are known, since their fields may ask for a trip."""
        if not (options.for_trips or any(map(_for_trips, wishes))) or isinstance(cost.cost, TripCost):
            return cost
        if options.cost is None:
            return self._cost(options, "route")
        unused = dict.fromkeys([*options.for_trips, *(name for wish in wishes for name in wish.for_trips)])
        warning = f"The cost {name_of(options.cost)!r} plans no trip, so {listed(unused)} had no effect. Use 'route'."
        return cost._replace(warnings=(*cost.warnings, warning))


def prepare_cost(
    parts: Registry, planar: bool, spec: Any, weights: tuple[float, ...], scale: float | None, semantic: str
) -> PreparedCost:
    cost, name = parts.create("cost", spec), name_of(spec)
    unit, unused = scale or (1.0 if planar else 1000.0), []
    if hasattr(cost, "prepare"):
        with Blame(f"The cost {name!r} failed to prepare"):
            cost = cost.prepare(weights, unit, semantic)
        if not (callable(cost) or hasattr(cost, "plan")):
            raise PartError(
                f"The cost {name!r} prepared {quoted(cost)}. It must return a function or a recoskq.Formula."
            )
    else:
        unused = ["weights"] * (len(set(weights)) > 1) + ["semantic"] * (semantic != "mean")
    warnings = (f"The cost {name!r} is used as it stands, so {listed(unused)} had no effect.",) if unused else ()
    if hasattr(cost, "plan"):
        return PreparedCost(TripCost(cost, name, semantic), unit, warnings)
    return PreparedCost(cost if isinstance(cost, Formula) else FunctionCost(cost, name), unit, warnings)
