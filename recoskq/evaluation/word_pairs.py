"""Files of word pairs with people's ratings, and how well scores agree with them."""

import csv
import math
import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recoskq.data.text_file import TextFile
from recoskq.errors import DataError, quoted
from recoskq.text import fold

_DELIMITERS = "\t;,| "
_SAMPLE = 50
_LEAST_PAIRS = 3
_LONGEST_LINE = 10_000


class Pair(NamedTuple):
    keyword: str
    term: str
    rating: float


def read_pairs(path: str | os.PathLike[str]) -> list[Pair]:
    """Read a file in which a line has two words and then a rating.

    A header, comments after `#` and further columns are passed over.
    """
    file = TextFile(path)
    lines = [(number, line) for number, line in enumerate(file.lines(), 1) if not line.lstrip().startswith("#")]
    layouts = Counter((mark, _columns(_cells(line, mark))) for _, line in lines[:_SAMPLE] for mark in _DELIMITERS)
    fitting = ((mark, columns) for (mark, columns), _ in layouts.most_common() if columns)
    delimiter, columns = next(fitting, ("", None))
    pairs, has_header = [], False
    for number, line in lines if columns else ():
        cells = _cells(line, delimiter)
        keyword, term, rating = (cells[column] if column < len(cells) else "" for column in columns or ())
        if fold(keyword) and fold(term) and (value := _rating(rating)) is not None:
            pairs.append(Pair(keyword, term, value))
        elif any(cells) and (pairs or has_header):
            raise DataError(f"{file.shown}, line {number}: {quoted(line.strip())} is not two words and a rating.")
        else:
            # Titles may stand above the header, which is the first line to fill the rating's column.
            has_header = has_header or bool(rating)
    if len(pairs) < _LEAST_PAIRS:
        raise DataError(
            f"{file.shown} has {len(pairs)} rated pairs. Give at least {_LEAST_PAIRS} lines such as: gem,jewel,3.84"
        )
    return pairs


def _cells(line: str, delimiter: str) -> list[str]:
    records = csv.reader([line[:_LONGEST_LINE].strip(" \r\n")], delimiter=delimiter, skipinitialspace=True)
    return [cell.strip() for cell in next(records, [])]


def _columns(cells: list[str]) -> tuple[int, int, int] | None:
    """Where the first two words stand, and the first number after them."""
    words = [column for column, cell in enumerate(cells) if cell and _rating(cell) is None]
    later = range(words[1] + 1, len(cells)) if len(words) > 1 else ()
    return next(((words[0], words[1], column) for column in later if _rating(cells[column]) is not None), None)


def _rating(cell: str) -> float | None:
    with suppress(ValueError):
        # `float` would accept "Infinity", which here is a word.
        if math.isfinite(rating := float(cell.replace(",", "."))):
            return rating
    return None


def pearson(one: Sequence[float] | NDArray[np.float64], other: Sequence[float] | NDArray[np.float64]) -> float | None:
    """Pearson's correlation, or None if either side does not vary."""
    return float(np.corrcoef(one, other)[0, 1]) if len(set(one)) > 1 and len(set(other)) > 1 else None


def spearman(one: Sequence[float], other: Sequence[float]) -> float | None:
    return pearson(_ranks(one), _ranks(other))


def _ranks(values: Sequence[float]) -> NDArray[np.float64]:
    """The rank of each value. Equal values share the mean of their ranks."""
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")) / 2
