"""A workbook's cells, read in memory that is in proportion to its contents."""

import os
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path

from recoskq import DataError
from recoskq.toolkit import TextFile, quoted
from recoskq_tables.sheet_process import Book

# Reading may take this much memory, and this many bytes more for each byte of the unpacked file.
_MEMORY, _MEMORY_PER_BYTE = 150_000_000, 100

_PROGRAM = Path(__file__).with_name("sheet_process.py")


def read_book(path: str, names: list[str] | None) -> Book:
    """With the grids of the named sheets, or else of the visible ones."""
    file = Path(path).expanduser()
    size, parts = file.stat().st_size, list[str]()
    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            size, parts = sum(part.file_size for part in archive.infolist()), archive.namelist()
        TextFile(path).check_unpacked(size)
    most = _MEMORY + _MEMORY_PER_BYTE * size
    book = _read(file, names, most, "calamine")
    if isinstance(book, str):
        raise unreadable(path, book)
    if book is None and "xl/workbook.xml" in parts:
        # openpyxl is ten times as slow, and reads only this format, but it holds only the cells that are there.
        book = _read(file, names, most, "openpyxl")
    if not isinstance(book, tuple):
        raise DataError(
            f"{quoted(path)} cannot be read within the limit of {most / 1e6:,.0f} MB of memory for a workbook of its "
            "size. A sheet probably has a stray cell far from its table, which Ctrl+End finds. Delete that cell's row "
            "and column, or save the table as CSV."
        )
    return book


def unreadable(path: str, cause: object) -> DataError:
    return DataError(f"Cannot read {quoted(path)} as a workbook: {cause}. Save it again as .xlsx or CSV.")


def _read(file: Path, names: list[str] | None, most: int, library: str) -> Book | str | None:
    """The book, or what is wrong with the file, or None if the process ran out of memory."""
    process = subprocess.run(
        [sys.executable, "-P", _PROGRAM, file, str(most), library],
        input=pickle.dumps(names),
        capture_output=True,
        # openpyxl imports NumPy, whose OpenBLAS would set memory aside for each core.
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OPENBLAS_NUM_THREADS": "1"},
        check=False,
    )
    return None if process.returncode else pickle.loads(process.stdout)
