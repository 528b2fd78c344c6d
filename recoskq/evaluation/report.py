"""The report: one HTML page with its plots inline, and no script."""

from collections.abc import Sequence

import jinja2

from recoskq.evaluation import charts
from recoskq.evaluation.findings import Findings, Row
from recoskq.evaluation.terminal import failure_line, number


def as_html(findings: Sequence[Findings], failures: Sequence[Row], record: Row) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("recoskq.evaluation"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.globals["charts"] = charts
    templates.filters |= {"number": number, "failure_line": failure_line}
    return templates.get_template("report.html").render(sections=findings, failures=failures, record=record)
