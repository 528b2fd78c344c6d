"""The figures of a section."""

import itertools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from recoskq.evaluation.best import OF_THE_SEARCH, quality_metric
from recoskq.evaluation.drawing import MOST_DRAWN, figure_with_panels, named_rows, series, styled, wrapped
from recoskq.evaluation.findings import Findings, Row
from recoskq.evaluation.tables import quality_metrics, title_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _logarithmic(axis: Any) -> None:
    from matplotlib import ticker

    axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if _spans_little(axis) else (1,)))
    axis.set_major_formatter("{x:,.10g}")
    axis.set_minor_locator(ticker.NullLocator())


def _spans_little(axis: Any) -> bool:
    """Whether powers of ten would give too few ticks. A range that has no two ticks at all is widened."""
    low, high = axis.get_view_interval()
    if high < 6 * low:
        axis.set_view_interval((low * high / 6) ** 0.5, (low * high * 6) ** 0.5)
    return bool(high < 100 * low)


def _quality(findings: Findings, rows: list[Row]) -> "Figure | None":
    if len(rows) < 2:
        return None
    metrics = quality_metrics(findings.about)[:4]
    figure, panels = named_rows(_names(rows), len(metrics))
    for panel, metric in zip(panels, metrics, strict=True):
        values, lows, highs = (_column(rows, f"{metric}{end}") for end in ("", "_low", "_high"))
        panel.hlines(range(len(rows)), lows, highs, series(0)["color"])
        panel.plot(values, range(len(rows)), linestyle="", clip_on=False, **series(0))
        panel.set(xlim=(0, 1), xlabel=title_of(metric, findings.about))
        panel.set_xticks([0, 0.25, 0.5, 0.75, 1], ["0", "", "0.5", "", "1"])
    return figure


def _tradeoff(findings: Findings, rows: list[Row]) -> "Figure | None":
    """Routes compare only if they serve the same keywords."""
    about, metric = findings.about, quality_metric(findings.about)
    comparable = about["labelled"] and all(row["equal_coverage"] for row in rows)
    if not comparable or any(len({row[each] for row in rows}) < 2 for each in ("route", metric)):
        return None
    # Configurations at one point share a marker, and markers are hollow, so that none hides another.
    points: dict[str, list[Row]] = {}
    for row in rows:
        points.setdefault(" ".join(f"{_column([row], each)[0]:.9g}" for each in ("route", metric)), []).append(row)
    figure, ((panel,),) = figure_with_panels(max(2.6, 0.3 + 0.2 * len(rows)))
    for number, (row, *_) in enumerate(points.values()):
        route, value, low, high = (
            _column([row], each) for each in ("route", metric, f"{metric}_low", f"{metric}_high")
        )
        panel.vlines(route, low, high, series(number)["color"])
        panel.plot(route, value, linestyle="", fillstyle="none", markersize=6, **series(number))
    panel.set(xlabel=f"Mean {title_of('route', about).lower()}", ylabel=title_of(metric, about))
    labels = ["\n= ".join(map(wrapped, _names(own))) for own in points.values()]
    figure.legend(panel.lines, labels, loc="outside right upper")
    return figure


def _ratio(findings: Findings, rows: list[Row]) -> "Figure | None":
    varies_search = any(len(findings.about["settings"][factor]) > 1 for factor in OF_THE_SEARCH)
    if len(rows) < 2 or not varies_search or all(row["ratio"] is None for row in rows):
        return None
    figure, (panel,) = named_rows(_names(rows), 1)
    heights = range(len(rows))
    panel.axvline(1, color="#8a93a0", linestyle=":")
    panel.hlines(heights, _column(rows, "ratio_low"), _column(rows, "ratio_high"), series(0)["color"])
    panel.plot(_column(rows, "ratio"), heights, linestyle="", label="Mean", **series(0))
    panel.plot(_column(rows, "worst_ratio"), heights, "|", color=series(1)["color"], markersize=9, label="Worst")
    panel.set(xlabel="Cost ÷ the optimum")
    figure.legend(loc="outside right upper")
    return figure


def _times(findings: Findings, rows: list[Row]) -> "Figure | None":
    if len(rows) < 2:
        return None
    figure, (panel,) = named_rows(_names(rows), 1)
    for number, (metric, title) in enumerate((("ms", "Repeated"), ("first_ms", "First"))):
        medians, heights = _column(rows, f"{metric}_p50"), [row - 0.17 + 0.34 * number for row in range(len(rows))]
        panel.hlines(heights, medians, _column(rows, f"{metric}_p99"), series(number)["color"])
        panel.plot(medians, heights, linestyle="", label=title, **series(number))
    panel.set(xscale="log", xlabel="Milliseconds, from the median to the 99th percentile")
    _logarithmic(panel.xaxis)
    figure.legend(loc="outside right upper")
    return figure


def _scaling(findings: Findings, rows: list[Row]) -> "Figure | None":
    axes = list(dict.fromkeys(row["axis"] for row in findings.scaling))
    if not axes:
        return None
    metrics = {"ms_p50": "Median, ms", "ms_p99": "99th percentile, ms", "per_second": "Searches a second"}
    figure, panels = figure_with_panels(1.7 * len(axes) + 0.2 * (1 + len(rows) // 2), len(axes), len(metrics))
    for panel, (axis, metric) in zip(panels.flat, itertools.product(axes, metrics), strict=True):
        timed = [row for row in findings.scaling if row["axis"] == axis]
        for number, name in enumerate(_names(rows)):
            own = [row for row in timed if row["configuration"] == name]
            panel.plot(_column(own, "size"), _column(own, metric), **series(number))
        title = "Simultaneous users" if axis == "users" else axis.capitalize()
        panel.set(xscale="log", yscale="log", xlabel=title, ylabel=metrics[metric])
        sizes = sorted({row["size"] for row in timed})
        panel.set_xticks(sizes, [f"{size:,}" for size in sizes])
        panel.set_xticks([], minor=True)
        _logarithmic(panel.yaxis)
    figure.legend(panels[0, 0].lines, list(map(wrapped, _names(rows))), loc="outside lower center", ncols=2)
    return figure


def _names(rows: list[Row]) -> list[str]:
    return [row["configuration"] for row in rows]


def _column(rows: list[Row], name: str) -> list[float]:
    return [float("nan") if row[name] is None else row[name] for row in rows]


FIGURES: dict[str, Callable[[Findings, list[Row]], "Figure | None"]] = {
    "quality": _quality,
    "tradeoff": _tradeoff,
    "ratio": _ratio,
    "times": _times,
    "scaling": _scaling,
}


def figures_of(findings: Findings) -> dict[str, "Figure"]:
    """Those that have something to show, by kind."""
    if len(findings.summary) < 2 and not findings.scaling:
        return {}
    with styled():
        drawn = {kind: draw(findings, findings.summary[:MOST_DRAWN]) for kind, draw in FIGURES.items()}
    return {kind: figure for kind, figure in drawn.items() if figure}
