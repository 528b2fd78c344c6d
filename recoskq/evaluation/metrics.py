"""Sums a configuration's rows up, and compares two configurations query by query."""

from typing import Any

import numpy as np

from recoskq.evaluation.statistics import Bootstrap, Shares, percentiles, ratio
from recoskq.kernels.appraise import TIE

QUALITY = ("precision", "recall", "f1", "ndcg", "coverage")
GROUP = ("cost", "reach", "spread", "semantic", "nearest", "farthest", "route", "places")

# An unmatched keyword costs nothing and takes no time, so these compare only where the same keywords matched.
_AT_EQUAL_COVERAGE = (*GROUP, "ratio", "ms")
COMPARED = (*QUALITY, *_AT_EQUAL_COVERAGE, "first_ms")

# The settings that define a metric. Under other values it is another quantity, and is not compared.
_DEFINED_BY = {"cost": ("cost", "weights", "scale", "semantic"), "reach": ("cost",), "semantic": ("semantic",)}


class Measured:
    """One configuration's results, as what each query adds to the numerator and the denominator of each metric."""

    def __init__(self, rows: list[dict[str, Any]], settings: dict[str, Any]) -> None:
        self._rows, self._settings = rows, settings
        # For each query, a bit for each keyword that has a place.
        self._covered = np.array(
            [sum((each["place"] is not None) << bit for bit, each in enumerate(row["verdicts"])) for row in rows]
        )
        keywords, matched, answerable, correct = map(self._column, ("keywords", "matched", "answerable", "correct"))
        ones, ratios = np.ones(len(rows)), self._column("ratio")
        fractions = {
            "precision": (correct, matched),
            "recall": (correct, answerable),
            "f1": (2 * correct, matched + answerable),
            "ndcg": (self._column("ndcg") * answerable, answerable),
            "coverage": (matched, keywords),
            **{name: (self._column(name), ones) for name in (*_AT_EQUAL_COVERAGE, "first_ms")},
            "at_optimum": (ratios == 1, ~np.isnan(ratios)),
            "proved": ([row["status"] == "optimal" for row in rows], matched > 0),
        }
        self._shares = {name: _defined(np.array(pair, float).T) for name, pair in fractions.items()}

    def _column(self, name: str) -> Shares:
        return np.array([row[name] for row in self._rows], float)

    def covers_as(self, other: "Measured") -> bool:
        return np.array_equal(self._covered, other._covered)

    def summary(self, bootstrap: Bootstrap) -> dict[str, Any]:
        summary: dict[str, Any] = {"answered": int(np.count_nonzero(self._covered))}
        for name in (*QUALITY, "ratio"):
            summary |= zip((name, f"{name}_low", f"{name}_high"), bootstrap.estimate(self._shares[name]), strict=True)
        ratios = [row["ratio"] for row in self._rows if row["ratio"] is not None]
        return summary | {
            **{name: ratio(self._shares[name]) for name in (*GROUP, "proved", "at_optimum")},
            "worst_ratio": max(ratios, default=None),
            "with_optimum": len(ratios),
            **percentiles("ms", [row["ms"] for row in self._rows]),
            **percentiles("first_ms", [row["first_ms"] for row in self._rows]),
        }

    def compare(self, baseline: "Measured", name: str, bootstrap: Bootstrap) -> dict[str, Any] | None:
        """The paired difference in a metric, if it means the same in both and some query defines it."""
        if any(self._settings[factor] != baseline._settings[factor] for factor in _DEFINED_BY.get(name, ())):
            return None
        own, other = self._shares[name], baseline._shares[name]
        if name in _AT_EQUAL_COVERAGE:
            both = ((self._covered == baseline._covered) & (own[:, 1] > 0) & (other[:, 1] > 0))[:, None]
            # Values that differ only by rounding count as equal, since rounding may always fall the same way.
            own, other = np.where(np.isclose(own, other, TIE, 0), other, own) * both, other * both
        difference, low, high = bootstrap.difference(own, other)
        if difference is None:
            return None
        return {
            "metric": name,
            "pairs": int(np.count_nonzero(own[:, 1] + other[:, 1])),
            "value": ratio(own),
            "baseline_value": ratio(other),
            "difference": difference,
            "low": low,
            "high": high,
        }


def _defined(shares: Shares) -> Shares:
    """The shares, with zeros for each query whose value is missing or infinite, so that it adds nothing."""
    return np.where(np.isfinite(shares).all(axis=1, keepdims=True), shares, 0.0)
