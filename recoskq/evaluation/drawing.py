"""How the figures of all reports look, at the size of a printed page's text, and how they become files."""

import io
import re
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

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
def styled() -> Iterator[None]:
    from matplotlib import style

    with style.context(["default", _STYLE]), warnings.catch_warnings():
        # An SVG leaves such letters to its viewer's fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        yield


def figure_with_panels(height: float, rows: int = 1, columns: int = 1, **shared: Any) -> tuple["Figure", Any]:
    from matplotlib.figure import Figure

    figure = Figure((_WIDTH, height), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **shared)


def wrapped(name: str) -> str:
    return textwrap.fill(printable(name), 44, max_lines=2, placeholder="…")


def series(number: int) -> dict[str, str]:
    """The colour and the marker of the series with this number."""
    return {"color": _COLOURS[number % len(_COLOURS)], "marker": _MARKERS[number % len(_MARKERS)]}


def named_rows(names: Sequence[str], columns: int) -> tuple["Figure", Any]:
    """Panels side by side, with a line for each name."""
    labels = list(map(wrapped, names))
    height = 0.8 + len(names) * (0.3 if any("\n" in label for label in labels) else 0.2)
    figure, (panels,) = figure_with_panels(height, 1, columns, sharey=True)
    panels[0].set_yticks(range(len(names)), labels)
    panels[0].set_ylim(len(names) - 0.5, -0.5)
    for panel in panels:
        panel.tick_params(axis="y", length=0)
    return figure, panels


def rendered(figure: "Figure", format_: str) -> bytes:
    file = io.BytesIO()
    with styled():
        figure.savefig(file, format=format_, metadata=_METADATA[format_])
        # Laying out takes as long as drawing, and need not be done again for another format.
        figure.set_layout_engine(None)
    return file.getvalue()


def inline_svg(svg: bytes) -> str:
    """Within a page, an SVG needs no prologue or namespaces, and takes its size from the style sheet."""
    return re.sub(r'\A.*?<svg [^>]*(viewBox="[^"]*")[^>]*>', r"<svg \1>", svg.decode(), count=1, flags=re.DOTALL)
