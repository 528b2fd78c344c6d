"""Picks the reader for each source of places, and joins several sources."""

import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from recoskq.data.columns import Texts
from recoskq.data.place_columns import Columns
from recoskq.data.places import Places
from recoskq.data.report import Report
from recoskq.errors import DataError, PartError, RecoskqError, SpecError, listed, quoted
from recoskq.parts.registry import Registry, name_of
from recoskq.text import printable

_log = logging.getLogger("recoskq")


def load(
    *sources: object,
    planar: bool = False,
    reader: object = None,
    prefix_ids: bool = False,
    plugins: Iterable[object] = (),
    **reading: object,
) -> Places:
    """The places of one or several sources, each of which is anything that `Engine` takes as data.

    `reading` holds options of the readers, such as `lat_column` or `crs`; each goes to the readers that have it.
    With `prefix_ids`, each id begins with its file's name, so that files may use the same ones.
    """
    return load_places(sources, planar, reader, Registry(plugins), reading, prefix_ids)


def load_places(
    sources: Sequence[object],
    planar: bool,
    reader: object,
    parts: Registry,
    reading: Mapping[str, object],
    prefix_ids: bool = False,
) -> Places:
    if not sources:
        raise DataError("There is no source. Give at least one file of places.")
    reading = {name: value for name, value in reading.items() if value is not None}
    specs = [None if isinstance(source, Places) else reader or _reader_for(source, parts) for source in sources]
    options = [_options_of(spec, parts) for spec in specs]
    for name in reading.keys() - set().union(*options):
        known = f" Its options are: {listed(options[0])}." if options[0] else ""
        raise SpecError(
            f"The reader of {_shown(sources[0])} has no option {quoted(name)} (--{name.replace('_', '-')}). "
            f"Leave it out.{known}"
        )
    loaded = []
    for source, spec, known_options in zip(sources, specs, options, strict=True):
        given = {name: value for name, value in reading.items() if name in known_options}
        places = source if isinstance(source, Places) else _read(source, planar, parts.create("reader", spec, **given))
        loaded.append(places.as_planar() if planar else places)
    return loaded[0] if len(loaded) == 1 and not prefix_ids else _joined(loaded, sources, prefix_ids)


def _shown(source: object) -> str:
    return quoted(os.fspath(source)) if isinstance(source, str | os.PathLike) else f"a {type(source).__name__}"


def _options_of(spec: object, parts: Registry) -> list[str]:
    entry = parts.entry("reader", name_of(spec)) if isinstance(spec, str) else None
    return list(entry.options) if entry else []


def _read(source: object, planar: bool, reader: Any) -> Places:
    try:
        places = reader.read(source, planar)
    except OSError as error:
        cause = error.strerror or error
        raise DataError(f"Cannot read {_shown(source)}: {cause}. Check the path and the file.") from error
    if not isinstance(places, Places):
        raise PartError(f"The reader {name_of(reader)!r} returned {quoted(places)}. It must return recoskq.Places.")
    for report in () if getattr(reader, "prepared", False) else places.reports:
        _log.log(logging.INFO if report.guessed else logging.DEBUG, "%s", printable(report.summary()))
        for line in report.losses():
            _log.warning("%s", printable(line))
    return places


def _reader_for(source: object, parts: Registry) -> str:
    readers, obstacles = {}, parts.failure_note
    for name in parts.names("reader"):
        try:
            readers[name] = parts.create("reader", name)
        except RecoskqError as error:
            obstacles += f" {error}"
    for name in sorted(readers, key=lambda name: getattr(readers[name], "fallback", False)):
        if readers[name].accepts(source):
            return name
    if isinstance(source, str | os.PathLike) and not os.path.exists(source):
        raise DataError(
            f"There is no file {_shown(source)} in {Path.cwd()}. "
            "Give a file's path, or 'helsinki' for the bundled city."
        )
    raise DataError(
        f"No reader takes {_shown(source)}. Give a file of places, a data frame or recoskq.Places, "
        f"or name a reader: {listed(parts.names('reader'))}.{obstacles}"
    )


def _joined(loaded: Sequence[Places], sources: Sequence[object], prefix_ids: bool) -> Places:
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
    joined = Places.of_columns(columns, loaded[0].planar, credit, annexes, reports)
    if not (repeats := joined.ids.repeats()):
        return joined
    # Overlapping extracts hold the same places.
    if clashes := [id_ for id_, rows in repeats.items() if any(joined[row] != joined[rows[0]] for row in rows[1:])]:
        ends = np.cumsum([len(places) for places in loaded])
        owners = [quoted(labels[owner]) for owner in ends.searchsorted(repeats[clashes[0]], side="right")]
        raise DataError(
            f"Places that differ have the same id, first in {' and '.join(owners)}: {listed(map(quoted, clashes))}. "
            "If they are versions of one place, remove one. If not, add --prefix-ids (prefix_ids=True) to begin each "
            "id with its file's name."
        )
    report = Report(" + ".join(labels), places=len(repeats) + len(joined) - sum(map(len, repeats.values())))
    report.skip("already in an earlier source", *(id_ for id_, rows in repeats.items() for _ in rows[1:]))
    _log.warning("%s", printable(report.losses()[0]))
    kept = np.delete(np.arange(len(joined)), [row for rows in repeats.values() for row in rows[1:]])
    return Places.of_columns(columns.take(kept), joined.planar, credit, annexes, (*reports, report))


def _labels(sources: Sequence[object]) -> list[str]:
    """Each source's file name, or its number if that would not tell them apart."""
    names = [Path(source).name if isinstance(source, str | os.PathLike) else "" for source in sources]
    return [name if name and names.count(name) == 1 else f"source{number}" for number, name in enumerate(names, 1)]


def _prefixed(ids: Texts, label: str) -> Texts:
    return Texts.joined(
        [Texts.terminated(f"{label}:{chunk}".replace("\0", f"\0{label}:") + "\0") for chunk in ids.chunks()]
    )
