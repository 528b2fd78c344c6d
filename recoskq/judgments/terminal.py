"""An analysis as text."""

from recoskq.evaluation.tables import Cell
from recoskq.exports.render import aligned
from recoskq.judgments.analysis import Analysis
from recoskq.judgments.tables import tables_of
from recoskq.judgments.wording import caveats, verdicts, who
from recoskq.text import printable


def as_text(analysis: Analysis) -> str:
    lines = [f"{analysis.about['title']}: {who(analysis)}", *verdicts(analysis)]
    for kind, table in tables_of(analysis).items():
        # Many configurations make hundreds of duels, which only the report has room for.
        if kind != "duels":
            # The name goes last, since only that column is never cut.
            rows = [[*row[1:], row[0]] for row in (table.header, *([*map(_text, row)] for row in table.rows))]
            lines += ["", table.title, *aligned(rows, right=())]
    if analysis.choices:
        lines += ["", "In brackets are 95% intervals.", *caveats(analysis)]
    return "\n".join(map(printable, lines))


def _text(cell: Cell) -> str:
    return f"{cell.text} ({cell.interval})" if cell.interval else cell.text
