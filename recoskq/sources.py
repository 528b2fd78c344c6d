"""Picks the reader for a source of places."""

import os
from pathlib import Path

from recoskq.errors import DataError, PartError, RecoskqError, listed, quoted
from recoskq.places import Places
from recoskq.protocols import Reader
from recoskq.registry import Registry, name_of


def load_places(source: object, planar: bool, reader: object, parts: Registry) -> Places:
    if isinstance(source, Places):
        return source.as_planar() if planar else source
    shown = quoted(os.fspath(source)) if isinstance(source, str | os.PathLike) else f"a {type(source).__name__}"
    chosen = _reader_for(source, shown, parts) if reader is None else parts.create("reader", reader)
    try:
        places = chosen.read(source, planar)
    except OSError as error:
        raise DataError(f"Cannot read {shown}: {error.strerror or error}. Check the path and the file.") from error
    if not isinstance(places, Places):
        raise PartError(f"The reader {name_of(chosen)!r} returned {quoted(places)}. It must return recoskq.Places.")
    return places.as_planar() if planar else places


def _reader_for(source: object, shown: str, parts: Registry) -> Reader:
    readers: list[Reader] = []
    obstacles = parts.failure_note
    for name in parts.names("reader"):
        try:
            readers.append(parts.create("reader", name))
        except RecoskqError as error:
            obstacles += f" {error}"
    for reader in sorted(readers, key=lambda reader: getattr(reader, "fallback", False)):
        if reader.accepts(source):
            return reader
    if isinstance(source, str | os.PathLike) and not os.path.exists(source):
        raise DataError(
            f"There is no file {shown} in {Path.cwd()}. Give a file's path, or 'helsinki' for the bundled city."
        )
    raise DataError(
        f"No reader takes {shown}. Give a CSV table, an OpenStreetMap file or recoskq.Places, "
        f"or name a reader: {listed(parts.names('reader'))}.{obstacles}"
    )
