"""The report: one HTML page with its plots inline, and no script."""

from typing import TYPE_CHECKING

import jinja2

from recoskq.evaluation import charts
from recoskq.evaluation.terminal import failure_line, number

if TYPE_CHECKING:
    from recoskq.evaluation.results import Results


def as_html(results: "Results") -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("recoskq.evaluation"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.globals["charts"] = charts
    templates.filters |= {"number": number, "failure_line": failure_line}
    return templates.get_template("report.html").render(results=results, record=results.record)
