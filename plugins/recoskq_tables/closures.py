"""The rows that Foursquare's and Overture's columns mark as shut, gone or not for visitors.

The columns are known by their titles, since an export often keeps only some of them. A shapefile cuts titles to ten
characters.
"""

import datetime
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from recoskq_tables import overture
from recoskq_tables.cells import texts
from recoskq_tables.dates import year_first
from recoskq_tables.positions import Mask
from recoskq_tables.titles import key_of

# A place that is flagged only as a duplicate is real, and its twin may not be in the file, so it stays.
_FLAGS = {
    "closed": "flagged as closed",
    "doesnt_exist": "flagged as not existing",
    "delete": "flagged for deletion",
    "privatevenue": "flagged as private",
    "inappropriate": "flagged as inappropriate",
}

_STATUSES = {
    "closed": "closed",
    "permanently closed": "permanently closed",
    "closed permanently": "permanently closed",
    "temporarily closed": "temporarily closed",
    "closed temporarily": "temporarily closed",
}


def closures(columns: Mapping[str, Any]) -> dict[str, Mask]:
    """The rows to leave out, by reason."""
    found: dict[str, Mask] = {}
    for title, column in columns.items():
        reason_for = _JUDGES.get(key_of(title))
        # In other tables, a confidence may be that of a geocoder.
        if reason_for is None or (reason_for is _by_confidence and not overture.is_origin_of(columns)):
            continue
        cells = texts(column)
        reasons = {cell: reason for cell in dict.fromkeys(cells) if cell and (reason := reason_for(cell))}
        for reason in dict.fromkeys(reasons.values()):
            found[reason] = np.array([reasons.get(cell) == reason for cell in cells]) | found.get(reason, False)
    # The order of a file's columns must not decide which reason a row is reported under.
    return {reason: found[reason] for reason in sorted(found, key=lambda reason: ("closed" not in reason, reason))}


def _by_date(cell: str) -> str | None:
    """Only a date closes a place, so `NaT` and `0000-00-00` do not, and neither does a date that is still to come."""
    cell = year_first(cell)
    is_to_come = re.match(r"\d{4}[-/]", cell) and cell[:10].replace("/", "-") > datetime.date.today().isoformat()
    return "has a closing date" if re.search("[1-9]", cell) and not is_to_come else None


def _by_flags(cell: str) -> str | None:
    flags = re.findall("[a-z_]+", cell.lower())
    return next((reason for flag, reason in _FLAGS.items() if flag in flags), None)


def _by_status(cell: str) -> str | None:
    return _STATUSES.get(key_of(cell))


def _by_confidence(cell: str) -> str | None:
    """Overture gives 0 to a place that it is certain no longer exists."""
    return "a confidence of 0" if re.fullmatch("0+([.,]0*)?", cell) else None


_JUDGES: dict[str, Callable[[str], str | None]] = {
    **dict.fromkeys(("date closed", "date close"), _by_date),
    **dict.fromkeys(("unresolved flags", "unresolved"), _by_flags),
    **dict.fromkeys(("operating status", "operating"), _by_status),
    "confidence": _by_confidence,
}
