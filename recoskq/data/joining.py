"""Joins the places of several sources, and makes one place of the records that describe the same."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from recoskq.data.columns import Array, Attributes, Texts
from recoskq.data.joined_ids import JOINED_IDS, as_attribute
from recoskq.data.place_columns import Columns
from recoskq.data.places import Places
from recoskq.data.report import Report
from recoskq.data.twins.combining import combined
from recoskq.data.twins.evidence import Records
from recoskq.data.twins.hashing import distinct, hashes_of, sum_of_each
from recoskq.data.twins.pairing import Pairs, Verdict, may_be_one, pair_by_id, pair_up
from recoskq.data.twins.reporting import notes_on, write_report
from recoskq.data.twins.shared_ids import are_public, equal_neighbours, linked
from recoskq.errors import DataError, listed, quoted
from recoskq.progress import progress_bar


def joined(
    loaded: Sequence[Places],
    sources: Sequence[object],
    prefix_ids: bool,
    join: bool,
    report_file: str | os.PathLike[str] | None,
) -> tuple[Places, Report | None]:
    """The places of all sources, and the report on their twins if they have any. It is also among their reports."""
    if len({places.planar for places in loaded}) > 1:
        raise DataError("Some of the sources are planar and some are geographic. Join sources of one kind.")
    labels = _labels(sources)
    whole = _concatenated(loaded, labels, prefix_ids)
    owners = np.repeat(np.arange(len(loaded), dtype=np.int32), [len(places) for places in loaded])
    records = Records(whole, owners)
    with progress_bar("Joining", total=3, unit="step", unit_scale=False) as bar:
        by_id = _by_id(records, labels)
        bar.update()
        leaders, pairs = pair_up(records, by_id, _by_link(records, loaded)) if join else pair_by_id(records, by_id)
        bar.update()
        if report_file is not None:
            write_report(report_file, records, pairs, labels)
        if not len(pairs.later):
            return whole, None
        report = Report(" + ".join(labels), places=int(np.count_nonzero(leaders == np.arange(len(whole)))))
        is_copy = _are_copies(whole, pairs)
        report.skip("already in an earlier source", *whole.ids.take(pairs.later[is_copy]))
        report.notes += notes_on(records, pairs.take(~is_copy), labels)
        # What was prepared for comparing is freed before the columns are copied.
        columns, facts = whole.columns, (whole.planar, whole.credit, whole.annexes, (*whole.reports, report))
        del records, whole
        return Places.of_columns(combined(columns, leaders), *facts), report


def _labels(sources: Sequence[object]) -> list[str]:
    """Each source's file name, or its number if that would not tell them apart."""
    names = [Path(source).name if isinstance(source, str | os.PathLike) else "" for source in sources]
    return [name if name and names.count(name) == 1 else f"source{number}" for number, name in enumerate(names, 1)]


def _concatenated(loaded: Sequence[Places], labels: Sequence[str], prefix_ids: bool) -> Places:
    parts = [
        _prefixed(places, label) if prefix_ids or places.numbered else places.columns
        for places, label in zip(loaded, labels, strict=True)
    ]
    credit = "; ".join(dict.fromkeys(places.credit for places in loaded if places.credit)) or None
    annexes = tuple(annex for places in loaded for annex in places.annexes)
    reports = tuple(report for places in loaded for report in places.reports)
    return Places.of_columns(Columns.joined(parts), loaded[0].planar, credit, annexes, reports)


def _prefixed(places: Places, label: str) -> Columns:
    """The columns, with the label before every id that a place answers to."""
    columns = places.columns._replace(ids=places.ids.edited(lambda ids: f"{label}:" + ids.replace("\0", f"\0{label}:")))
    if not (attributes := places.attributes) or JOINED_IDS not in attributes.keys.words:
        return columns
    prefix = as_attribute([f"{label}:"])
    entries = np.flatnonzero(attributes.keys.numbers == attributes.keys.words.index(JOINED_IDS))
    lists = attributes.values.take(entries)
    lists = lists.edited(lambda ids: prefix + ids.replace(";", f";{prefix}").replace("\0", f"\0{prefix}"))
    order = np.arange(len(attributes.values))
    order[entries] = len(order) + np.arange(len(entries))
    values = Texts.joined([attributes.values, lists]).take(order)
    return columns._replace(attributes=Attributes(attributes.keys, values))


def _all_ids(places: Places) -> tuple[Array, Texts]:
    rows, further = places.joined_ids
    return np.concatenate([np.arange(len(places)), rows]), Texts.joined([places.ids, further])


def _by_id(records: Records, labels: Sequence[str]) -> Pairs:
    """The records with one id. If they cannot be one place, the id would be ambiguous, so that is an error."""
    rows, ids = _all_ids(records.places)
    hashes = hashes_of(ids)
    # Within a source, an id means the place that has it as its own.
    meant = distinct(hashes + records.sources[rows].astype(np.uint64))[0]
    first, second = (meant[side] for side in equal_neighbours(hashes[meant], rows[meant]))
    pairs, ids = Pairs.of(rows[first], rows[second], Verdict.SAME_ID), ids.take(first)
    suspects = np.flatnonzero(~are_public(ids) & ~_are_copies(records.places, pairs))
    if len(suspects) and len(clashes := suspects[~may_be_one(records, pairs.take(suspects))]):
        clashes = clashes[pairs.later[clashes].argsort()]
        owners = [quoted(labels[records.sources[side[clashes[0]]]]) for side in pairs[:2]]
        raise DataError(
            f"Different places have the same id, first in {' and '.join(owners)}: "
            f"{listed(list(map(quoted, ids.take(clashes))))}. Add --prefix-ids (prefix_ids=True) to begin each id with "
            "its file's name. Records of one place are joined all the same."
        )
    return pairs


def _by_link(records: Records, loaded: Sequence[Places]) -> Pairs:
    """Links name ids as their sources spell them, without a prefix."""
    rows, ids = zip(*map(_all_ids, loaded), strict=True)
    firsts = records.sources.searchsorted(np.arange(len(loaded)))
    rows_in_whole = np.concatenate([own + first for own, first in zip(rows, firsts, strict=True)])
    return Pairs.of(*linked(records.places, (rows_in_whole, Texts.joined(ids)), records.sources), Verdict.SAME_LINK)


def _are_copies(places: Places, pairs: Pairs) -> Array:
    """Whether the records of each pair have one id and say just the same, as in overlapping extracts."""
    are_copies = (pairs.verdicts == Verdict.SAME_ID) & np.equal(*places.positions[np.array(pairs[:2])]).all(axis=1)
    if are_copies.any():
        earlier, later = (_digests(places.columns.take(rows[are_copies])) for rows in pairs[:2])
        are_copies[are_copies] = earlier == later
    return np.asarray(are_copies)


def _digests(columns: Columns) -> Array:
    """A hash of each record's name, terms and attributes."""
    _, terms, _, names, attributes = columns
    digests = 3 * sum_of_each(hashes_of(Texts.of(terms.words))[terms.numbers], terms.offsets)
    if attributes:
        keys = hashes_of(Texts.of(attributes.keys.words))[attributes.keys.numbers]
        digests += sum_of_each((keys | 1) * hashes_of(attributes.values), attributes.keys.offsets)
    return digests + hashes_of(names) if names else digests
