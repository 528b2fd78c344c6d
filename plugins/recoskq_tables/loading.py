"""Turns a source's batches into places, whatever its format."""

import itertools
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from recoskq import DataError, Intake, Places, quoted
from recoskq_osm.tags import KINDS
from recoskq_tables import osm_export, overture
from recoskq_tables.cells import Text, flattened, texts, values_of
from recoskq_tables.choices import Choices
from recoskq_tables.locator import Locator, Mask
from recoskq_tables.roles import Chooser
from recoskq_tables.source import Batch, Source
from recoskq_tables.terms import Splitter, words_of
from recoskq_tables.titles import key_of

_PLAIN = {"id", "name", "lat", "lon", "x", "y", "keywords"}

# Filters look for these attributes by their keys.
_FILTERED = {"wheelchair": "wheelchair", "opening hours": "opening_hours", "opening ho": "opening_hours"}


def load(source: Source, choices: Choices, planar: bool) -> Places:
    batches = (batch._replace(columns=flattened(batch.columns)) for batch in source.batches if len(batch.lines))
    head = list(itertools.islice(batches, 2))
    if not head:
        raise DataError(f"{quoted(source.name)} has no places. It needs at least one, with a position and a keyword.")
    loader = _Loader(source, head, choices, planar)
    for batch in itertools.chain(head, batches):
        loader.add(batch)
    return loader.finish()


class _Loader:
    def __init__(self, source: Source, head: list[Batch], choices: Choices, planar: bool) -> None:
        self._is_overture = overture.is_overture(head[0].columns)
        sample = overture.tidied(head[0].columns) if self._is_overture else head[0].columns
        self._source, self._choices, self._split = source, choices, Splitter(choices.separators)
        self._chooser = Chooser(source, sample, len(head) == 1, choices)
        self._roles = roles = self._chooser.roles(planar)
        self._locator = Locator(source, roles, sample, choices, planar)
        self._used = [title for titles in roles.used.values() for title in titles]
        self._unused = self._chooser.shapes() - set(self._used)
        self._intake, self._termless = Intake(source.name, planar=planar, unit=source.unit), 0
        report = self._intake.report
        report.columns = roles.used | ({"terms": [key for key in sample if key in KINDS]} if roles.is_osm else {})
        report.guessed = bool(set(map(str.lower, self._used)) - _PLAIN) or not roles.keywords

    def add(self, batch: Batch) -> None:
        roles, count = self._roles, len(batch.lines)
        columns = overture.tidied(batch.columns) if self._is_overture else batch.columns
        columns = {title: Text([""] * count) for title in self._used if title not in columns} | columns
        lines = (
            np.arange(batch.lines[0], batch.lines[-1] + 1) if isinstance(batch.lines, range) else np.array(batch.lines)
        )
        found, faults = self._locator(columns)
        if batch.faults:
            faults = {"more cells than the header; check its quoting": np.isin(lines, list(batch.faults))} | faults
        if self._is_overture and (closed := overture.closed(columns)):
            faults["permanently closed"] = np.array(closed)
        others = {
            title: cells
            for title, cells in columns.items()
            if title not in self._unused and title not in roles.position
        }
        terms = [self._split(columns[title]) for title in roles.keywords]
        terms += [words_of(columns[title], prose=title not in roles.name) for title in roles.text]
        attributes: Any
        if roles.is_osm:
            described = osm_export.described(others)
            faults["private, closed or no kind of place"] = np.array([place is None for place in described])
            terms.insert(0, [place.terms if place else [] for place in described])
            attributes = [place and place.attributes for place in described]
        else:
            attributes = self._attributes(others)
        kept = self._kept(lines, faults)

        def taken(cells: Any) -> Any:
            return cells if kept is None else list(itertools.compress(cells, kept))

        rows = taken(_joined(terms, count))
        self._termless += operator.countOf(map(len, rows), 0)
        self._intake.add(
            found if kept is None else found[kept],
            rows,
            ids=taken(self._ids(columns, batch.lines)) if roles.id else None,
            names=taken(values_of(columns[roles.name[0]])) if roles.name else None,
            attributes=taken(attributes) if roles.is_osm else {key: taken(cells) for key, cells in attributes.items()},
            lines=lines if kept is None else lines[kept],
        )

    def _kept(self, lines: Any, faults: dict[str, Mask]) -> list[bool] | None:
        """Reports each faulty row under its first reason. None if all rows are kept."""
        kept = np.ones(len(lines), bool)
        for reason, rows in faults.items():
            self._intake.report.skip(reason, *lines[rows & kept].tolist())
            kept &= ~rows
        return None if kept.all() else kept.tolist()

    def _ids(self, columns: dict[str, Any], lines: Sequence[int]) -> list[str]:
        parts = [texts(columns[title]) for title in self._roles.id]
        ids = parts[0] if len(parts) == 1 else list(map("/".join, zip(*parts, strict=True)))
        return (
            [id_ or f"{self._source.unit} {line}" for id_, line in zip(ids, lines, strict=True)] if "" in ids else ids
        )

    def _attributes(self, others: dict[str, Any]) -> dict[str, list[str]]:
        roles, attributes = self._roles, {}
        for title, column in others.items():
            if title not in (*roles.id, *roles.name, *roles.keywords) and any(cells := values_of(column)):
                key = _FILTERED.get(key_of(title), title)
                attributes[title if key in others else key] = cells
        return attributes

    def finish(self) -> Places:
        self._locator.check()
        report, shown = self._intake.report, quoted(self._source.name)
        if self._termless == report.places > 0:
            raise DataError(
                f"{shown} has {report.places:,} points, but nothing to search by: no categories and no names. "
                f"Add them, or name a column with --keywords-column or --text-column. {self._chooser.columns()}"
            )
        report.notes += self._source.notes
        if self._termless:
            report.notes.append(f"{self._termless:,} of the places have no term, and can be found only by name.")
        if projection := self._locator.projection:
            report.columns[f"position in {projection.name}"] = report.columns.pop("position")
        credit = overture.CREDIT if self._is_overture else osm_export.CREDIT if self._roles.is_osm else None
        try:
            return self._intake.finish(credit=self._choices.credit or credit)
        except DataError as error:
            if report.places and self._roles.id:
                raise DataError(f"{error} Or choose another --id-column, or --id-column '' to number them.") from None
            raise


def _joined(terms: list[list[Sequence[str]]], count: int) -> Sequence[Sequence[str]]:
    if len(terms) < 2:
        return terms[0] if terms else [()] * count
    return list(map(list, map(dict.fromkeys, map(itertools.chain, *terms))))
