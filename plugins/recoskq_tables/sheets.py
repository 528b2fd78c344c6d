"""CSV files and workbooks: rows of cells below a header."""

import functools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from recoskq import HEADER_WITHIN, DataError, Delimited, Header, Rows, TextFile, fold, listed, quoted
from recoskq_tables.cells import Text, texts
from recoskq_tables.choices import Choices
from recoskq_tables.records import open_json
from recoskq_tables.source import BATCH, Batch, Source, distinct
from recoskq_tables.titles import header_fit, key_of, names_position

_JSON = re.compile(r'[\s\x1e]*(\{\s*["}]|\[\s*[{\[\]])')
_JSON_NAME = re.compile(r"\.(geo|nd)?jsonl?(\.\w+)?$", re.IGNORECASE)


def open_text(path: str, choices: Choices) -> Source:
    """CSV or JSON, which portals also serve under other names."""
    file = TextFile(path, choices.encoding)
    beginning = "".join(line[:1000] for line in file.head).strip()
    if _JSON.match(beginning) or (beginning and _JSON_NAME.search(path)):
        return open_json(path, file.lines())
    table = Delimited(file, functools.partial(header_fit, choices=choices))
    header = table.header
    if not header.fit:
        raise DataError(
            f"{table.shown} {table.beginning}. It needs a header that names its columns, such as lat, lon and "
            "keywords. Name others with --lat-column, --lon-column and --keywords-column."
        )
    lists_last = key_of(header.titles[-1]) in ("keywords", *map(key_of, choices.named("keywords") or ()))
    source = Source(path, "line", ())

    def batches() -> Iterator[Batch]:
        yield from _titled(header, table.batches(BATCH, len(header.titles) - 1 if lists_last else None))
        if not choices.encoding and not (file.encoding or "utf").startswith("utf"):
            source.notes.append(f"read as {file.encoding}. If accents look wrong, name the encoding with --encoding.")

    source.batches = batches()
    return source


def _titled(header: Header, batches: Iterable[Rows]) -> Iterator[Batch]:
    titles = distinct(header.titles)
    for lines, columns, faults in batches:
        yield Batch(lines, dict(zip(titles, map(Text, columns), strict=True)), faults)


def open_workbook(path: str, choices: Choices, wanted: str | None) -> Source:
    import python_calamine as calamine

    try:
        # Opened here, so that the format is told by the content and a missing file is reported as any other.
        with Path(path).expanduser().open("rb") as file:
            book = calamine.CalamineWorkbook.from_filelike(file)
        visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == calamine.SheetVisibleEnum.Visible]
        names = visible if wanted is None else [name for name in book.sheet_names if fold(name) == fold(str(wanted))]
        has_merges = not path.lower().endswith(".ods")
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=has_merges) for name in names}
    except calamine.CalamineError as error:
        raise DataError(f"Cannot read {quoted(path)} as a workbook: {error}. Save it again as .xlsx or CSV.") from None
    headers = {name: _header_of(sheet, choices) for name, sheet in sheets.items()}
    if len(names) > 1:
        names = [name for name in names if names_position(headers[name].titles, choices)]
    if len(names) != 1:
        problem = "several sheets of places" if names else f"no sheet {quoted(wanted) if wanted else 'with positions'}"
        choice = listed(map(quoted, names or book.sheet_names))
        raise DataError(f"{quoted(path)} has {problem}. Choose one with --sheet: {choice}.")
    header = headers[names[0]]
    notes = [f"read only the sheet {quoted(names[0])}."] if len(sheets) > 1 else []
    return Source(path, "row", _titled(header, _rows_of(sheets[names[0]], header)), notes=notes)


def _header_of(sheet: Any, choices: Choices) -> Header:
    head = sheet.to_python(skip_empty_area=False, nrows=HEADER_WITHIN) if sheet.height else []
    candidates = [Header(texts(cells), row) for row, cells in enumerate(head, 1)]
    return Header.best(candidates, functools.partial(header_fit, choices=choices))


def _rows_of(sheet: Any, header: Header) -> Iterator[Rows]:
    rows = sheet.to_python(skip_empty_area=False) if sheet.height else []
    # A cell that is merged down over several rows, as a category often is, holds for them all.
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1] if top >= header.line and column < len(header.titles) else ():
            row[column] = rows[top][column]
    for start in range(header.line, len(rows), BATCH):
        columns = map(texts, zip(*rows[start : start + BATCH], strict=True))
        records = list(map(list, zip(*columns, strict=True)))
        yield header.rows(records, range(start + 1, start + 1 + len(records)))
