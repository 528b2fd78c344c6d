"""A study's results as text."""

import math
from collections.abc import Sequence

from recoskq.errors import listed
from recoskq.evaluation.best import CRITERIA, best_names
from recoskq.evaluation.findings import Findings, Row
from recoskq.exports.render import aligned
from recoskq.text import printable

_HEADER = ("Precision", "Recall", "F1", "nDCG", "Coverage", "Cost", "Ratio", "p50 ms", "p99 ms", "Configuration")


def number(value: float | None, decimals: int | None = None, sign: str = "") -> str:
    """The value as text, with that many decimals, or else with three significant digits and no exponent."""
    if value is None:
        return "–"
    if decimals is None:
        decimals = min(max(2 - math.floor(math.log10(abs(value))), 0), 6) if 0 < abs(value) < math.inf else 0
    return f"{value:{sign if round(value, decimals) else ''}z,.{decimals}f}"


def failure_line(failure: Row) -> str:
    size = f" with {failure['size']:,} {failure['axis']}" if failure["axis"] else ""
    where = f"{failure['configuration']} ({failure['experiment']}, on {failure['data']}{size})"
    return f"{'Left out' if failure['optional'] else 'Failed'}: {where}: {failure['error']}"


def best_line(findings: Findings) -> str:
    """The verdict on an experiment with several configurations."""
    if not (best := findings.about["best"]):
        return "No configuration is better than another."
    names, undecided = best_names(findings.about), best["undecided"]
    # Names such as weights=1,1,0 have commas of their own.
    named = " and ".join(names if len(names) <= 4 else [*names[:3], f"{len(names) - 3} more"])
    lead = f"{'Tied for best' if best['tied'] else 'Best'}: {named}, with {CRITERIA[best['metric']][1]}"
    if not undecided:
        return f"{lead}, clearly ahead of every other."
    others = "any other" if len(undecided) == len(findings.summary) - len(names) else listed(undecided, 4)
    return f"{lead}, but not clearly ahead of {others}."


def as_text(findings: Sequence[Findings], failures: Sequence[Row] = ()) -> str:
    lines = []
    for each in findings:
        about, summary = each.about, each.summary
        if summary:
            count = f"{about['query_count']:,} {'query' if about['query_count'] == 1 else 'queries'}"
            lines.append(f"{about['experiment']}: {count} on {about['data']}")
            lines += aligned([_HEADER, *map(_cells, summary)], right=range(len(_HEADER)))
            lines += [best_line(each), ""] if len(summary) > 1 else [""]
    if not all(row["equal_coverage"] or row["cost"] is None for section in findings for row in section.summary):
        lines.append("A cost in brackets is of other keywords than the first row's, so the two do not compare.")
    lines += dict.fromkeys(f"Caveat: {caveat}" for each in findings if each.summary for caveat in each.about["caveats"])
    lines += map(failure_line, failures)
    return "\n".join(map(printable, lines)).strip()


def _cells(row: Row) -> list[str]:
    cost = number(row["cost"])
    return [
        *(number(row[name], 3) for name in ("precision", "recall", "f1", "ndcg", "coverage")),
        cost if row["equal_coverage"] or row["cost"] is None else f"({cost})",
        number(row["ratio"], 3),
        number(row["ms_p50"]),
        number(row["ms_p99"]),
        row["configuration"],
    ]
