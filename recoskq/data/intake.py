"""Collects a source's places batch by batch, so that a reader never holds a Python object for each."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from recoskq.data.annex import Annex
from recoskq.data.columns import Array
from recoskq.data.place_columns import Columns
from recoskq.data.places import Places, RepeatedIds
from recoskq.data.report import Report
from recoskq.errors import DataError, listed, quoted
from recoskq.progress import progress_bar

# The attribute that lists, with semicolons between them, the terms that a place has only as words of its name.
NAME_WORDS = "terms_from_name"


class Intake:
    """Collects a source's places batch by batch, for a reader.

    `source` names the file in messages. `unit` is what its rows' numbers count: line, row or feature.

    The reader fills in `report`: the columns that it uses, and each row that it skips.
    """

    def __init__(self, source: str, *, planar: bool = False, unit: str = "line") -> None:
        self.report, self.planar = Report(source, unit), planar
        self._batches: list[Columns] = []
        self._lines: list[Array] = []
        self._bar: Any = None

    def add(
        self,
        positions: ArrayLike,
        terms: Iterable[Iterable[str]],
        *,
        ids: Iterable[object] | None = None,
        names: Iterable[object] | None = None,
        attributes: Iterable[Mapping[str, object]] | Mapping[str, Sequence[str]] | None = None,
        name_words: Iterable[Iterable[str]] | None = None,
        lines: ArrayLike | None = None,
    ) -> None:
        """Some places, as `Places` takes them, and their numbers in the source. Give ids in all batches or in none.

        `name_words` holds, for each place, those of its terms that were taken from its name for want of a category.
        They match a keyword only if no place has a category that does.
        """
        if not np.size(positions):
            return
        if name_words is not None and any(marks := list(map(";".join, name_words))):
            attributes = _with_marks(attributes, marks)
        self._batches.append(Columns.of(positions, terms, ids, names, attributes))
        self.report.places += len(self._batches[-1].positions)
        if lines is not None:
            self._lines.append(np.asarray(lines, np.uint32))
        if len(self._batches) == 2:
            self._bar = progress_bar("Reading", unit=" places")
        if self._bar is not None:
            self._bar.update(self.report.places - self._bar.n)

    def finish(self, *, credit: str | None = None, annexes: Iterable[Annex] = ()) -> Places:
        """Check the positions and the ids of all that was added, and return the places."""
        if self._bar is not None:
            self._bar.close()
        report, shown = self.report, quoted(self.report.source)
        if not self._batches:
            advice = "It needs at least one, with a position and a keyword."
            raise DataError(" ".join([f"{shown} has no places.", advice, *report.losses()]))
        columns, self._batches = Columns.joined(self._batches), []
        try:
            return Places.of_columns(columns, self.planar, credit, tuple(annexes), (report,)).checked()
        except RepeatedIds as error:
            raise DataError(f"{shown}: {self._with_lines(error)}") from None
        except DataError as error:
            raise DataError(f"{shown}: {error}") from None

    def _with_lines(self, error: RepeatedIds) -> DataError:
        if sum(map(len, self._lines)) != self.report.places:
            return error
        lines, unit = np.concatenate(self._lines), self.report.unit
        return RepeatedIds(error.rows, lambda rows: f" ({unit}s {listed(lines[rows], 4)})")


def _with_marks(attributes: Any, marks: list[str]) -> Any:
    if attributes is None or isinstance(attributes, Mapping):
        return {**(attributes or {}), NAME_WORDS: marks}
    if len(rows := list(attributes)) != len(marks):
        raise DataError(f"There are {len(rows)} attributes but {len(marks)} name_words. Give one for each place.")
    return [{**row, NAME_WORDS: mark} if mark else row for row, mark in zip(rows, marks, strict=True)]
