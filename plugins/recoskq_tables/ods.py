"""What Calamine leaves out of an OpenDocument workbook: merged cells, and the zeros that a number is shown with."""

import io
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, iterparse

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_SIGNS = re.compile(rb'number-rows-spanned=.(?!1\b)|value="\d+"[^<]*<text:p>0\d+<')

# No spreadsheet has more columns.
_WIDEST = 1 << 14


def layout(content: bytes) -> Iterator[tuple[str, int, range, int, str | None]]:
    """For each such cell: its sheet, row and columns, how many rows it spans, and its digits if zeros lead them."""
    sheet, row = "", 0
    for event, element in iterparse(io.BytesIO(content), ("start", "end")) if _SIGNS.search(content) else ():
        if (event, element.tag) == ("start", f"{_TABLE}table"):
            sheet, row = element.get(f"{_TABLE}name", ""), 0
        elif (event, element.tag) == ("end", f"{_TABLE}table-row"):
            column = 0
            for cell in element:
                height, width = _count(cell, "rows-spanned"), _count(cell, "columns-repeated")
                digits = shown if re.fullmatch(r"0\d+", shown := cell.findtext("{*}p", "")) else None
                if height > 1 or digits:
                    yield sheet, row, range(column, min(column + width, _WIDEST)), height, digits
                column += width
            row += _count(element, "rows-repeated")
            element.clear()


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))
