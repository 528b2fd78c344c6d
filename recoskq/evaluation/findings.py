"""The rows of a study's tables, as the terminal and the report show them."""

from typing import Any, NamedTuple

Row = dict[str, Any]


class Findings(NamedTuple):
    """One section's part of the tables. The first of `summary` is the baseline. `stem` begins its files' names."""

    stem: str
    about: Row
    summary: list[Row]
    comparisons: list[Row]
    scaling: list[Row]


def is_clear(comparison: Row) -> bool:
    """Whether the interval of the difference excludes 0."""
    return comparison["low"] is not None and bool(comparison["low"] > 0 or comparison["high"] < 0)
