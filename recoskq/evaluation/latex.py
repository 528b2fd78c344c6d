"""Sets a table in LaTeX."""

import re
from collections.abc import Sequence

from recoskq.evaluation.tables import Cell, Table
from recoskq.text import printable

# A float cannot break across pages, so a longer table becomes several.
_LINES_A_FLOAT = 36

_ESCAPES = str.maketrans(
    {
        **{mark: f"\\{mark}" for mark in "&%$#_{}"},
        # After a line break, these would be read as its options.
        **{mark: f"{{{mark}}}" for mark in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "·": r"\textperiodcentered{}",
        "–": r"\textendash{}",
    }
)


def escaped(text: str) -> str:
    return re.sub("-(?=-)", "-{}", printable(text).translate(_ESCAPES))


def as_latex(table: Table, subject: str, label: str, caveats: Sequence[str] = ()) -> str:
    """Floats for `\\input`. `subject` begins the caption, and the `caveats` stand below the table."""
    step = _LINES_A_FLOAT // max(len(_lines(row, table.labels)) for row in table.rows)
    lines = [r"% Needs \usepackage{booktabs,graphicx}."]
    for start in range(0, len(table.rows), step):
        title = table.title if table.title.endswith("?") else f"{table.title}."
        caption = escaped(f"{subject}. {title} {'Continued.' if start else table.note}")
        lines += [
            r"\begin{table}[htbp]",
            r"\centering\small",
            rf"\caption{{{caption}}}" + rf"\label{{tab:{label}}}" * (not start) + r"\smallskip",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{'l' * table.labels}{'r' * (len(table.header) - table.labels)}}}",
            r"\toprule",
            _line([escaped(title) for title in table.header]),
            r"\midrule",
            *(line for row in table.rows[start : start + step] for line in _lines(row, table.labels)),
            r"\bottomrule",
            r"\end{tabular}}",
            *[rf"\par\smallskip\parbox{{\linewidth}}{{\footnotesize {escaped(' '.join(caveats))}}}"] * bool(caveats),
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"


def _lines(row: list[Cell], labels: int) -> list[str]:
    """The values, and below them any intervals."""
    texts = [escaped(cell.text) if column < labels else _numeric(cell.text) for column, cell in enumerate(row)]
    lines = [_line([rf"\textbf{{{text}}}" if cell.is_bold else text for text, cell in zip(texts, row, strict=True)])]
    if any(cell.interval for cell in row):
        lines[0] += "[-0.5ex]"
        lines.append(_line([cell.interval and rf"{{\scriptsize {_numeric(cell.interval)}}}" for cell in row]))
    return lines


def _numeric(text: str) -> str:
    return escaped(text).replace("-", "$-$")


def _line(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"
