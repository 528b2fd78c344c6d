"""Columns that few rows fill, as when each record of a JSON file has keys of its own."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

# Records become plain lists, which are faster, if each has no more than this many blank cells on average.
_BLANKS_PER_RECORD = 64


class Sparse(Sequence[Any]):
    """A column of `length` cells, which are None but for `cells`, by row.

    It reads like a list, in time that grows with its length. Code that visits every column should use `cells`.
    """

    __slots__ = ("cells", "length")

    def __init__(self, cells: dict[int, Any], length: int) -> None:
        self.cells, self.length = cells, length

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[Any]:
        return map(self.cells.get, range(self.length))

    def __getitem__(self, rows: Any) -> Any:
        found = range(self.length)[rows]
        return self.cells.get(found) if isinstance(found, int) else list(map(self.cells.get, found))


def columns_of(records: Sequence[Mapping[Any, Any]]) -> dict[str, Any]:
    keys = dict.fromkeys(itertools.chain.from_iterable(records))
    if len(keys) <= _BLANKS_PER_RECORD or (len(keys) - _BLANKS_PER_RECORD) * len(records) <= sum(map(len, records)):
        return {str(key): [record.get(key) for record in records] for key in keys}
    columns: dict[Any, dict[int, Any]] = defaultdict(dict)
    for row, record in enumerate(records):
        for key, value in record.items():
            columns[key][row] = value
    return {str(key): Sparse(cells, len(records)) for key, cells in columns.items()}


def numbered(column: Any) -> Iterator[tuple[int, Any]]:
    """The cells that may be filled, each after its row."""
    return iter(column.cells.items()) if isinstance(column, Sparse) else enumerate(column)


def spread(column: Any, rows: Sequence[int], length: int) -> Sparse:
    """A longer column, in which these cells stand in `rows`."""
    return Sparse({rows[row]: cell for row, cell in numbered(column)}, length)


def converted(column: Any, convert: Callable[[Any], Any]) -> Any:
    """The column after `convert`, which takes and gives a whole column. A sparse one stays sparse."""
    if not isinstance(column, Sparse):
        return convert(column)
    return Sparse(dict(zip(column.cells, convert(list(column.cells.values())), strict=True)), len(column))


def has_sparse(columns: Any) -> bool:
    return Sparse in map(type, columns)


def records_of(columns: Mapping[Any, Any], count: int) -> list[dict[Any, Any]]:
    """The filled cells of each row, by title."""
    records: list[dict[Any, Any]] = [{} for _ in range(count)]
    for title, column in columns.items():
        for row, cell in numbered(column):
            if cell:
                records[row][title] = cell
    return records
