"""The measures of how alike two concepts are, from 0 to 1."""

import functools
import inspect
import math
import traceback
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from recoskq import PartError, SpecError
from recoskq.toolkit import FunctionInFile
from recoskq_taxonomies.concept_pairs import Pairs, Scores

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
    """Leacock and Chodorow's -log((l + 1) / (2D + 1)), divided by its greatest value so that it ends at 1."""
    return 1 - np.log1p(pairs.length, dtype=np.float64) / math.log1p(2 * pairs.greatest_depth)


def resnik(pairs: Pairs) -> ArrayLike:
    return pairs.common_information


def lin(pairs: Pairs) -> ArrayLike:
    return 2 * pairs.common_information / (pairs.keyword_information + pairs.term_information)


def jiang_conrath(pairs: Pairs) -> ArrayLike:
    """One minus half of Jiang and Conrath's distance, which runs from 0 to 2."""
    return 1 - (pairs.keyword_information + pairs.term_information - 2 * pairs.common_information) / 2


def wpath(pairs: Pairs, *, k: float = 0.8) -> ArrayLike:
    return 1 / (1 + pairs.length * k**pairs.common_information)


MEASURES: dict[str, Measure] = {
    measure.__name__.replace("_", "-"): measure
    for measure in (closeness, li, path, wu_palmer, leacock_chodorow, resnik, lin, jiang_conrath, wpath)
}

# For each option, the measure that it belongs to and the greatest value that it may have.
_OPTIONS = {"alpha": ("li", math.inf), "beta": ("li", math.inf), "k": ("wpath", 1.0)}


def choose_measure(measure: str | Measure, **options: float | None) -> Measure:
    """The measure that a name, `file.py:name` or a function gives, with the options that are not None."""
    function: Measure | str | None = measure
    if isinstance(measure, str):
        is_in_file = ".py:" in measure or measure.endswith(".py")
        function = FunctionInFile(measure) if is_in_file else MEASURES.get(measure.lower().replace("_", "-"))
    if not callable(function):
        raise SpecError(
            f"There is no measure {measure!r}. Choose from: {', '.join(MEASURES)}; or give your own as FILE.py:NAME."
        )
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
    name, is_same = getattr(measure, "__name__", "given"), pairs.length == 0
    try:
        with np.errstate(divide="ignore", invalid="ignore"):
            values = measure(pairs)
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        raise PartError(
            f"The measure {name} raised {error!r}{_last_line(error)}. "
            "It must take one argument, pairs, whose fields are NumPy arrays, and return their scores."
        ) from error
    try:
        # NumPy would read the None of a forgotten `return` as NaN.
        given = np.asarray(values).astype(float, casting="same_kind", copy=False)
        scores: Scores = np.where(is_same, 1.0, np.broadcast_to(given, is_same.shape))
    except (TypeError, ValueError):
        raise PartError(f"The measure {name} must return an array of numbers, shaped like pairs.length.") from None
    for extreme in (scores.min(initial=0.0), scores.max(initial=1.0)):
        if math.isnan(extreme):
            raise PartError(
                f"The measure {name} gave the score nan. Return a number from 0 to 1 for every pair: "
                "look for 0 / 0, or the root or logarithm of a negative number."
            )
        if not abs(extreme - 0.5) <= 0.5 + 1e-9:
            raise PartError(f"The measure {name} gave the score {extreme}. Scale its scores to run from 0 to 1.")
    return scores


def _last_line(error: BaseException) -> str:
    """Where the error arose in the measure's own file, which is the first one that it passed outside recoskq."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    ours = inspect.getfile(FunctionInFile)
    file = next((frame.filename for frame in frames if frame.filename != ours), None)
    lines = [frame.lineno for frame in frames if frame.filename == file]
    return f" at line {lines[-1]}" if lines else ""
