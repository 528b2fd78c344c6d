"""A program that reads a workbook's cells within a limit on memory, and prints them as a pickle.

Calamine sets memory aside for the whole rectangle around a sheet's cells, and may abort the process if it cannot.
One stray cell can make that gigabytes, and only reading the file tells, so this is a process of its own, which fails
once it is past the limit. It imports nothing of recoskq, so that it starts quickly.

Its arguments are the file, the most bytes of memory, and the library. Standard input holds the pickled names of the
sheets that are asked for.
"""

import os
import pickle
import sys
import threading
import time
from collections.abc import Iterable, Sequence
from typing import IO, Any

# A sheet's used rows and columns by their numbers from 0, the cells of each such column, and the merged ranges.
Grid = tuple[list[int], list[int], list[Sequence[Any]], list[Any]]

# Each sheet's name and whether it is visible, and the grids of those that may be needed.
Book = tuple[dict[str, bool], dict[str, Grid]]


def _watch(process: Any, most: int) -> None:
    while process.memory_info().rss <= most:
        time.sleep(0.005)
    os._exit(1)


def _needed(visible: dict[str, bool], asked: list[str] | None) -> Iterable[str]:
    return filter(visible.__getitem__, visible) if asked is None else filter(visible.__contains__, asked)


def _by_calamine(file: IO[bytes], asked: list[str] | None) -> Book:
    import python_calamine as calamine

    book = calamine.CalamineWorkbook.from_filelike(file)
    visible = {sheet.name: sheet.visible == calamine.SheetVisibleEnum.Visible for sheet in book.sheets_metadata}

    def grid(name: str) -> Grid:
        try:
            sheet = book.get_sheet_by_name(name, load_merged_cells=True)
            merged = sheet.merged_cell_ranges or []
        except calamine.MergedCellsNotSupported:
            sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
        top, left = sheet.start or (0, 0)
        cells = sheet.to_python() if sheet.height else []
        rows = {number: row for number, row in enumerate(cells, top) if row.count("") < len(row)}
        columns = enumerate(zip(*rows.values(), strict=True), left)
        used = {number: column for number, column in columns if any(cell != "" for cell in column)}
        return list(rows), list(used), list(used.values()), merged

    return visible, {name: grid(name) for name in _needed(visible, asked)}


def _by_openpyxl(file: IO[bytes], asked: list[str] | None) -> Book:
    import openpyxl  # type: ignore[import-untyped]

    book = openpyxl.load_workbook(file, data_only=True, keep_links=False)
    visible = {sheet.title: sheet.sheet_state == "visible" for sheet in book.worksheets}

    def grid(sheet: Any) -> Grid:
        # Every public way to the cells fills the rectangle around them.
        cells = {
            (row - 1, column - 1): cell.value
            for (row, column), cell in sheet._cells.items()
            if cell.value is not None and cell.data_type != "e"
        }
        rows, columns = (sorted({at[axis] for at in cells}) for axis in (0, 1))
        merged = [((at.min_row - 1, at.min_col - 1), (at.max_row - 1, at.max_col - 1)) for at in sheet.merged_cells]
        return rows, columns, [[cells.get((row, column), "") for row in rows] for column in columns], merged

    return visible, {name: grid(book[name]) for name in _needed(visible, asked)}


def _main(path: str, most: str, library: str) -> None:
    read = _by_openpyxl if library == "openpyxl" else _by_calamine
    try:
        import psutil  # type: ignore[import-untyped]

        threading.Thread(target=_watch, args=[psutil.Process(), int(most)], daemon=True).start()
        # Opened here, so that the format is told by the content.
        with open(path, "rb") as file:  # noqa: PTH123
            result: Book | str = read(file, pickle.load(sys.stdin.buffer))
    # The libraries raise all kinds of errors on a malformed file.
    except Exception as error:
        if isinstance(error, MemoryError) or "Cell limit exceeded" in str(error):
            raise
        result = str(error)
    pickler = pickle.Pickler(sys.stdout.buffer)
    # No value refers to itself, so the pickler need not remember each one.
    pickler.fast = True
    pickler.dump(result)


if __name__ == "__main__":
    _main(*sys.argv[1:])
