"""Picks the reader for each source of places, and reads it."""

import copy
import dataclasses
import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from recoskq.addresses import is_address, public_name
from recoskq.data.hours_column import distinct_values, is_hours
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
    join: bool = True,
    join_report: str | os.PathLike[str] | None = None,
    plugins: Iterable[object] = (),
    **reading: object,
) -> Places:
    """The places of one or several sources, each of which is anything that `Engine` takes as data.

    `reading` holds options of the readers, such as `lat_column` or `crs`; each goes to the readers that have it.
    With `prefix_ids`, each id begins with its file's name, so that files may use the same ones.
    Records of one place in different sources become one place; with `join=False`, only if they have the same id.
    `join_report` names a CSV file to write, with every pair that was joined or is in doubt.
    """
    return load_places(sources, planar, reader, Registry(plugins), reading, prefix_ids, join, join_report)


def load_places(
    sources: Sequence[object],
    planar: bool,
    reader: object,
    parts: Registry,
    reading: Mapping[str, object],
    prefix_ids: bool = False,
    join: bool = True,
    join_report: str | os.PathLike[str] | None = None,
) -> Places:
    if join_report is not None:
        from recoskq.data.twins.reporting import check_report_target

        if len(sources) == 1:
            raise DataError("A join report needs two or more sources. Add one, or leave out --join-report.")
        check_report_target(join_report)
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
    if len(loaded) == 1 and not prefix_ids:
        return loaded[0]
    # Joining needs compiled code and the ontology, which are slow to import.
    from recoskq.data.joining import joined

    whole, report = joined(loaded, list(map(public_name, sources)), prefix_ids, join, join_report)
    for line in report.losses() if report else ():
        _log.warning("%s", printable(line))
    for places in loaded:
        whole.editions.update(places.editions)
    return whole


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
        message = f"Cannot read {_shown(source)}: {cause}. Check the path and the file."
        # The system's error repeats an address with its password.
        raise DataError(message) from (None if is_address(source) else error)
    if not isinstance(places, Places):
        raise PartError(f"The reader {name_of(reader)!r} returned {quoted(places)}. It must return recoskq.Places.")
    if getattr(reader, "prepared", False):
        return places
    places = _with_unread_hours(places, source)
    for report in places.reports:
        _log.log(logging.INFO if report.guessed else logging.DEBUG, "%s", printable(report.summary()))
        for line in report.losses():
            _log.warning("%s", printable(line))
    return places


def _with_unread_hours(places: Places, source: object) -> Places:
    """The places, whose last report also tells of any opening hours that cannot be read."""
    rows, texts, codes = distinct_values(places, is_hours)
    if not texts:
        return places
    from recoskq.data.unread_hours import unread_note

    source = public_name(source)
    label = os.fspath(source) if isinstance(source, str | os.PathLike) else type(source).__name__
    *earlier, last = places.reports or [Report(label, places=len(places))]
    if not (note := unread_note(places, rows, texts, codes)) or note in last.notes:
        return places
    # The reader may keep the object that it returned.
    places = copy.copy(places)
    places.reports = (*earlier, dataclasses.replace(last, notes=[*last.notes, note]))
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
    if is_address(source) and "://" in str(source):
        raise DataError(
            f"No reader takes the address {_shown(source)}. Give a file's path, or an address of PostgreSQL "
            f"such as postgresql://USER@HOST/DATABASE.{obstacles}"
        )
    if isinstance(source, str | os.PathLike) and not os.path.exists(source):
        raise DataError(
            f"There is no file {_shown(source)} in {Path.cwd()}. "
            "Give a file's path, or 'helsinki' for the bundled city."
        )
    raise DataError(
        f"No reader takes {_shown(source)}. Give a file of places, a data frame or recoskq.Places, "
        f"or name a reader: {listed(parts.names('reader'))}.{obstacles}"
    )
