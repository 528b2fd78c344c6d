"""The axes of the report's plots. The template draws on them."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple


class Axis(NamedTuple):
    """An axis of a plot. `at` gives a value's place along it, from 0 to 100."""

    at: Callable[[float], float]
    ticks: list[tuple[float, str]]


def _axis(ticks: list[float], warp: Callable[[float], float]) -> Axis:
    start, length = warp(ticks[0]), warp(ticks[-1]) - warp(ticks[0])

    def at(value: float) -> float:
        return round(100 * (warp(value) - start) / length, 2) if length else 50.0

    return Axis(at, [(at(tick), _short(tick)) for tick in ticks])


def _short(value: float) -> str:
    for unit, suffix in ((1e6, "M"), (1e3, "k")):
        if abs(value) >= unit:
            return f"{value / unit:.3g}{suffix}"
    return f"{value:.3g}"


def linear(values: Iterable[float | None]) -> Axis:
    """A linear axis from 0, or below it, to a round number, in at most five steps."""
    known = [0.0, *(value for value in values if value is not None)]
    low, high = min(known), max(known)
    span = high - low or 1.0
    power = 10.0 ** math.floor(math.log10(span / 4))
    step = next(power * factor for factor in (1, 2, 2.5, 5, 10) if power * factor * 4 >= span)
    return _axis([step * number for number in range(math.floor(low / step), math.ceil(high / step) + 1)], float)


def logarithmic(values: Iterable[float]) -> Axis:
    """A logarithmic axis that begins and ends at powers of ten."""
    powers = [math.log10(value) for value in values]
    return _axis([10.0**power for power in range(math.floor(min(powers)), math.floor(max(powers)) + 2)], math.log10)


def through(sizes: Iterable[float]) -> Axis:
    """A logarithmic axis with a tick at each of these sizes."""
    return _axis(sorted(set(sizes)), math.log10)
