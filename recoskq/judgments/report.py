"""The report: one HTML page in the style of a study's, with its figures inline and no script."""

from collections.abc import Mapping

import jinja2

from recoskq.evaluation.drawing import inline_svg
from recoskq.evaluation.terminal import number
from recoskq.judgments.analysis import Analysis
from recoskq.judgments.tables import tables_of
from recoskq.judgments.wording import caveats, verdicts, who


def as_html(analysis: Analysis, svgs: Mapping[str, bytes]) -> str:
    """`svgs` has each figure by its kind."""
    folders = [jinja2.PackageLoader(f"recoskq.{name}") for name in ("judgments", "evaluation")]
    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader(folders), autoescape=True, undefined=jinja2.StrictUndefined
    )
    templates.filters["number"] = number
    return templates.get_template("judgments.html").render(
        analysis=analysis,
        about=analysis.about,
        who=who(analysis),
        verdicts=verdicts(analysis),
        caveats=caveats(analysis),
        tables=tables_of(analysis),
        figures={kind: inline_svg(svg) for kind, svg in svgs.items()},
    )
