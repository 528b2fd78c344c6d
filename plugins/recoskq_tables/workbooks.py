"""The sheets of a workbook, with the values that their cells show."""

import bisect
import functools
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

from recoskq.toolkit import HEADER_WITHIN, Header, Rows, listed, quoted
from recoskq_tables import ods
from recoskq_tables.cells import texts
from recoskq_tables.choices import Choices, chosen, unchosen
from recoskq_tables.grids import read_book, unreadable
from recoskq_tables.optional_modules import extra
from recoskq_tables.sheets import titled
from recoskq_tables.source import BATCH, Batch, Source
from recoskq_tables.titles import header_fit, names_position

_STYLES, _ODS_CONTENT = "xl/styles.xml", "content.xml"

# A column's number format is looked for in this many rows.
_FORMAT_WITHIN = 200


def open_workbook(path: str, choices: Choices, wanted: list[str]) -> dict[str, Source]:
    """The wanted sheets, or the one that has positions. `*` wants all that have."""
    try:
        return _open(path, choices, wanted)
    except (ParseError, zipfile.BadZipFile, zlib.error) as error:
        raise unreadable(path, error) from None


def _open(path: str, choices: Choices, wanted: list[str]) -> dict[str, Source]:
    asked = [name for name in wanted if name != "*"]
    visible, grids = read_book(path, asked or None)
    named = [chosen(path, list(visible), name, "sheet") for name in asked]
    if named != asked:
        # The user spelled a name in another way than the file does.
        _, grids = read_book(path, named)
    sheets = {name: _Sheet(*grid) for name, grid in grids.items()}
    _add_ods_layout(path, sheets)
    headers = {name: _header_of(sheet, choices) for name, sheet in sheets.items()}
    names = [name for name in sheets if named or len(sheets) == 1 or names_position(headers[name].titles, choices)]
    if not names:
        raise unchosen(path, "no sheet with positions", list(visible), "sheet")
    if len(names) > 1 and not wanted:
        raise unchosen(path, "several sheets of places, which --sheet '*' reads together", names, "sheet")
    widths = _padded_widths(path, names)
    sources = {
        name: Source(path, "row", _batches_of(sheets[name], headers[name], widths.get(name, {}))) for name in names
    }
    if others := [quoted(name) for name in sheets if name not in names]:
        sources[names[0]].notes.append(f"sheets with no positions were not read: {listed(others)}.")
    return sources


class _Sheet:
    """Only the rows and columns that have cells. `rows` and `columns` give their numbers in the sheet, from 0."""

    def __init__(self, rows: list[int], columns: list[int], cells: Iterable[Sequence[Any]], merged: list[Any]) -> None:
        self.rows, self.merged = rows, merged
        self.columns = dict(zip(columns, map(list, cells), strict=True))

    def between(self, top: int, bottom: int) -> range:
        """Where in each column the rows with these numbers are, both included."""
        return range(bisect.bisect_left(self.rows, top), bisect.bisect_right(self.rows, bottom))


def _header_of(sheet: _Sheet, choices: Choices) -> Header:
    first = zip(*(cells[:HEADER_WITHIN] for cells in sheet.columns.values()), strict=True)
    candidates = [Header(texts(cells), row + 1) for row, cells in zip(sheet.rows, first, strict=False)]
    return Header.best(candidates, functools.partial(header_fit, choices=choices))


def _member(path: str, name: str) -> bytes:
    """A part of a zipped workbook, if it has it."""
    if not zipfile.is_zipfile(file := Path(path).expanduser()):
        return b""
    with zipfile.ZipFile(file) as archive:
        if name not in archive.namelist():
            return b""
        with archive.open(name) as part:
            # Asked for all of it, zipfile would first unpack whatever follows the size that the archive states.
            return part.read(archive.getinfo(name).file_size)


def _add_ods_layout(path: str, sheets: dict[str, _Sheet]) -> None:
    for name, row, columns, height, digits in ods.layout(_member(path, _ODS_CONTENT)):
        if (sheet := sheets.get(name)) is None:
            continue
        for column in filter(sheet.columns.__contains__, columns):
            sheet.merged.append(((row, column), (row + height - 1, column)))
            cells = sheet.columns[column]
            for at in sheet.between(row, row):
                if digits and cells[at] == float(digits):
                    cells[at] = digits


def _padded_widths(path: str, names: list[str]) -> dict[str, dict[int, int]]:
    """By sheet and column, the digits that a format such as 00000 shows. Calamine reads no formats, but is faster."""
    if not re.search(rb'formatCode="00+"', _member(path, _STYLES)):
        return {}
    with Path(path).expanduser().open("rb") as file:
        book = extra("openpyxl", "to read its number formats", path).load_workbook(file, read_only=True)
        for name in names:
            # Otherwise each row is filled out to the sheet's farthest column.
            book[name].reset_dimensions()
        return {
            name: {
                cell.column - 1: len(cell.number_format)
                for row in book[name].iter_rows(max_row=_FORMAT_WITHIN)
                for cell in row
                if re.fullmatch("00+", cell.number_format or "")
            }
            for name in names
        }


def _batches_of(sheet: _Sheet, header: Header, widths: dict[int, int]) -> Iterator[Batch]:
    # A cell that is merged down over several rows, as a category often is, holds for them all.
    for (top, column), (bottom, _) in sheet.merged:
        if top >= header.line and column in sheet.columns and sheet.between(top, top):
            cells, span = sheet.columns[column], sheet.between(top, bottom)
            cells[span.start : span.stop] = [cells[span.start]] * len(span)
    for column in widths.keys() & sheet.columns:
        sheet.columns[column] = [_padded(cell, widths[column]) for cell in sheet.columns[column]]

    def rows(start: int) -> Rows:
        columns = [texts(cells[start : start + BATCH]) for cells in sheet.columns.values()]
        lines = [row + 1 for row in sheet.rows[start : start + BATCH]]
        return header.of_columns(columns, lines, {})

    titles = [title or f"column {number + 1}" for title, number in zip(header.titles, sheet.columns, strict=True)]
    starts = range(bisect.bisect_left(sheet.rows, header.line), len(sheet.rows), BATCH)
    yield from titled(header._replace(titles=titles), map(rows, starts))


def _padded(cell: Any, width: int) -> Any:
    return f"{cell:0{width}.0f}" if type(cell) in (int, float) and cell % 1 == 0 else cell
