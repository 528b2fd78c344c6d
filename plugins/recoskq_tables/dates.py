"""Dates that a spreadsheet has rewritten."""

import datetime
import re

_DAY_ZERO = datetime.date(1899, 12, 30)

# Five digits are the days from 1927 to 2173. A number of four digits is a year.
_SERIAL = re.compile(r"([1-9]\d{4})([.,]\d+)?", re.ASCII)
_COMPACT = re.compile(r"([12]\d{3})([01]\d)([0-3]\d)", re.ASCII)
_SHORT_YEAR = re.compile(r"\d\d?([./])\d\d?\1(\d\d)", re.ASCII)


def year_first(cell: str) -> str:
    """`43586` and `20190501` as `2019-05-01`, and `5/1/19`, whose month is unclear, as `2019`. Other text stays."""
    if found := _SERIAL.fullmatch(cell):
        return (_DAY_ZERO + datetime.timedelta(int(found[1]))).isoformat()
    if found := _COMPACT.fullmatch(cell):
        return "-".join(found.groups())
    if found := _SHORT_YEAR.fullmatch(cell):
        return str(datetime.datetime.strptime(found[2], "%y").year)
    return cell
