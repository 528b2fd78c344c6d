"""The sheets of a workbook, with the values that their cells show."""

import functools
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import python_calamine as calamine

from recoskq import HEADER_WITHIN, DataError, Header, Rows, fold, listed, quoted
from recoskq_tables.cells import texts
from recoskq_tables.choices import Choices
from recoskq_tables.formats import extra
from recoskq_tables.sheets import titled
from recoskq_tables.source import BATCH, Source
from recoskq_tables.titles import header_fit, names_position

_STYLES = "xl/styles.xml"

# A column's number format is looked for in this many rows.
_FORMAT_WITHIN = 200


def open_workbook(path: str, choices: Choices, wanted: list[str]) -> dict[str, Source]:
    """The wanted sheets, or the one that has positions. `*` wants all that have."""
    try:
        # Opened here, so that the format is told by the content and a missing file is reported as any other.
        with Path(path).expanduser().open("rb") as file:
            book = calamine.CalamineWorkbook.from_filelike(file)
        visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == calamine.SheetVisibleEnum.Visible]
        named = [_find(path, book.sheet_names, name) for name in wanted if name != "*"]
        has_merges = not path.lower().endswith(".ods")
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=has_merges) for name in named or visible}
    except calamine.CalamineError as error:
        raise DataError(f"Cannot read {quoted(path)} as a workbook: {error}. Save it again as .xlsx or CSV.") from None
    headers = {name: _header_of(sheet, choices) for name, sheet in sheets.items()}
    names = [name for name in sheets if named or len(sheets) == 1 or names_position(headers[name].titles, choices)]
    if not names:
        raise _error(path, "no sheet with positions", book.sheet_names)
    if len(names) > 1 and not wanted:
        raise _error(path, "several sheets of places, which --sheet '*' reads together", names)
    widths = _padded_widths(path, names)
    sources = {
        name: Source(path, "row", titled(headers[name], _rows_of(sheets[name], headers[name], widths.get(name, {}))))
        for name in names
    }
    if others := [quoted(name) for name in sheets if name not in names]:
        sources[names[0]].notes.append(f"sheets with no positions were not read: {listed(others)}.")
    return sources


def _error(path: str, problem: str, names: list[str]) -> DataError:
    return DataError(f"{quoted(path)} has {problem}. Choose some with --sheet: {listed(map(quoted, names))}.")


def _find(path: str, names: list[str], wanted: str) -> str:
    for name in [wanted] if wanted in names else names:
        if fold(name) == fold(wanted):
            return name
    raise _error(path, f"no sheet {quoted(wanted)}", names)


def _header_of(sheet: Any, choices: Choices) -> Header:
    head = sheet.to_python(skip_empty_area=False, nrows=HEADER_WITHIN) if sheet.height else []
    candidates = [Header(texts(cells), row) for row, cells in enumerate(head, 1)]
    return Header.best(candidates, functools.partial(header_fit, choices=choices))


def _padded_widths(path: str, names: list[str]) -> dict[str, dict[int, int]]:
    """By sheet and column, the digits that a format such as 00000 shows. Calamine reads no formats, but is faster."""
    with Path(path).expanduser().open("rb") as file:
        if not zipfile.is_zipfile(file):
            return {}
        with zipfile.ZipFile(file) as archive:
            if _STYLES not in archive.namelist() or not re.search(rb'formatCode="00+"', archive.read(_STYLES)):
                return {}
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


def _rows_of(sheet: Any, header: Header, widths: dict[int, int]) -> Iterator[Rows]:
    rows = sheet.to_python(skip_empty_area=False) if sheet.height else []
    # A cell that is merged down over several rows, as a category often is, holds for them all.
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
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
