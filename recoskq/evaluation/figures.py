"""The figures of a section, at the size of a printed page's text."""

import io
import itertools
import textwrap
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from recoskq.evaluation.best import quality_metric
from recoskq.evaluation.findings import Findings, Row
from recoskq.evaluation.tables import quality_metrics, title_of
from recoskq.text import printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# More configurations than this would be unreadable. The tables have them all.
MOST_DRAWN = 40

_WIDTH = 6.5  # inches

# After Okabe and Ito, so that colour-blind readers can tell them apart. The markers do that in grey print.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#1d2430")
_MARKERS = "os^DvP"

_STYLE: Any = {
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#e3e6eb",
    "legend.frameon": False,
    "lines.markersize": 4,
    "lines.linewidth": 1.2,
    # A name with dollar signs is no formula.
    "text.parse_math": False,
    # Publishers refuse the default, Type 3 fonts.
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "recoskq",
}

# With no date in it, a figure's file changes only if its figures do.
_METADATA: dict[str, dict[str, None]] = {
    "pdf": {"CreationDate": None},
    "svg": dict.fromkeys(("Date", "Creator", "Format", "Type")),
}
FORMATS = tuple(_METADATA)


@contextmanager
def _styled() -> Iterator[None]:
    from matplotlib import style

    with style.context(["default", _STYLE]), warnings.catch_warnings():
        # An SVG leaves such letters to its viewer's fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        yield


def _panels(height: float, rows: int = 1, columns: int = 1, **shared: Any) -> tuple["Figure", Any]:
    from matplotlib.figure import Figure

    figure = Figure((_WIDTH, height), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **shared)


def _label(row: Row) -> str:
    return textwrap.fill(printable(row["configuration"]), 44, max_lines=2, placeholder="…")


def _series(number: int) -> dict[str, str]:
    return {"color": _COLOURS[number % len(_COLOURS)], "marker": _MARKERS[number % len(_MARKERS)]}


def _by_configuration(rows: list[Row], columns: int) -> tuple["Figure", Any]:
    """Panels side by side, with a line for each configuration."""
    labels = list(map(_label, rows))
    height = 0.8 + len(rows) * (0.3 if any("\n" in label for label in labels) else 0.2)
    figure, (panels,) = _panels(height, 1, columns, sharey=True)
    panels[0].set_yticks(range(len(rows)), labels)
    panels[0].set_ylim(len(rows) - 0.5, -0.5)
    for panel in panels:
        panel.tick_params(axis="y", length=0)
    return figure, panels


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
    figure, panels = _by_configuration(rows, len(metrics))
    for panel, metric in zip(panels, metrics, strict=True):
        values, lows, highs = (_column(rows, f"{metric}{end}") for end in ("", "_low", "_high"))
        panel.hlines(range(len(rows)), lows, highs, _COLOURS[0])
        panel.plot(values, range(len(rows)), linestyle="", clip_on=False, **_series(0))
        panel.set(xlim=(0, 1), xlabel=title_of(metric, findings.about))
        panel.set_xticks([0, 0.25, 0.5, 0.75, 1], ["0", "", "0.5", "", "1"])
    return figure


def _tradeoff(findings: Findings, rows: list[Row]) -> "Figure | None":
    """Routes compare only if they serve the same keywords."""
    about, metric = findings.about, quality_metric(findings.about)
    comparable = about["labelled"] and all(row["equal_coverage"] for row in rows)
    if not comparable or any(len({row[each] for row in rows}) < 2 for each in ("route", metric)):
        return None
    figure, ((panel,),) = _panels(max(2.6, 0.3 + 0.2 * len(rows)))
    for number, row in enumerate(rows):
        route, value, low, high = (
            _column([row], each) for each in ("route", metric, f"{metric}_low", f"{metric}_high")
        )
        panel.vlines(route, low, high, _series(number)["color"])
        panel.plot(route, value, linestyle="", **_series(number))
    panel.set(xlabel=f"Mean {title_of('route', about).lower()}", ylabel=title_of(metric, about))
    figure.legend(panel.lines, list(map(_label, rows)), loc="outside right upper")
    return figure


def _times(findings: Findings, rows: list[Row]) -> "Figure | None":
    if len(rows) < 2:
        return None
    figure, (panel,) = _by_configuration(rows, 1)
    for number, (metric, title) in enumerate((("ms", "Repeated"), ("first_ms", "First"))):
        medians, heights = _column(rows, f"{metric}_p50"), [row - 0.17 + 0.34 * number for row in range(len(rows))]
        panel.hlines(heights, medians, _column(rows, f"{metric}_p99"), _COLOURS[number])
        panel.plot(medians, heights, linestyle="", label=title, **_series(number))
    panel.set(xscale="log", xlabel="Milliseconds, from the median to the 99th percentile")
    _logarithmic(panel.xaxis)
    figure.legend(loc="outside right upper")
    return figure


def _scaling(findings: Findings, rows: list[Row]) -> "Figure | None":
    axes = list(dict.fromkeys(row["axis"] for row in findings.scaling))
    if not axes:
        return None
    metrics = {"ms_p50": "Median, ms", "ms_p99": "99th percentile, ms", "per_second": "Searches a second"}
    figure, panels = _panels(1.7 * len(axes) + 0.2 * (1 + len(rows) // 2), len(axes), len(metrics))
    for panel, (axis, metric) in zip(panels.flat, itertools.product(axes, metrics), strict=True):
        timed = [row for row in findings.scaling if row["axis"] == axis]
        for number, name in enumerate(row["configuration"] for row in rows):
            own = [row for row in timed if row["configuration"] == name]
            panel.plot(_column(own, "size"), _column(own, metric), **_series(number))
        title = "Simultaneous users" if axis == "users" else axis.capitalize()
        panel.set(xscale="log", yscale="log", xlabel=title, ylabel=metrics[metric])
        sizes = sorted({row["size"] for row in timed})
        panel.set_xticks(sizes, [f"{size:,}" for size in sizes])
        panel.set_xticks([], minor=True)
        _logarithmic(panel.yaxis)
    figure.legend(panels[0, 0].lines, list(map(_label, rows)), loc="outside lower center", ncols=2)
    return figure


def _column(rows: list[Row], name: str) -> list[float]:
    return [float("nan") if row[name] is None else row[name] for row in rows]


FIGURES: dict[str, Callable[[Findings, list[Row]], "Figure | None"]] = {
    "quality": _quality,
    "tradeoff": _tradeoff,
    "times": _times,
    "scaling": _scaling,
}


def figures_of(findings: Findings) -> dict[str, "Figure"]:
    """Those that have something to show, by kind."""
    if len(findings.summary) < 2 and not findings.scaling:
        return {}
    with _styled():
        drawn = {kind: draw(findings, findings.summary[:MOST_DRAWN]) for kind, draw in FIGURES.items()}
    return {kind: figure for kind, figure in drawn.items() if figure}


def rendered(figure: "Figure", format_: str) -> bytes:
    file = io.BytesIO()
    with _styled():
        figure.savefig(file, format=format_, metadata=_METADATA[format_])
        # Laying out takes as long as drawing, and need not be done again for another format.
        figure.set_layout_engine(None)
    return file.getvalue()
