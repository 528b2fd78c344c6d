"""The plain table, in which queries come: id, name, position and keywords."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from recoskq.data.numerals import read_coordinate
from recoskq.data.rows import Delimited
from recoskq.data.text_file import TextFile
from recoskq.errors import DataError, listed, quoted
from recoskq.space import axes, position_fault
from recoskq.text import fold

_SYNONYMS = {"latitude": "lat", "longitude": "lon", "lng": "lon", "long": "lon", "keyword": "keywords"}
_KNOWN = ("id", "name", "lat", "lon", "x", "y", "at", "keywords")
_NOT_TEXT = (".xlsx", ".xls", ".ods", ".parquet", ".arrow", ".feather")


class Row(NamedTuple):
    line: int
    id: str
    name: str
    first: str  # the latitude or x, as written
    second: str
    at: str  # the position's name, which counts only if those are blank
    wishes: str  # the cell of the column `keywords`
    others: dict[str, str]
    fault: str | None  # why the cells do not fit the header

    @property
    def keywords(self) -> list[str]:
        return [word for word in map(str.strip, self.wishes.split(";")) if word]


class Table:
    """A CSV file of queries, compressed or not. Iterating gives its rows; `planar` says whether they hold x and y."""

    def __init__(self, path: str | os.PathLike[str], planar: bool) -> None:
        if os.fspath(path).lower().endswith(_NOT_TEXT):
            raise DataError(f"{quoted(os.fspath(path))} is no CSV file, as this table must be. Save it as CSV.")
        self._file = Delimited(TextFile(path), _is_header)
        self.shown, self.titles = self._file.shown, self._file.header.titles
        if not self._file.header.fit:
            raise DataError(
                f"{self.shown} {self._file.beginning}. "
                "It needs a header with the column keywords, and lat and lon, x and y, or at."
            )
        self._columns = self._name_columns(self.titles)
        has_degrees, has_plane = (
            {first, second} <= self._columns.keys() for first, second in (("lat", "lon"), ("x", "y"))
        )
        self.planar = (has_plane and planar) if has_degrees else (has_plane or planar)
        if self.planar and not planar:
            raise DataError(
                f"{self.shown} has the columns x and y. If they are on a plane, add --planar (planar=True). "
                "If they are degrees, rename x to lon and y to lat."
            )

    def _name_columns(self, titles: list[str]) -> dict[str, int]:
        names = [column_name(title) for title in titles]
        for name in _KNOWN:
            if names.count(name) > 1:
                same = [quoted(title) for title in titles if column_name(title) == name]
                raise DataError(f"{self.shown} has several columns for {name}: {listed(same)}. Rename all but one.")
        return {name: column for column, name in enumerate(names) if name in _KNOWN}

    def __iter__(self) -> Iterator[Row]:
        roles = ("id", "name", *(("x", "y") if self.planar else ("lat", "lon")), "at", "keywords")
        # A column that the file lacks reads the cell that is added to each row: its number for the id, or a blank.
        used = [self._columns.get(role, -2 if role == "id" else -1) for role in roles]
        others = [(column, title) for column, title in enumerate(self.titles) if title and column not in used]
        advice, count = f"Quote any value that holds {self._file.header.delimiter!r}", 0
        for lines, columns, faults in self._file.row_by_row(256, self._columns["keywords"]):
            for line, *cells in zip(lines, *columns, strict=True):
                count += 1
                cells += [str(count), ""]
                id_, name, first, second, at, wishes = (cells[column] for column in used)
                rest = {title: cells[column] for column, title in others if cells[column]}
                fault = f"{faults[line]}. {advice}" if line in faults else None
                yield Row(line, id_, name, first, second, at, wishes, rest, fault)

    def where(self, row: Row) -> tuple[float, float] | str:
        """The row's coordinates, or the name in its column `at` if it has no coordinates."""
        return row.at if row.at and not (row.first or row.second or row.fault) else self.position(row)

    def position(self, row: Row) -> tuple[float, float]:
        """The row's `(lat, lon)` or `(x, y)`, or `DataError` if the row is faulty."""
        if row.fault:
            raise self.error(row.line, row.fault)
        (one, _), (other, _) = axes(self.planar)
        first, second = self._number(row, one, row.first), self._number(row, other, row.second)
        if fault := position_fault(first, second, self.planar):
            advice = "" if self.planar else ", or add --planar if the positions are not degrees"
            raise self.error(row.line, f"{fault}. Correct it{advice}")
        return first, second

    def _number(self, row: Row, axis: str, text: str) -> float:
        try:
            number = read_coordinate(text, degrees=not self.planar, among=f"{row.first}\n{row.second}")
        except DataError as error:
            raise self.error(row.line, str(error)) from None
        if number is None:
            raise self.error(row.line, f"the {axis} {quoted(text)} is not a number. Write it like 60.1699")
        return number

    def error(self, line: int, problem: str) -> DataError:
        return self._file.error(line, problem)


def _is_header(titles: list[str]) -> bool:
    names = set(map(column_name, titles))
    return "keywords" in names and any(columns <= names for columns in ({"lat", "lon"}, {"x", "y"}, {"at"}))


def column_name(title: str) -> str:
    name = fold(title)
    return _SYNONYMS.get(name, name)
