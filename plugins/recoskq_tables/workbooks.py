"""The sheets of a workbook, with the values that their cells show."""

import functools
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import ParseError

import python_calamine as calamine

from recoskq import HEADER_WITHIN, DataError, Header, Rows, listed, quoted
from recoskq_tables import ods
from recoskq_tables.cells import texts
from recoskq_tables.choices import Choices, chosen, unchosen
from recoskq_tables.formats import extra
from recoskq_tables.sheets import titled
from recoskq_tables.source import BATCH, Source
from recoskq_tables.titles import header_fit, names_position

_STYLES, _ODS_CONTENT = "xl/styles.xml", "content.xml"

# A column's number format is looked for in this many rows.
_FORMAT_WITHIN = 200


def open_workbook(path: str, choices: Choices, wanted: list[str]) -> dict[str, Source]:
    """The wanted sheets, or the one that has positions. `*` wants all that have."""
    try:
        # Opened here, so that the format is told by the content and a missing file is reported as any other.
        with Path(path).expanduser().open("rb") as file:
            book = calamine.CalamineWorkbook.from_filelike(file)
        visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == calamine.SheetVisibleEnum.Visible]
        named = [chosen(path, book.sheet_names, name, "sheet") for name in wanted if name != "*"]
        sheets = {name: _sheet(book, name) for name in named or visible}
        _add_ods_layout(path, sheets)
    except (calamine.CalamineError, ParseError) as error:
        raise DataError(f"Cannot read {quoted(path)} as a workbook: {error}. Save it again as .xlsx or CSV.") from None
    headers = {name: _header_of(sheet, choices) for name, sheet in sheets.items()}
    names = [name for name in sheets if named or len(sheets) == 1 or names_position(headers[name].titles, choices)]
    if not names:
        raise unchosen(path, "no sheet with positions", book.sheet_names, "sheet")
    if len(names) > 1 and not wanted:
        raise unchosen(path, "several sheets of places, which --sheet '*' reads together", names, "sheet")
    widths = _padded_widths(path, names)
    sources = {
        name: Source(path, "row", titled(headers[name], _rows_of(sheets[name], headers[name], widths.get(name, {}))))
        for name in names
    }
    if others := [quoted(name) for name in sheets if name not in names]:
        sources[names[0]].notes.append(f"sheets with no positions were not read: {listed(others)}.")
    return sources


class _Sheet(NamedTuple):
    rows: list[list[Any]]
    merged: list[Any]


def _sheet(book: Any, name: str) -> _Sheet:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges or []
    except calamine.MergedCellsNotSupported:
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
    return _Sheet(sheet.to_python(skip_empty_area=False) if sheet.height else [], merged)


def _header_of(sheet: _Sheet, choices: Choices) -> Header:
    candidates = [Header(texts(cells), row) for row, cells in enumerate(sheet.rows[:HEADER_WITHIN], 1)]
    return Header.best(candidates, functools.partial(header_fit, choices=choices))


def _member(path: str, name: str) -> bytes:
    """A part of a zipped workbook, if it has it."""
    if not zipfile.is_zipfile(file := Path(path).expanduser()):
        return b""
    with zipfile.ZipFile(file) as archive:
        return archive.read(name) if name in archive.namelist() else b""


def _add_ods_layout(path: str, sheets: dict[str, _Sheet]) -> None:
    for name, row, column, height, digits in ods.layout(_member(path, _ODS_CONTENT)):
        rows, merged = sheets.get(name, _Sheet([], []))
        if row < len(rows) and column < len(rows[row]):
            merged.append(((row, column), (row + height - 1, column)))
            if digits and rows[row][column] == float(digits):
                rows[row][column] = digits


def _padded_widths(path: str, names: list[str]) -> dict[str, dict[int, int]]:
    """By sheet and column, the digits that a format such as 00000 shows. Calamine reads no formats, but is faster."""
    if not re.search(rb'formatCode="00+"', _member(path, _STYLES)):
        return {}
    with Path(path).expanduser().open("rb") as file:
        book = extra("openpyxl", "to read its number formats", path).load_workbook(file, read_only=True)
        return {
            name: {
                cell.column - 1: len(cell.number_format)
                for row in book[name].iter_rows(max_row=_FORMAT_WITHIN)
                for cell in row
                if re.fullmatch("00+", cell.number_format or "")
            }
            for name in names
        }


def _rows_of(sheet: _Sheet, header: Header, widths: dict[int, int]) -> Iterator[Rows]:
    rows = sheet.rows
    # A cell that is merged down over several rows, as a category often is, holds for them all.
    for (top, column), (bottom, _) in sheet.merged:
        for row in rows[top + 1 : bottom + 1] if top >= header.line and column < len(header.titles) else ():
            row[column] = rows[top][column]
    for column, width in widths.items():
        for row in rows if column < len(header.titles) else ():
            if isinstance(row[column], float) and row[column].is_integer():
                row[column] = f"{row[column]:0{width}.0f}"
    for start in range(header.line, len(rows), BATCH):
        columns = map(texts, zip(*rows[start : start + BATCH], strict=True))
        records = list(map(list, zip(*columns, strict=True)))
        yield header.rows(records, range(start + 1, start + 1 + len(records)))
