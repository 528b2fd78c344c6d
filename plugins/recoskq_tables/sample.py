"""A source's first rows, by which its columns are judged."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from recoskq import DataError
from recoskq.toolkit import listed, quoted
from recoskq_tables.cells import filled, listed_cells
from recoskq_tables.choices import Choices
from recoskq_tables.source import Batch, Source
from recoskq_tables.sparse import Sparse, has_sparse, numbered
from recoskq_tables.titles import key_of


class Sample:
    """`values` holds each column's first cells that are filled, and `titles` the columns that may have any."""

    def __init__(self, source: Source, batches: Sequence[Batch], is_whole: bool, choices: Choices) -> None:
        self.source, self.choices = source, choices
        self.columns = _joined(batches)
        self.values = {title: filled(column) for title, column in self.columns.items()}
        self.titles = [title for title in self.columns if self.values[title] or not is_whole]

    def error(self, problem: str) -> DataError:
        return DataError(f"{quoted(self.source.name)} {problem}")

    def listing(self) -> str:
        return f"Its columns are: {listed(map(quoted, self.columns), 40)}."

    def named(self, role: str) -> list[str] | None:
        """The columns that the user gave a role."""
        named = self.choices.named(role)
        return None if named is None else [self._find(title, role) for title in named]

    def _find(self, wanted: str, role: str) -> str:
        same = [title for title in self.columns if key_of(title) == key_of(wanted)]
        if wanted not in self.columns and len(same) != 1:
            raise self.error(f"has no column {quoted(wanted)} (--{role}-column). {self.listing()}")
        return wanted if wanted in self.columns else same[0]

    def only(self, role: str, ranks: list[list[str]], flag: str = "") -> list[str]:
        """The surest title for a role, if there is any."""
        best = next(filter(None, ranks), [])
        if len(best) > 1:
            raise self.error(
                f"has several columns for {role}: {listed(map(quoted, best))}. Choose one with --{flag or role}-column."
            )
        return best


def _joined(batches: Sequence[Batch]) -> dict[str, Any]:
    *starts, length = itertools.accumulate((len(batch.lines) for batch in batches), initial=0)
    parts: dict[str, dict[int, Any]] = defaultdict(dict)  # each title's columns, by the row at which they start
    for start, batch in zip(starts, batches, strict=True):
        for title, column in batch.columns.items():
            parts[title][start] = listed_cells(column)

    def whole(own: dict[int, Any]) -> Any:
        if len(own) == len(batches) and not has_sparse(own.values()):
            return list(itertools.chain.from_iterable(own.values()))
        return Sparse({start + row: cell for start, column in own.items() for row, cell in numbered(column)}, length)

    return {title: whole(own) for title, own in parts.items()}
