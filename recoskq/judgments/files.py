"""The folder that a report is written to."""

import os
from collections.abc import Iterable
from typing import Any

from recoskq.evaluation.drawing import FORMATS, rendered
from recoskq.evaluation.latex import as_latex
from recoskq.evaluation.output_folder import Folder
from recoskq.evaluation.statistics import Estimate
from recoskq.judgments.analysis import Analysis
from recoskq.judgments.figures import figures_of
from recoskq.judgments.ground_truth import GroundTruth
from recoskq.judgments.records import Choice
from recoskq.judgments.report import as_html
from recoskq.judgments.tables import tables_of
from recoskq.judgments.wording import caveats, who

_PARTS = ("alpha", "beta", "omega")


def write_report(analysis: Analysis, output: str | os.PathLike[str]) -> None:
    """It replaces an earlier report, but no file that was edited or that something else wrote."""
    truth, tables = GroundTruth(analysis), tables_of(analysis)
    # Every file is made before any is written, so that one of the user's stops it at the start.
    sheets = {f"{name}.csv": rows for name, rows in _sheets(analysis).items()} | {
        "rated-queries.csv": truth.query_rows()
    }
    texts: dict[str, Iterable[str]] = {f"trec/{name}": lines for name, lines in truth.trec_files() if analysis.ratings}
    notes = [who(analysis), "Intervals are of 95%.", *caveats(analysis)]
    for kind, table in tables.items():
        texts[f"tables/{kind}.tex"] = [as_latex(table, analysis.about["title"], f"judged-{kind}", notes)]
    figures = figures_of(analysis)
    images = {f"figures/{kind}.{end}": rendered(figure, end) for kind, figure in figures.items() for end in FORMATS}
    texts["report.html"] = [as_html(analysis, {kind: images[f"figures/{kind}.svg"] for kind in figures})]

    folder = Folder(output, [*sheets, *texts, *images])
    for name, rows in sheets.items():
        folder.write_table(name, rows)
    for name, lines in texts.items():
        folder.write_lines(name, lines)
    for name, image in images.items():
        folder.write_bytes(name, image)
    folder.remove_outdated(("tables", "figures", "trec"))


def _sheets(analysis: Analysis) -> dict[str, list[dict[str, Any]]]:
    """Every row says whether it is simulated, so that a copied one cannot pass for people's."""
    rows: dict[str, Iterable[dict[str, Any]]] = {
        "choices": map(_choice_row, analysis.choices),
        "ratings": (rating._asdict() for rating in analysis.ratings),
        "preferences": (row._asdict() for row in analysis.preferences),
        "duels": (row._asdict() for row in analysis.duels),
        "agreement": ({"judgments": name, **row._asdict()} for name, row in analysis.agreements.items()),
        "predictions": (row._asdict() for row in analysis.predictions),
        "weights": (fit._asdict() | dict(zip(_PARTS, fit.weights, strict=True)) for fit in analysis.fits),
    }
    return {name: [_flat(row) | {"simulated": bool(analysis.simulation)} for row in own] for name, own in rows.items()}


def _flat(row: dict[str, Any]) -> dict[str, Any]:
    cells: dict[str, Any] = {}
    for name, value in row.items():
        if isinstance(value, Estimate):
            cells |= {name: value.value, f"{name}_low": value.low, f"{name}_high": value.high}
        elif not isinstance(value, tuple):
            cells[name] = value
    return cells


def _choice_row(choice: Choice) -> dict[str, Any]:
    """A choice as the participant saw it, with A on the left."""
    a, b = (choice.first, choice.second) if choice.first_on_left else (choice.second, choice.first)
    side = "same" if choice.share == 0.5 else "a" if choice.share == choice.first_on_left else "b"
    row: dict[str, Any] = {"participant": choice.participant, "query": choice.query, "pair": choice.pair}
    row |= {"choice": side, "seconds": choice.seconds, "targeted": choice.targeted}
    for letter, group in (("a", a), ("b", b)):
        row[f"{letter}_configurations"] = " | ".join(group.configurations)
        row[f"{letter}_places"] = " | ".join(stop["id"] for stop in group.shown["stops"])
        row[f"{letter}_route"] = group.shown["length"]
    return row
