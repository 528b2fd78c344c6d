"""Finds the header of a CSV file or a sheet, and walks the rows below it a batch at a time."""

import csv
import itertools
import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from recoskq.data.text_file import TextFile
from recoskq.errors import DataError, quoted
from recoskq.limits import MAX_MISSING_CELLS

_DELIMITERS = ",;\t|"

# The outline of a park, as WKT, is longer than the csv module allows by default.
_LONGEST_CELL = 1 << 26

# The most lines of a header, or of a row that is read on its own.
_TALLEST = 10

# Fewer rows than this cost little, however short they are.
_FEW_ROWS = 100

_COORDINATES = re.compile(r"-?\d+[.,]\d+(, ?-?\d+[.,]\d+)?|\d{6,}")


class Rows(NamedTuple):
    """A batch of a table's rows, held as columns, with their line numbers.

    `faults` says, by line number, why a row's cells do not fit the header.
    """

    lines: Sequence[int]
    columns: Sequence[Any]
    faults: Mapping[int, str] = {}


class Header(NamedTuple):
    """A table's header: its titles, and the number of its last line. `fit` is 0 if no title was recognised."""

    titles: list[str]
    line: int
    delimiter: str = ""
    fit: int = 0

    @staticmethod
    def best(candidates: Sequence["Header"], fit: Callable[[list[str]], int]) -> "Header":
        """The first candidate that fits best, or else the first that looks like a row of a table."""
        rated = [header._replace(fit=fit(header.titles)) for header in (*candidates, *_stacked(candidates))]
        return max(
            rated,
            key=lambda header: (header.fit, header.fit or min(sum(map(bool, header.titles)), 3)),
            default=Header([], 0),
        )

    def rows(self, records: list[list[str]], lines: Sequence[int], keywords: int | None = None) -> Rows:
        """The records as `Rows`, with their cells stripped. Blank ones and repeats of the header are left out.

        `keywords` is the column that lists words between semicolons. If it is the last and `;` also separates the
        columns, any further cells of a row are taken as more of its words.
        """
        width, faults = len(self.titles), {}
        runs_on = self.delimiter == ";" and keywords == width - 1
        for row in itertools.compress(range(len(records)), map(width.__ne__, map(len, records))):
            cells = records[row]
            if runs_on and len(cells) > width:
                cells[width - 1] = self.delimiter.join(cells[width - 1 :])
            elif "".join(cells[width:]).strip():
                faults[lines[row]] = f"it has {len(cells)} cells, not {width}"
            records[row] = cells[:width] + [""] * (width - len(cells))
        cells = list(map(str.strip, itertools.chain.from_iterable(records)))
        return self.of_columns([cells[column::width] for column in range(width)], lines, faults)

    def of_columns(self, columns: list[list[str]], lines: Sequence[int], faults: Mapping[int, str]) -> Rows:
        """These columns as `Rows`. Blank rows and repeats of the header are left out."""
        if any("" not in column and title not in column for title, column in zip(self.titles, columns, strict=True)):
            return Rows(lines, columns, faults)
        no_rows = {tuple(self.titles), ("",) * len(self.titles)}
        kept = [
            row not in no_rows or line in faults for line, row in zip(lines, zip(*columns, strict=True), strict=True)
        ]
        lines, *columns = (list(itertools.compress(column, kept)) for column in (lines, *columns))  # type: ignore[assignment]
        return Rows(lines, columns, faults)


