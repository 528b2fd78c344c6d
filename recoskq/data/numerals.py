"""Coordinates as people write them."""

import functools
import re

from recoskq.errors import DataError, quoted

# "1,234" and "1.234" may be a thousand or about one.
_AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")

# The patterns that show a mark to be the decimal one, the surest first: the other mark stands between thousands, or
# this one stands where no group of thousands could end.
_SIGNS = [
    (",", re.compile(r"\.\d{3}[.,]\d")),
    (".", re.compile(r",\d{3}[.,]\d")),
    (",", re.compile(r",(?!\d{3}\b)\d|\d{4},|\b0,")),
    (".", re.compile(r"\.(?!\d{3}\b)\d|\d{4}\.")),
]
_GROUPED = re.compile(r"(?P<whole>[-+]?\d{1,3}(?P<mark>[.,'’\s])\d{3}(?:(?P=mark)\d{3})*)(?:(?!(?P=mark))[.,](\d+))?")

# O is left out: it is west in Spanish and French, and east in German.
_SEXAGESIMAL = re.compile(
    r"""(?P<before>[-+NSEW]?)\s*([\d.]+)(?:\s*[°º˚]\s*(?:([\d.]+)\s*['′’´]\s*(?:([\d.]+)\s*(?:["″”]|['′’´]{2})?)?)?)?"""
    r"\s*(?P<after>[NSEW]?)"
)


def read_coordinate(text: str, *, degrees: bool, among: str = "") -> float | None:
    """The number in `48,2`, `3°42'W` or `4 473 983,5`, or None. Degrees are too small to have thousands.

    `among` holds the numbers written with it, one a line, which tell whether a mark stands for thousands or decimals.
    If they do not, a point is decimal, and a comma raises `DataError`.
    """
    # Spreadsheets put an apostrophe before a number that is to stay text.
    text = text.replace("．", ".").replace("－", "-").replace("−", "-").replace("–", "-").removeprefix("'")
    if not degrees and (found := _AMBIGUOUS.fullmatch(text)):
        decimal = _decimal_mark(among)
        if not decimal and found[1] == ",":
            raise DataError(f"{quoted(text)} is ambiguous. Write {text.replace(',', '')} or {text.replace(',', '.')}")
        if decimal and found[1] != decimal:
            return _with_thousands(text)
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return _in_degrees(text.replace(",", ".")) if degrees else _with_thousands(text)


@functools.lru_cache(1)
def _decimal_mark(numbers: str) -> str | None:
    return next((mark for mark, sign in _SIGNS if sign.search(numbers)), None)


def _with_thousands(text: str) -> float | None:
    found = _GROUPED.fullmatch(text)
    return float(f"{found['whole'].replace(found['mark'], '')}.{found[3] or 0}") if found else None


def _in_degrees(text: str) -> float | None:
    if not (found := _SEXAGESIMAL.fullmatch(" ".join(text.upper().split()))):
        return None
    try:
        whole, minutes, seconds = (float(part or 0) for part in found.group(2, 3, 4))
    except ValueError:
        return None
    sign = -1 if {found["before"], found["after"]} & {"-", "S", "W"} else 1
    return sign * (whole + minutes / 60 + seconds / 3600) if minutes < 60 and seconds <= 60 else None
