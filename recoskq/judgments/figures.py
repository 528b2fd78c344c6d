"""The figures of an analysis: estimates as dots, with their intervals as lines."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from recoskq.evaluation.drawing import MOST_DRAWN, named_rows, series, styled
from recoskq.evaluation.statistics import Estimate
from recoskq.judgments.analysis import Analysis

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def figures_of(analysis: Analysis) -> dict[str, "Figure"]:
    """Those that have something to show, by kind."""
    if not analysis.choices:
        return {}
    note = ", simulated participants" * bool(analysis.simulation)
    shares = {row.configuration: row.share for row in analysis.preferences}
    with styled():
        figures = {"preferences": _dots(shares, f"Share of choices won{note}", 0.5)}
        if analysis.predictions:
            accuracies = {row.cost: row.accuracy for row in analysis.predictions[:MOST_DRAWN]}
            accuracies |= {f"{fit.cost}, fitted and held out": fit.accuracy for fit in analysis.fits[:1]}
            figures["predictions"] = _dots(accuracies, f"Share of choices predicted{note}", 0.5)
        for fit in analysis.fits[:1]:
            weights = dict(zip(("Reach, α", "Spread, β", "Semantic, ω"), fit.weights, strict=True))
            # Where a part has no weight, the others sum to 1, and so the true ones would not compare.
            is_whole = all(weight.value is not None for weight in fit.weights)
            truth = analysis.simulation["weights"] if analysis.simulation and is_whole else ()
            figures["weights"] = _dots(weights, f"Weight in {fit.cost}{note}", 1 / 3, truth)
    return figures


def _dots(estimates: Mapping[str, Estimate], title: str, neutral: float, truth: Sequence[float] = ()) -> "Figure":
    figure, (panel,) = named_rows(list(estimates), 1)
    values, lows, highs = np.array(list(estimates.values()), float).T
    rows = range(len(estimates))
    panel.axvline(neutral, color="#8a93a0", linestyle=":")
    panel.hlines(rows, lows, highs, series(0)["color"])
    panel.plot(values, rows, linestyle="", clip_on=False, label="Fitted", **series(0))
    if truth:
        panel.plot(truth, rows, "|", color=series(1)["color"], markersize=11, clip_on=False, label="True")
        figure.legend(loc="outside right upper")
    panel.set(xlim=(0, 1), xlabel=title)
    return figure
