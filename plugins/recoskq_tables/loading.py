"""Turns a source's batches into places, whatever its format."""

import itertools
import operator
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

import recoskq
from recoskq import DataError, Intake, Places
from recoskq.toolkit import is_description, quoted
from recoskq_osm import CREDIT, KINDS, without_perhaps_private
from recoskq_tables import osm_export, overture
from recoskq_tables.access import answers
from recoskq_tables.cells import Text, flattened, listed_cells, texts, values_of
from recoskq_tables.choices import Choices
from recoskq_tables.closures import closures
from recoskq_tables.locator import Locator
from recoskq_tables.positions import Mask, holds_shapes
from recoskq_tables.roles import roles_of
from recoskq_tables.sample import Sample
from recoskq_tables.source import Batch, Source, too_deep
from recoskq_tables.sparse import Sparse, converted, has_sparse, records_of
from recoskq_tables.terms import Splitter, meant, words_of

# The terms of each row.
_Terms: TypeAlias = list[Sequence[str]]

# Columns are judged by this many batches.
_SAMPLED = 4

_PLAIN = {"id", "name", "lat", "lon", "x", "y", "keywords"}

_TOTAL = re.compile(
    r"((grand|sub|sous)[ -]?)?(total(es|s)?|totaux|sum|suma|somme|summe|gesamt\w*|insgesamt"
    r"|average|mean|promedio|moyenne|mittelwert|durchschnitt)( g[eé]n[eé]ral)?:?",
    re.IGNORECASE,
)


def load(sources: Mapping[str, Source], choices: Choices, planar: bool) -> Places:
    """The places of one table, or of several sheets or layers by name. Each may have its own columns and system."""
    if len(sources) == 1:
        (source,) = sources.values()
        try:
            return _load(source, choices, planar)
        except RecursionError:
            raise too_deep(source.name) from None
    parts = [
        _load(replace(source, name=f"{source.name}, {name}", batches=_in_folder(source, name)), choices, planar)
        for name, source in sources.items()
    ]
    ids = [id_ for part in parts for id_ in part.ids]
    return recoskq.load(*parts, prefix_ids=len(set(ids)) < len(ids), join=False)


def _in_folder(source: Source, name: str) -> Iterator[Batch]:
    return (batch._replace(columns=batch.columns | {"folder": [name] * len(batch.lines)}) for batch in source.batches)


def _load(source: Source, choices: Choices, planar: bool) -> Places:
    batches = (batch._replace(columns=flattened(batch.columns)) for batch in source.batches if len(batch.lines))
    head = list(itertools.islice(batches, _SAMPLED + 1))
    if not head:
        cause = f"no {source.unit}s" if source.unit in ("feature", "record") else "no rows below a table's header"
        advice = source.if_empty or f"it holds {cause}. Check that it is the right file."
        raise DataError(f"{quoted(source.name)} has no places: {advice}")
    if is_overture := overture.is_overture(head[0].columns):
        head, batches = list(map(overture.tidied, head)), (overture.tidied(batch) for batch in batches)
    loader = _Loader(Sample(source, head[:_SAMPLED], len(head) <= _SAMPLED, choices), is_overture, planar)
    for batch in itertools.chain(head, batches):
        loader.add(batch)
    return loader.finish()


