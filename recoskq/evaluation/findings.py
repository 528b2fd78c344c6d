"""The rows of a study's tables, as the terminal and the report show them."""

from typing import Any, NamedTuple

Row = dict[str, Any]


class Findings(NamedTuple):
    """One section's part of the tables. The first of `summary` is the baseline."""

    about: Row
    summary: list[Row]
    comparisons: list[Row]
    scaling: list[Row]
