"""The measures of how alike two concepts are, from 0 to 1."""

import functools
import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from recoskq import PartError, SpecError
from recoskq_taxonomies.pairs import Pairs, Scores

Measure = Callable[[Pairs], ArrayLike]

# Scores are rounded to this many decimals, so that those which are equal on paper tie.
DECIMALS = 12


def closeness(pairs: Pairs) -> ArrayLike:
    return 1 - pairs.length / (2 * pairs.greatest_depth or 1)


def li(pairs: Pairs, *, alpha: float = 0.2, beta: float = 0.6) -> ArrayLike:
    by_depth = np.tanh(beta * np.arange(pairs.greatest_depth + 1))
    return np.asarray(np.exp(-alpha * pairs.length) * by_depth.take(pairs.common_depth))


def path(pairs: Pairs) -> ArrayLike:
    return 1 / (1 + pairs.length)


def wu_palmer(pairs: Pairs) -> ArrayLike:
    return 2 * pairs.common_depth / (pairs.keyword_depth + pairs.term_depth)


def leacock_chodorow(pairs: Pairs) -> ArrayLike:
    """-log(the concepts on the path / the most that a path can have), over its greatest value."""
    return 1 - np.log1p(pairs.length, dtype=np.float64) / math.log1p(2 * pairs.greatest_depth)


def resnik(pairs: Pairs) -> ArrayLike:
    return pairs.common_information


def lin(pairs: Pairs) -> ArrayLike:
    return 2 * pairs.common_information / (pairs.keyword_information + pairs.term_information)


def jiang_conrath(pairs: Pairs) -> ArrayLike:
    """Their distance runs from 0 to 2."""
    return 1 - (pairs.keyword_information + pairs.term_information - 2 * pairs.common_information) / 2


def wpath(pairs: Pairs, *, k: float = 0.8) -> ArrayLike:
    return 1 / (1 + pairs.length * k**pairs.common_information)


MEASURES: dict[str, Measure] = {
    measure.__name__.replace("_", "-"): measure
    for measure in (closeness, li, path, wu_palmer, leacock_chodorow, resnik, lin, jiang_conrath, wpath)
}

# Each option's measure and its greatest value.
_OPTIONS = {"alpha": ("li", math.inf), "beta": ("li", math.inf), "k": ("wpath", 1.0)}


def choose_measure(measure: str | Measure, **options: float | None) -> Measure:
    """The measure of that name, with the options that are not None. A function is its own measure."""
    function = MEASURES.get(measure.lower().replace("_", "-")) if isinstance(measure, str) else measure
    if not callable(function):
        raise SpecError(f"There is no measure {measure!r}. Choose from: {', '.join(MEASURES)}.")
    given = {name: value for name, value in options.items() if value is not None}
    for name, value in given.items():
        owner, most = _OPTIONS[name]
        if function is not MEASURES[owner]:
            raise SpecError(f"The option {name} belongs to the measure {owner}. Drop it, or give measure={owner}.")
        if not (math.isfinite(value) and 0 <= value <= most):
            limits = "0 or more" if math.isinf(most) else f"from 0 to {most:g}"
            raise SpecError(f"The option {name}={value} of the measure {owner} must be a finite number, {limits}.")
    return functools.partial(function, **given) if given else function


def apply_measure(measure: Measure, pairs: Pairs) -> Scores:
    """The score of each pair. A concept scores 1 with itself, even where the formula divides by zero."""
    with np.errstate(divide="ignore", invalid="ignore"):
        values = measure(pairs)
    name = getattr(measure, "__name__", "given")
    try:
        scores: Scores = np.where(
            pairs.length == 0, 1.0, np.broadcast_to(np.asarray(values, float), pairs.length.shape)
        )
    except (TypeError, ValueError):
        raise PartError(f"The measure {name} must return an array of numbers, shaped like pairs.length.") from None
    for extreme in (scores.min(initial=0.0), scores.max(initial=1.0)):
        if not abs(extreme - 0.5) <= 0.5 + 1e-9:
            raise PartError(f"The measure {name} gave the score {extreme}. Scale its scores to run from 0 to 1.")
    return scores