class _Loader:
    def __init__(self, sample: Sample, is_overture: bool, planar: bool) -> None:
        source, choices = sample.source, sample.choices
        self._sample, self._is_overture, self._split = sample, is_overture, Splitter(choices.separators)
        self._roles = roles = roles_of(sample, planar)
        self._locator = Locator(sample, roles, planar)
        self._used = [title for titles in roles.used.values() for title in titles]
        self._unused = {title for title, values in sample.values.items() if holds_shapes(values)} - set(self._used)
        self._intake, self._termless = Intake(source.name, planar=planar, unit=source.unit), 0
        self._named_only = 0
        report = self._intake.report
        report.columns = roles.used | (
            {"terms": [key for key in sample.columns if key in KINDS]} if roles.is_osm else {}
        )
        report.guessed = bool(set(map(str.lower, self._used)) - _PLAIN) or not roles.keywords
        is_plain = not report.guessed and len(sample.columns) == len(self._used)
        if not (roles.name or roles.is_osm or is_plain) and choices.named("name") is None:
            report.notes.append("no column of names was found. If there is one, name it with --name-column.")
        if source.lost_keys is not None and not roles.id and choices.named("id") is None:
            key = next((key for key in source.lost_keys if key in sample.columns), None)
            fix = f"give --id-column {quoted(key)}" if key else "select the key and name it with --id-column"
            report.notes.append(
                "a query or a view has no primary key, so the ids are row numbers, which shift when rows change. "
                f"For lasting ids, {fix}."
            )

    def add(self, batch: Batch) -> None:
        roles, count = self._roles, len(batch.lines)
        columns = {title: Sparse({}, count) for title in self._used if title not in batch.columns} | batch.columns
        lines = (
            np.arange(batch.lines[0], batch.lines[-1] + 1) if isinstance(batch.lines, range) else np.array(batch.lines)
        )
        found, faults = self._locator(columns, lines)
        if batch.faults:
            faults = {"more cells than the header; check its quoting": np.isin(lines, list(batch.faults))} | faults
        faults |= closures(columns)
        others = {
            title: cells
            for title, cells in columns.items()
            if title not in self._unused and title not in roles.position
        }
        categories = [converted(columns[title], self._split) for title in roles.keywords]
        words = {title: self._words(title, columns[title]) for title in roles.text}
        for key, title in roles.filtered.items():
            others.pop(title, None)
            cells = Text(values_of(columns.get(title, [None] * count)))
            others[key] = Text(answers(cells)) if key == "wheelchair" else cells
        attributes: Any
        if roles.is_osm:
            described, unusable = osm_export.described(others)
            faults |= {reason: rows | faults.get(reason, False) for reason, rows in unusable.items()}
            categories.insert(0, [place.terms if place else [] for place in described])
            attributes = [place and place.attributes for place in described]
        else:
            attributes = self._attributes(others, count)
        rows, name_words = _joined([*categories, *words.values()], count), self._name_words(words, categories, count)
        bare = [] if roles.is_osm or all(rows) else [row for row, own in enumerate(rows) if not own]
        if bare:
            faults["a total"] = np.isin(np.arange(count), self._totals(columns, bare))
        kept = self._kept(lines, faults)

        def taken(cells: Any) -> Any:
            return cells if kept is None else list(itertools.compress(cells, kept))

        if bare and roles.labels != roles.text:
            self._add_labels(rows, name_words, columns, [row for row in bare if kept is None or kept[row]])
        rows = taken(rows)
        self._termless += operator.countOf(map(len, rows), 0)
        self._intake.add(
            found if kept is None else found[kept],
            rows,
            ids=taken(self._ids(columns, batch.lines)) if roles.id else None,
            names=taken(values_of(columns[roles.name[0]])) if roles.name else None,
            attributes=(
                {key: taken(cells) for key, cells in attributes.items()}
                if isinstance(attributes, dict)
                else taken(attributes)
            ),
            name_words=taken(name_words) if any(name_words) else None,
            lines=lines if kept is None else lines[kept],
        )

    def _words(self, title: str, column: Any) -> _Terms:
        return words_of(meant(title, column), prose=title not in self._roles.labels or is_description(title))

    def _name_words(self, words: dict[str, _Terms], categories: list[_Terms], count: int) -> _Terms:
        """The terms that each row has only from its name, if it has no category and no description gives terms.

        A folder or a symbol groups places by kind, as a category does, so its words are not among them.
        """
        name, labels = self._roles.name, self._roles.labels
        if not (name and name[0] in words and words.keys() <= set(labels)):
            return [()] * count
        found = list(words[name[0]])
        if groupings := [column for title, column in words.items() if title != name[0]]:
            grouped = zip(found, _joined(groupings, count), strict=True)
            found = [[word for word in own if word not in others] for own, others in grouped]
        for row in itertools.compress(range(count), _joined(categories, count)):
            found[row] = ()
        return found

    def _totals(self, columns: dict[str, Any], bare: list[int]) -> list[int]:
        """Of the rows with no terms, those that say only "Total". A filling station may be called that too."""
        labels = [texts(columns[title]) for title in {next(iter(columns)), *self._roles.id, *self._roles.name}]
        return [row for row in bare if _TOTAL.fullmatch("".join(cells[row] for cells in labels))]

    def _add_labels(self, rows: _Terms, name_words: _Terms, columns: dict[str, Any], bare: list[int]) -> None:
        labels = {title: listed_cells(columns[title]) for title in self._roles.labels if title in columns}
        words = {title: self._words(title, [cells[row] for row in bare]) for title, cells in labels.items()}
        terms, named = _joined(list(words.values()), len(bare)), self._name_words(words, [], len(bare))
        for row, own, from_name in zip(bare, terms, named, strict=True):
            rows[row], name_words[row] = own, from_name
            self._named_only += bool(own)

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
            [id_ or f"{self._intake.report.unit} {line}" for id_, line in zip(ids, lines, strict=True)]
            if "" in ids
            else ids
        )

    def _attributes(self, others: dict[str, Any], count: int) -> dict[str, list[str]] | list[dict[str, str]]:
        """By title, or by row if that takes less room."""
        taken = {*self._roles.id, *self._roles.name, *self._roles.keywords}
        attributes = {title: converted(column, values_of) for title, column in others.items() if title not in taken}
        if has_sparse(attributes.values()):
            return records_of(attributes, count)
        return {title: cells for title, cells in attributes.items() if any(cells)}

    def finish(self) -> Places:
        self._locator.tally.check()
        report, shown = self._intake.report, quoted(self._sample.source.name)
        if self._termless == report.places > 0:
            raise DataError(
                f"{shown} has {report.places:,} points, but nothing to search by: no categories and no names. "
                f"Add them, or name a column with --keywords-column or --text-column. {self._sample.listing()}"
            )
        report.notes += self._sample.source.notes + self._locator.notes()
        if self._named_only:
            report.notes.append(f"{self._named_only:,} of the places have no category, so their names give terms.")
        if self._termless:
            report.notes.append(f"{self._termless:,} of the places have no term, so no keyword finds them.")
        if projection := self._locator.projection:
            report.columns[f"position in {projection.name}"] = report.columns.pop("position")
        credit = overture.CREDIT if self._is_overture else CREDIT if self._roles.is_osm else None
        try:
            places = self._intake.finish(credit=self._sample.choices.credit or credit)
        except DataError as error:
            if report.places and self._roles.id:
                raise DataError(f"{error} Or choose another --id-column, or --id-column '' to number them.") from None
            raise
        return without_perhaps_private(places) if self._roles.is_osm else places


def _joined(terms: list[_Terms], count: int) -> _Terms:
    if has_sparse(terms):
        records = records_of(dict(enumerate(terms)), count)
        return [list(dict.fromkeys(itertools.chain(*record.values()))) for record in records]
    if len(terms) < 2:
        return terms[0] if terms else [()] * count
    return list(map(list, map(dict.fromkeys, map(itertools.chain, *terms))))
