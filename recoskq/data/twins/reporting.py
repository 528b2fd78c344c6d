"""Tells which records were joined, and which pairs are in doubt."""

import csv
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from recoskq.data.twins.evidence import Records
from recoskq.data.twins.pairing import Pairs, Verdict
from recoskq.errors import DataError, quoted
from recoskq.text import inert

_REASONS = {
    Verdict.SAME_ID: "same id",
    Verdict.SAME_LINK: "same link",
    Verdict.ALIKE: "near and alike",
    Verdict.RIVALS: "another record fits as well",
    Verdict.TOO_FAR: "too far apart",
    Verdict.OTHER_NAME: "the names differ",
    Verdict.OTHER_KIND: "the kinds differ",
}

_TITLES = "result,reason,metres,id,name,source,later_id,later_name,later_source"

# The report lists this many joins and this many doubtful pairs.
_SHOWN = 20

_AT_ONCE = 1 << 16


def notes_on(records: Records, pairs: Pairs, labels: Sequence[str]) -> Iterator[str]:
    is_joined = pairs.verdicts <= Verdict.ALIKE
    for which, title in ((is_joined, "joined"), (~is_joined, "kept apart in doubt")):
        if not (count := int(which.sum())):
            continue
        yield f"{title}: {count:,} pair{'s' * (count > 1)} of records."
        # Places with names matter most.
        is_nameless = np.diff(names.offsets)[pairs.later] == 1 if (names := records.places.names) else ~which
        shown = np.concatenate([np.flatnonzero(which & ~is_nameless), np.flatnonzero(which & is_nameless)])[:_SHOWN]
        for _, reason, metres, id_, name, _, later_id, later_name, _ in _rows(records, pairs.take(shown), labels):
            apart = f"{metres} m, " if metres else ""
            yield f"  {_called(id_, name)} and {_called(later_id, later_name)}: {apart}{reason}"
        if count > _SHOWN:
            yield f"  and {count - _SHOWN:,} more. A build's --join-report FILE.csv lists them all."


def _called(id_: str, name: str) -> str:
    return f"{quoted(name)} ({id_})" if name else id_


def _rows(records: Records, pairs: Pairs, labels: Sequence[str]) -> Iterator[tuple[str, ...]]:
    places, verdicts = records.places, pairs.verdicts.tolist()
    distances = records.distances(pairs.earlier, pairs.later).tolist()
    columns: list[Sequence[str]] = [
        ["joined" if verdict <= Verdict.ALIKE else "doubtful" for verdict in verdicts],
        [_REASONS[verdict] for verdict in verdicts],
        ["" if places.planar else f"{distance:.0f}" for distance in distances],
    ]
    for rows in (pairs.earlier, pairs.later):
        names = places.names.take(rows) if places.names else [""] * len(rows)
        columns += [places.ids.take(rows), names, [labels[source] for source in records.sources[rows].tolist()]]
    return zip(*columns, strict=True)


def check_report_target(path: str | os.PathLike[str]) -> None:
    """A slip of the hand must not write the report over a source."""
    if not os.path.isdir(Path(path).parent) or os.path.isdir(path):
        raise DataError(
            f"Cannot write the join report to {quoted(os.fspath(path))}. Name a file in an existing folder."
        )
    if os.path.isfile(path):
        with Path(path).open(encoding="utf-8-sig", errors="replace") as file:
            if file.read(len(_TITLES)) not in ("", _TITLES):
                raise DataError(f"{quoted(os.fspath(path))} exists and is not a join report. Give another name.")


def write_report(path: str | os.PathLike[str], records: Records, pairs: Pairs, labels: Sequence[str]) -> None:
    """Write every pair as CSV, with the doubtful ones first."""
    order = np.argsort(pairs.verdicts <= Verdict.ALIKE, kind="stable")
    try:
        with Path(path).open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(_TITLES.split(","))
            for start in range(0, len(order), _AT_ONCE):
                rows = _rows(records, pairs.take(order[start : start + _AT_ONCE]), labels)
                writer.writerows((*row[:3], *map(inert, row[3:])) for row in rows)
    except OSError as error:
        raise DataError(f"Cannot write {quoted(os.fspath(path))}: {error.strerror}. Give another file.") from error
