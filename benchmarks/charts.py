"""Draws the charts of docs/benchmarks.md from the tables in docs/benchmarks/, so that each figure is written once.

    python benchmarks/charts.py

With --check, it only says which charts no longer show their table.
"""

import argparse
import html
import json
import re
import sys
from pathlib import Path
from typing import NamedTuple

DOCS = Path(__file__).parents[1] / "docs"
OURS, THEIRS = "#0b6bcb", "#b3541e"


class Chart(NamedTuple):
    """A row for each label. It has either two times, ours and a rival's, or one share."""

    name: str
    axis: str
    rows: dict[str, list[float]]
    rival: str = ""
    baselines: int = 0  # how many of the last shares are not ours


def table(page: str, heading: str) -> list[list[str]]:
    """The cells of the page's first table whose header holds that text, without their markup."""
    text = (DOCS / "benchmarks" / f"{page}.md").read_text(encoding="utf-8")
    found = re.search(rf"^\|.*{re.escape(heading)}.*\n\|[-|: ]+\n((?:\|.*\n)+)", text, re.MULTILINE)
    if not found:
        sys.exit(f"docs/benchmarks/{page}.md has no table with {heading!r} in its header. Update `charts` to match.")
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in re.sub("[`*]", "", found[1]).splitlines()]


def numbers(*cells: str) -> list[float]:
    return [float(number) for number in re.findall(r"[\d.]+", " ".join(cells).replace(",", ""))]


def charts() -> list[Chart]:
    cells = sorted(table("search", "The peer, ms"), key=lambda row: numbers(row[0]))
    searches = {"{1} {0} keywords".format(*row[0].split("-")): numbers(row[1], row[2]) for row in cells}
    trips = sorted(table("trips", "CP-SAT's median"), key=lambda row: numbers(row[0]))
    languages = [row for row in table("understanding", "Sentences | Count | Right") if row[0] != "The ten others"]
    descriptions = {row[0]: numbers(row[1]) for row in table("understanding", "A denial") if "The same" not in row[0]}
    milliseconds = "Median CPU milliseconds, on a logarithmic scale. Less is better."
    return [
        Chart("search", milliseconds, searches, rival="The fastest public solver that we know"),
        Chart("trips", milliseconds, {row[0]: numbers(row[1], row[3]) for row in trips}, rival="OR-Tools CP-SAT"),
        Chart("sentences", "Sentences that get the right stops", {row[0]: numbers(row[2]) for row in languages}),
        Chart("descriptions", "Wishes whose first answer is right", descriptions, baselines=3),
    ]


def file_of(chart: Chart) -> Path:
    return DOCS / "images" / f"{chart.name}.svg"


def is_current(chart: Chart) -> bool:
    """A chart's file holds its figures as its description."""
    return json.dumps(chart.rows) in html.unescape(file_of(chart).read_text(encoding="utf-8"))


def draw(chart: Chart) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "recoskq", "font.size": 10})
    figure = Figure(figsize=(8, 1 + 0.25 * len(chart.rows)), layout="constrained")
    axes, labels = figure.subplots(), list(chart.rows)
    first, *second = zip(*chart.rows.values(), strict=True)
    if second:
        axes.hlines(labels, first, second[0], color="#cccccc", zorder=1)
        axes.scatter(first, labels, color=OURS, label="recoskq")
        axes.scatter(second[0], labels, color=THEIRS, marker="s", label=chart.rival)
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:,g}")
        figure.legend(loc="outside upper center", ncols=2, frameon=False)
    else:
        colours = [OURS] * (len(labels) - chart.baselines) + [THEIRS] * chart.baselines
        axes.barh(labels, first, height=0.6, color=colours)
        axes.set_xlim(0, 1)
        axes.xaxis.set_major_formatter("{x:.0%}")
    axes.invert_yaxis()
    axes.set(xlabel=chart.axis, axisbelow=True)
    axes.grid(axis="x", color="#e6e6e6")
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.tick_params(axis="y", length=0)
    figure.savefig(file_of(chart), metadata={"Description": json.dumps(chart.rows), "Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--check", action="store_true")
    if not parser.parse_args().check:
        for chart in charts():
            draw(chart)
    elif stale := [chart.name for chart in charts() if not is_current(chart)]:
        sys.exit(f"These charts differ from their tables: {', '.join(stale)}. Run: python benchmarks/charts.py")


if __name__ == "__main__":
    main()
