"""From the arguments of a search to its checked options, and the cost that it minimises."""

import functools
from collections.abc import Hashable
from typing import Any, NamedTuple

from recoskq.costs.formula import Formula
from recoskq.costs.function import FunctionCost
from recoskq.errors import PartError, listed, quoted
from recoskq.parts.blame import Blame
from recoskq.parts.registry import Registry, name_of
from recoskq.query.options import Options
from recoskq.query.query import Query

_CHANGING = frozenset(("open_at", "depart", "until", "area"))


class PreparedCost(NamedTuple):
    """A cost, the scale that it was given, and warnings about the options that it does not use."""

    cost: Formula | FunctionCost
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
            given = keywords.options.combined(given)
        # The time "now" and an area's file mean something else from one call to the next.
        if _CHANGING.isdisjoint(given):
            try:
                return self._remembered(**given)
            except TypeError:
                pass  # Something is not hashable. The checks say whether it is wrong.
        return self._checked(**given)

    def _checked(self, /, **given: Any) -> tuple[Options, PreparedCost]:
        options = Options.of(**given)
        make_cost = self._remembered_cost if isinstance(options.cost, Hashable) else self._make_cost
        return options, make_cost(options.cost, options.weights, options.scale, options.semantic)


def prepare_cost(
    parts: Registry, planar: bool, spec: Any, weights: tuple[float, ...], scale: float | None, semantic: str
) -> PreparedCost:
    cost, name = parts.create("cost", spec), name_of(spec)
    unit, unused = scale or (1.0 if planar else 1000.0), []
    if hasattr(cost, "prepare"):
        with Blame(f"The cost {name!r} failed to prepare"):
            cost = cost.prepare(weights, unit, semantic)
        if not callable(cost):
            raise PartError(
                f"The cost {name!r} prepared {quoted(cost)}. It must return a function or a recoskq.Formula."
            )
    else:
        unused = ["weights"] * (len(set(weights)) > 1) + ["semantic"] * (semantic != "mean")
    warnings = (f"The cost {name!r} is used as it stands, so {listed(unused)} had no effect.",) if unused else ()
    return PreparedCost(cost if isinstance(cost, Formula) else FunctionCost(cost, name), unit, warnings)
