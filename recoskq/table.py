"""The plain table, in which both places and queries come: id, name, position and keywords."""

import bz2
import csv
import gzip
import itertools
import lzma
import os
import re
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

from recoskq.errors import DataError, listed, quoted
from recoskq.space import axes, position_fault
from recoskq.text import fold

_OPENERS: dict[str, Callable[..., IO[str]]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_DELIMITERS = ",;\t|"
_SYNONYMS = {"latitude": "lat", "longitude": "lon", "lng": "lon", "long": "lon", "keyword": "keywords"}
_KNOWN = ("id", "name", "lat", "lon", "x", "y", "keywords")

# A title or notes may stand above the header, in at most this many lines.
_HEADER_WITHIN = 20

# "1,234" may be a thousand or about one.
_AMBIGUOUS_COMMA = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


class Row(NamedTuple):
    line: int
    id: str
    name: str
    first: str  # the latitude or x, as written
    second: str
    keywords: list[str]
    others: dict[str, str]
    fault: str | None  # why the cells do not fit the header


class Table:
    """A CSV file, compressed or not. Iterating gives its rows; `planar` says whether they hold x and y."""

    def __init__(self, path: str | os.PathLike[str], planar: bool, encoding: str | None = None) -> None:
        self._path, self._encoding, self.shown = Path(path).expanduser(), encoding, quoted(os.fspath(path))
        self._lines = self._read_lines()
        self._header_line, self._delimiter, self._titles = self._find_header()
        self._columns = self._name_columns(self._titles)
        has_degrees, has_plane = (
            {first, second} <= self._columns.keys() for first, second in (("lat", "lon"), ("x", "y"))
        )
        self.planar = has_plane and (planar or not has_degrees)
        if self.planar and not planar:
            raise DataError(
                f"{self.shown} has the columns x and y. If they are on a plane, add --planar (planar=True). "
                "If they are degrees, rename x to lon and y to lat."
            )

    def _read_lines(self) -> Iterator[str]:
        opener = _OPENERS.get(self._path.suffix.lower(), open)
        try:
            with opener(self._path, "rt", encoding=self._encoding or "utf-8-sig", newline="") as file:
                yield from file
        except UnicodeError as error:
            raise DataError(
                f"{self.shown} is not {self._encoding or 'UTF-8'} text ({error}). Save it as CSV in UTF-8, "
                "or name the encoding of a table of places: --reader table:encoding=cp1252 (or utf-16)."
            ) from None
        except LookupError:
            raise DataError(f"There is no encoding {quoted(self._encoding)}. Try utf-8, cp1252 or utf-16.") from None
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            cause = getattr(error, "strerror", None) or error
            raise DataError(f"Cannot read {self.shown}: {cause}. Check the path, and that the file is whole.") from None

    def _find_header(self) -> tuple[int, str, list[str]]:
        first = None
        for number, line in enumerate(itertools.islice(self._lines, _HEADER_WITHIN), 1):
            first = first or line.strip()
            for delimiter in _DELIMITERS:
                titles = [title.strip() for title in next(self._parse([line[:100_000]], delimiter, strict=False), [])]
                names = {_column_name(title) for title in titles}
                if "keywords" in names and ({"lat", "lon"} <= names or {"x", "y"} <= names):
                    return number, delimiter, titles
        found = f"begins with {quoted(first)}" if first else "is empty"
        raise DataError(f"{self.shown} {found}. It needs a header with the columns lat, lon (or x, y) and keywords.")

    def _name_columns(self, titles: list[str]) -> dict[str, int]:
        names = [_column_name(title) for title in titles]
        for name in _KNOWN:
            if names.count(name) > 1:
                same = [quoted(title) for title in titles if _column_name(title) == name]
                raise DataError(f"{self.shown} has several columns for {name}: {listed(same)}. Rename all but one.")
        return {name: column for column, name in enumerate(names) if name in _KNOWN}

    @staticmethod
    def _parse(lines: Any, delimiter: str, strict: bool) -> Any:
        return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)

    def __iter__(self) -> Iterator[Row]:
        width, columns = len(self._titles), self._columns
        # A column that the file lacks reads the blank cell that is added to each row.
        used = [
            columns.get(name, width)
            for name in ("id", "name", *(("x", "y") if self.planar else ("lat", "lon")), "keywords")
        ]
        id_, name, first, second, keywords = used
        others = [(column, title) for column, title in enumerate(self._titles) if title and column not in used]
        # With `;` between the columns, keywords in the last one run on into further cells unless quoted.
        runs_on = self._delimiter == ";" and keywords == width - 1
        records, count, line = (
            self._parse(self._lines, self._delimiter, strict=True),
            0,
            self._header_line + 1,
        )
        try:
            for record in records:
                cells = [cell.strip() for cell in record]
                if any(cells) and cells != self._titles:
                    count, fault = count + 1, None
                    if len(cells) > width and runs_on:
                        cells[keywords] = ";".join(cells[keywords:])
                    elif any(cells[width:]):
                        fault = (
                            f"it has {len(cells)} cells, not {width}. Quote any value that holds {self._delimiter!r}"
                        )
                    cells[width:] = []
                    cells += [""] * (width + 1 - len(cells))
                    yield Row(
                        line,
                        cells[id_] if id_ < width else str(count),
                        cells[name],
                        cells[first],
                        cells[second],
                        [word for word in map(str.strip, cells[keywords].split(";")) if word],
                        {title: cells[column] for column, title in others if cells[column]} if others else {},
                        fault,
                    )
                line = self._header_line + records.line_num + 1
        except csv.Error as error:
            raise self.error(line, f"{error}. Check its quotation marks") from None

    def position(self, row: Row) -> tuple[float, float]:
        """The row's `(lat, lon)` or `(x, y)`, or `DataError` if the row is faulty."""
        if row.fault:
            raise self.error(row.line, row.fault)
        try:
            first, second = float(row.first), float(row.second)
        except ValueError:
            (one, _), (other, _) = axes(self.planar)
            first, second = self._number(row, one, row.first), self._number(row, other, row.second)
        if fault := position_fault(first, second, self.planar):
            advice = "" if self.planar else ", or add --planar if the positions are not degrees"
            raise self.error(row.line, f"{fault}. Correct it{advice}")
        return first, second

    def _number(self, row: Row, axis: str, text: str) -> float:
        if self.planar and _AMBIGUOUS_COMMA.fullmatch(text):
            raise self.error(
                row.line,
                f"{quoted(text)} is ambiguous. Write {text.replace(',', '')} or {text.replace(',', '.')}",
            )
        try:
            return float(text.replace(",", ".").replace("−", "-"))
        except ValueError:
            raise self.error(row.line, f"the {axis} {quoted(text)} is not a number. Write it like 60.1699") from None

    def error(self, line: int, problem: str) -> DataError:
        return DataError(f"{self.shown}, line {line}: {problem}.")


def _column_name(title: str) -> str:
    name = fold(title)
    return _SYNONYMS.get(name, name)
