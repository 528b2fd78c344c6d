"""The report: one HTML page with its figures inline, and no script."""

from collections.abc import Mapping, Sequence

import jinja2

from recoskq.evaluation.drawing import MOST_DRAWN, inline_svg
from recoskq.evaluation.findings import Findings, Row
from recoskq.evaluation.tables import tables_of
from recoskq.evaluation.terminal import best_line, failure_line, number


def as_html(findings: Sequence[Findings], record: Row, svgs: Mapping[tuple[str, str], bytes]) -> str:
    """`svgs` has each figure by its section's stem and its kind."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("recoskq.evaluation"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters |= {"number": number, "failure_line": failure_line, "best_line": best_line, "tables": tables_of}
    figures = {key: inline_svg(svg) for key, svg in svgs.items()}
    page = templates.get_template("report.html")
    return page.render(sections=findings, record=record, figures=figures, most_drawn=MOST_DRAWN)