class Delimited:
    """A reader of a CSV file, which finds its delimiter and its header and then gives its rows in batches.

    The function `fit` rates how well a line's cells would serve as the header. `above` holds the lines before the body.
    """

    def __init__(self, file: TextFile, fit: Callable[[list[str]], int]) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
        self.shown, head = file.shown, file.head
        self.header = Header.best(list(_candidates([line[:100_000] for line in head])), fit)
        self.above, self._lines = head[: self.header.line], file.lines(after=self.header.line)
        first = next(filter(None, map(str.strip, head)), None)
        self.beginning = f"begins with {quoted(first)}" if first else "is empty"

    def batches(self, size: int, keywords: int | None = None) -> Iterator[Rows]:
        """The rows below the header. `keywords` is the column, if any, that lists words between semicolons."""
        header = self.header
        reader = csv.reader(self._lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
        while True:
            first, failure = header.line + reader.line_num + 1, None
            records: list[list[str]] = []
            try:
                records.extend(itertools.islice(reader, size))
            except csv.Error as error:
                failure = error
            lines: Sequence[int] = range(first, header.line + reader.line_num + 2)
            if failure or len(lines) != len(records) + 1:
                lines = list(itertools.accumulate(map(_height, records), initial=first))
                for record, (start, end) in zip(records, itertools.pairwise(lines), strict=True):
                    if end - start > 1 and _swallows_rows(record, header):
                        problem = f"a quotation mark joins the rows up to line {end - 1} into one cell"
                        raise self.error(start, f"{problem}. Check its quotation marks")
            if records:
                yield self._rows(records, lines[:-1], keywords)
            if failure:
                raise self.error(lines[-1], f"{failure}. Check its quotation marks")
            if not records:
                return

    def row_by_row(self, size: int, keywords: int | None = None) -> Iterator[Rows]:
        """Like `batches` but slower. A quotation mark that nothing closes spoils only its own row."""
        header, ahead, number = self.header, deque[str](), self.header.line + 1
        while True:
            records, lines, faults = [], [], {}
            for _ in range(size):
                ahead.extend(itertools.islice(self._lines, _TALLEST - len(ahead)))
                if not ahead:
                    break
                record, height = _first_record(ahead, header.delimiter)
                if height > 1 and _swallows_rows(record, header):
                    record, height = _first_record([ahead[0]], header.delimiter)
                if height == 1 and ahead[0].count('"') % 2 and record[-1].endswith(("\n", "\r")):
                    faults[number] = "a quotation mark is not closed"
                records.append(record)
                lines.append(number)
                number += height
                for _ in range(height):
                    ahead.popleft()
            if not records:
                return
            rows = self._rows(records, lines, keywords)
            yield rows._replace(faults={**rows.faults, **faults})

    def _rows(self, records: list[list[str]], lines: Sequence[int], keywords: int | None) -> Rows:
        """Short rows are filled out, which under a very wide header would take memory out of all proportion."""
        if (width := len(self.header.titles)) > MAX_MISSING_CELLS:
            lines, records = list(itertools.compress(lines, records)), list(filter(None, records))
            if width * len(records) - sum(map(len, records)) > MAX_MISSING_CELLS * max(len(records), _FEW_ROWS):
                raise self.error(
                    lines[0],
                    f"the rows from here on lack more of the header's {width:,} cells than the limit of "
                    f"{MAX_MISSING_CELLS} a row. Remove the unused titles from the header",
                )
        return self.header.rows(records, lines, keywords)

    def error(self, line: int, problem: str) -> DataError:
        return DataError(f"{self.shown}, line {line}: {problem}.")


def _candidates(head: list[str]) -> Iterator[Header]:
    for start, delimiter in itertools.product(range(len(head)), _DELIMITERS):
        cells, height = _first_record(head[start : start + _TALLEST], delimiter)
        yield Header([cell.strip() for cell in cells], start + height, delimiter)


def _first_record(lines: Sequence[str], delimiter: str) -> tuple[list[str], int]:
    """The first record's cells and its number of lines.

    A quoted cell may hold a line break, but a quotation mark that is never closed must not swallow the next row.
    """
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        return next(csv.reader([lines[0]], delimiter=delimiter, skipinitialspace=True)), 1


def _stacked(candidates: Sequence[Header]) -> Iterator[Header]:
    """Headers of two rows, in which a title such as "Coordinates" spans those below it and the rest stand alone."""
    by_line = {(header.line, header.delimiter): header for header in candidates}
    for lower in candidates:
        if upper := by_line.get((lower.line - 1, lower.delimiter)):
            pairs = list(itertools.zip_longest(upper.titles, lower.titles, fillvalue=""))
            if len({(bool(above), bool(below)) for above, below in pairs} - {(False, False)}) == 3:
                yield lower._replace(titles=[below or above for above, below in pairs])


def _swallows_rows(record: list[str], header: Header) -> bool:
    """Whether the first and last lines of a record are each a whole row, with coordinates in the same column."""
    lines = header.delimiter.join(record).splitlines()
    first, last = lines[0].split(header.delimiter), lines[-1].split(header.delimiter)
    return min(len(first), len(last)) >= len(header.titles) and any(
        all(_COORDINATES.fullmatch(cell.strip()) for cell in cells) for cells in zip(first, last, strict=False)
    )


def _height(record: list[str]) -> int:
    text = ",".join(record)
    return 1 + text.count("\n") + text.count("\r") - text.count("\r\n")
