"""A search's options, checked: the cost function, and what else shapes the answer."""

import functools
import itertools
import math
import numbers
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from recoskq.errors import QueryError, SpecError, listed, quoted
from recoskq.filters.conditions import Conditions, check_conditions
from recoskq.limits import MAX_TOP
from recoskq.parts.specs import parse_spec

# The paper's phi1 and phi2 for each type. Type 4 takes them as options.
_TYPES = {
    "type1": (math.inf, 1.0),
    "type2": (math.inf, math.inf),
    "type3": (-math.inf, 1.0),
    "type4": (math.inf, 1.0),
}
_PHIS = {"phi1": {"inf": math.inf, "1": 1.0, "-inf": -math.inf}, "phi2": {"1": 1.0, "inf": math.inf}}
POSITION = ("lat", "lon", "x", "y", "at")
SEMANTICS = ("mean", "max", "pairwise")


class Cost(NamedTuple):
    """One member of the cost family. The weights sum to 1."""

    phi1: float
    phi2: float
    weights: tuple[float, float, float]
    scale: float
    semantic: str


class Options(NamedTuple):
    cost: Cost
    min_similarity: float | None
    top: int
    diverse: bool
    time_limit: float | None
    radius: float


# The options of `Engine.search` beside the keywords and the position, in the order that the checks take them.
_SOLVING = {
    "cost": "type1",
    "weights": (1, 1, 1),
    "scale": None,
    "semantic": "mean",
    "min_similarity": None,
    "top": 1,
    "diverse": False,
    "time_limit": None,
    "radius": None,
}
_HIDING = {
    "area": None,
    "where": None,
    "exclude": None,
    "exclude_terms": None,
    "open_at": None,
    "unknown_hours": "keep",
}
DEFAULTS: dict[str, Any] = {**_SOLVING, **_HIDING, "allow_far": False}


def options_of(planar: bool, given: Mapping[str, Any]) -> tuple[Options, Conditions | None, bool]:
    """Any of those options by name, checked. The last result is `allow_far`."""
    for name in given.keys() - DEFAULTS.keys():
        raise QueryError(f"There is no option {quoted(name)}. Choose from: {listed(DEFAULTS, len(DEFAULTS))}.")
    values = {**DEFAULTS, **given}
    options = check_options(planar, *map(values.get, _SOLVING))
    return options, check_conditions(*map(values.get, _HIDING)), bool(values["allow_far"])


def check_options(planar: bool, cost: Any, weights: Any, *others: Any) -> Options:
    """Searches mostly repeat their options, so results are remembered."""
    try:
        return _remembered(planar, cost, tuple(weights) if isinstance(weights, list) else weights, *others)
    except TypeError:
        # Something is not hashable. The checks say whether it is wrong.
        return _check(planar, cost, weights, *others)


def _check(
    planar: bool,
    cost: object,
    weights: Any,
    scale: object,
    semantic: object,
    min_similarity: object,
    top: object,
    diverse: object,
    time_limit: object,
    radius: object,
) -> Options:
    if not isinstance(semantic, str) or semantic not in SEMANTICS:
        raise QueryError(f"There is no semantic part {quoted(semantic)}. Choose from: {listed(SEMANTICS)}.")
    if isinstance(top, bool) or not isinstance(top, numbers.Integral) or not 1 <= int(top) <= MAX_TOP:
        raise QueryError(f"top={quoted(top)} must be a whole number from 1 to {MAX_TOP}.")
    unit = _number("scale", scale, 1e-12, 1e15, "a positive distance, from 1e-12 to 1e15")
    within = _number("radius", radius, 0, math.inf, "a distance, 0 or more, in metres or the planar unit")
    return Options(
        Cost(*_phis(cost), _weights(weights), unit or (1.0 if planar else 1000.0), semantic),
        _number("min_similarity", min_similarity, 0, 1, "a number from 0 to 1"),
        int(top),
        bool(diverse),
        _number("time_limit", time_limit, 0, math.inf, "a number of seconds, 0 or more"),
        math.inf if within is None else within,
    )


_remembered = functools.lru_cache(maxsize=256, typed=True)(_check)


def _number(name: str, value: object, low: float, high: float, expected: str) -> float | None:
    if value is None:
        return None
    if not isinstance(value, numbers.Real) or not low <= _real(value) <= high:
        raise QueryError(f"{name}={quoted(value)} must be {expected}.")
    return _real(value)


def _real(value: Any) -> float:
    """NaN for a whole number that no float holds."""
    try:
        return float(value)
    except OverflowError:
        return math.nan


def _weights(weights: Any) -> tuple[float, float, float]:
    given = list(itertools.islice(weights, 4)) if isinstance(weights, Iterable) else []
    values = [float(weight) for weight in given if isinstance(weight, numbers.Real) and 0 <= _real(weight) < math.inf]
    if not (len(given) == len(values) == 3 and any(values)):
        raise QueryError(
            f"The weights {quoted(weights)} must be three numbers, for reach, spread and meaning, "
            "none negative and not all zero, such as 1,1,0."
        )
    # Dividing by the largest first keeps the sum finite.
    alpha, beta, omega = (value / max(values) for value in values)
    total = alpha + beta + omega
    return alpha / total, beta / total, omega / total


def _phis(spec: object) -> tuple[float, float]:
    name, options = parse_spec(spec) if isinstance(spec, str) else (spec, {})
    if not isinstance(name, str) or name not in _TYPES:
        raise SpecError(f"There is no cost {quoted(name)}. Choose from: type1, type2, type3, type4:phi1=…,phi2=….")
    phis = dict(zip(_PHIS, _TYPES[name], strict=True))
    for key, text in options.items():
        if name != "type4" or key not in _PHIS:
            raise SpecError(f"The cost {name!r} has no option {quoted(key)}. Only type4 has options: phi1 and phi2.")
        try:
            phis[key] = float(text)
        except ValueError:
            phis[key] = math.nan
        if phis[key] not in _PHIS[key].values():
            raise SpecError(f"{key}={quoted(text)} is not in the cost family. Choose from: {listed(_PHIS[key])}.")
    return phis["phi1"], phis["phi2"]
