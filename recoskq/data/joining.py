"""Joins the places of several sources."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from recoskq.data.columns import Texts
from recoskq.data.place_columns import Columns
from recoskq.data.places import Places
from recoskq.data.report import Report
from recoskq.errors import DataError, listed, quoted
from recoskq.text import printable

_log = logging.getLogger("recoskq")


def joined(loaded: Sequence[Places], sources: Sequence[object], prefix_ids: bool) -> Places:
    if len({places.planar for places in loaded}) > 1:
        raise DataError("Some of the sources are planar and some are geographic. Join sources of one kind.")
    labels = _labels(sources)
    columns = Columns.joined(
        [
            places.columns._replace(ids=_prefixed(places.ids, label))
            if prefix_ids or places.numbered
            else places.columns
            for places, label in zip(loaded, labels, strict=True)
        ]
    )
    credit = "; ".join(dict.fromkeys(places.credit for places in loaded if places.credit)) or None
    annexes = tuple(annex for places in loaded for annex in places.annexes)
    reports = tuple(report for places in loaded for report in places.reports)
    whole = Places.of_columns(columns, loaded[0].planar, credit, annexes, reports)
    if not (repeats := whole.ids.repeats()):
        return whole
    # Overlapping extracts hold the same places.
    if clashes := [id_ for id_, rows in repeats.items() if any(whole[row] != whole[rows[0]] for row in rows[1:])]:
        ends = np.cumsum([len(places) for places in loaded])
        owners = [quoted(labels[owner]) for owner in ends.searchsorted(repeats[clashes[0]], side="right")]
        raise DataError(
            f"Places that differ have the same id, first in {' and '.join(owners)}: {listed(map(quoted, clashes))}. "
            "If they are versions of one place, remove one. If not, add --prefix-ids (prefix_ids=True) to begin each "
            "id with its file's name."
        )
    report = Report(" + ".join(labels), places=len(repeats) + len(whole) - sum(map(len, repeats.values())))
    report.skip("already in an earlier source", *(id_ for id_, rows in repeats.items() for _ in rows[1:]))
    _log.warning("%s", printable(report.losses()[0]))
    kept = np.delete(np.arange(len(whole)), [row for rows in repeats.values() for row in rows[1:]])
    return Places.of_columns(columns.take(kept), whole.planar, credit, annexes, (*reports, report))


def _labels(sources: Sequence[object]) -> list[str]:
    """Each source's file name, or its number if that would not tell them apart."""
    names = [Path(source).name if isinstance(source, str | os.PathLike) else "" for source in sources]
    return [name if name and names.count(name) == 1 else f"source{number}" for number, name in enumerate(names, 1)]


def _prefixed(ids: Texts, label: str) -> Texts:
    return Texts.joined(
        [Texts.terminated(f"{label}:{chunk}".replace("\0", f"\0{label}:") + "\0") for chunk in ids.chunks()]
    )
