"""The tables of a section, as text that the report and LaTeX both set."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, TypeVar

from recoskq.evaluation.best import best_names, quality_metric
from recoskq.evaluation.findings import Findings, Row, is_clear
from recoskq.evaluation.terminal import number

_Source = TypeVar("_Source")

_TITLES = {"f1": "F1", "ndcg": "nDCG"}
_LENGTHS = ("reach", "spread", "farthest", "route")


class Cell(NamedTuple):
    text: str
    interval: str = ""
    is_bold: bool = False


class Table(NamedTuple):
    """The first `labels` columns hold names, and the others numbers."""

    title: str
    note: str
    header: list[str]
    rows: list[list[Cell]]
    labels: int = 1


def title_of(metric: str, about: Row) -> str:
    title = _TITLES.get(metric, metric.capitalize())
    if metric == "ndcg":
        return f"{title}@{about['depth']}"
    return f"{title} (m)" if metric in _LENGTHS and not about["planar"] else title


def quality_metrics(about: Row) -> list[str]:
    return ["precision", "recall", "f1", "ndcg", "coverage"] if about["labelled"] else ["coverage"]


def _interval(low: float | None, high: float | None, decimals: int | None, sign: str = "") -> str:
    return "" if low is None else f"{number(low, decimals, sign)} to {number(high, decimals, sign)}"


def _name(row: Row, about: Row) -> Cell:
    return Cell(row["configuration"], is_bold=row["configuration"] in best_names(about))


def _quality(findings: Findings) -> Table:
    about, metrics = findings.about, quality_metrics(findings.about)

    def cell(row: Row, metric: str) -> Cell:
        return Cell(number(row[metric], 3), _interval(row[f"{metric}_low"], row[f"{metric}_high"], 3))

    return Table(
        "Are the places right?" if about["labelled"] else "How many keywords get a place?",
        "With 95% intervals." + " The best, and any tied with it, are bold." * bool(about["best"]),
        ["Configuration", *(title_of(metric, about) for metric in metrics)],
        [[_name(row, about), *(cell(row, metric) for metric in metrics)] for row in findings.summary],
    )


def _paired(findings: Findings, title: str, comparisons: Iterable[Row], labels: list[str]) -> Table:
    about, pairs = findings.about, dict[tuple[str, ...], dict[str, Row]]()
    for row in comparisons:
        pairs.setdefault(tuple(row[label] for label in labels), {})[row["metric"]] = row
    shares = ["f1", "ndcg"] if about["labelled"] else ["coverage"]
    deciding = (about["best"] or {}).get("metric", quality_metric(about))
    metrics = list(dict.fromkeys([*shares, "cost", "farthest", "spread", "route", deciding]))

    def cell(row: Row | None) -> Cell:
        if row is None:
            return Cell(number(None))
        decimals = 4 if row["metric"] in ("cost", "ratio") else 3 if row["metric"] in quality_metrics(about) else None
        interval = _interval(row["low"], row["high"], decimals, "+")
        return Cell(number(row["difference"], decimals, "+"), interval, is_clear(row))

    def alike(own: dict[str, Row]) -> Cell:
        return Cell(number(own["farthest"]["pairs"] if "farthest" in own else 0, 0))

    return Table(
        title,
        "Paired by query, with 95% intervals. Bold ones exclude 0. Costs and lengths are of the queries in which "
        "both matched the same keywords (Alike).",
        [*(label.capitalize() for label in labels), *(title_of(metric, about) for metric in metrics), "Alike"],
        [
            [*map(Cell, names), *(cell(own.get(metric)) for metric in metrics), alike(own)]
            for names, own in pairs.items()
        ],
        len(labels),
    )


def _differences(findings: Findings) -> Table:
    first = findings.summary[0]["configuration"]
    rows = [row for row in findings.comparisons if row["baseline"] == first]
    return _paired(findings, f"Differences from {first}", rows, ["configuration"])


def _pairs(findings: Findings) -> Table:
    rows = [row for row in findings.comparisons if row["baseline"] != findings.summary[0]["configuration"]]
    return _paired(findings, "Differences between the others", rows, ["configuration", "baseline"])


def _groups(findings: Findings) -> Table:
    about, metrics = findings.about, ("cost", "reach", "spread", "semantic", "farthest", "route", "places")

    def cells(row: Row) -> list[str]:
        means = [number(row[metric], 3 if metric == "semantic" else None) for metric in metrics]
        return [
            *(mean if row["equal_coverage"] or not row["answered"] else f"({mean})" for mean in means),
            *(number(row[metric], 3) for metric in ("ratio", "worst_ratio", "at_optimum")),
            f"{row['with_optimum']:,} of {row['answered']:,}",
        ]

    unequal = " Those in brackets are of other keywords than the first row's, and do not compare with it."
    return Table(
        "The groups",
        "Means, each under its own cost function."
        + unequal * any(not row["equal_coverage"] for row in findings.summary),
        ["Configuration", *(title_of(each, about) for each in metrics), "Ratio", "Worst", "At optimum", "Known"],
        [[_name(row, about), *map(Cell, cells(row))] for row in findings.summary],
    )


def _times(findings: Findings) -> Table:
    metrics = ("ms_p50", "ms_p90", "ms_p95", "ms_p99", "first_ms_p50", "first_ms_p99")
    return Table(
        "Time of a search",
        "Percentiles, in milliseconds.",
        ["Configuration", "Repeated p50", "p90", "p95", "p99", "First p50", "p99"],
        [[_name(row, findings.about), *(Cell(number(row[each])) for each in metrics)] for row in findings.summary],
    )


def _scaling(findings: Findings) -> Table:
    def cells(row: Row) -> list[str]:
        times = (number(row[metric]) for metric in ("ms_p50", "ms_p99", "per_second"))
        return [row["configuration"], row["axis"], number(row["size"], 0), *times, number(row["coverage"], 3)]

    header = ["Configuration", "Axis", "Size", "p50 ms", "p99 ms", "Searches a second", "Coverage"]
    return Table("Scaling", "Repeated searches.", header, [list(map(Cell, cells(row))) for row in findings.scaling], 2)


TABLES: dict[str, Callable[[Findings], Table]] = {
    "quality": _quality,
    "differences": _differences,
    "pairs": _pairs,
    "groups": _groups,
    "times": _times,
    "scaling": _scaling,
}


def with_rows(makers: Mapping[str, Callable[[_Source], Table]], source: _Source) -> dict[str, Table]:
    """The tables that have rows, by kind."""
    return {kind: table for kind, make in makers.items() if (table := make(source)).rows}


def tables_of(findings: Findings) -> dict[str, Table]:
    return with_rows(TABLES, findings) if findings.summary else {}
