"""A source's first rows, by which its columns are judged."""

import itertools
from collections.abc import Sequence
from typing import Any

from recoskq import DataError, listed, quoted
from recoskq_tables.cells import filled, listed_cells
from recoskq_tables.choices import Choices
from recoskq_tables.source import Batch, Source
from recoskq_tables.titles import key_of


class Sample:
    """`values` holds each column's first cells that are filled, and `titles` the columns that may have any."""

    def __init__(self, source: Source, batches: Sequence[Batch], is_whole: bool, choices: Choices) -> None:
        self.source, self.choices = source, choices
        self.columns: dict[str, list[Any]] = {}
        for title in dict.fromkeys(title for batch in batches for title in batch.columns):
            parts = (listed_cells(batch.columns.get(title, [None] * len(batch.lines))) for batch in batches)
            self.columns[title] = list(itertools.chain.from_iterable(parts))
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
