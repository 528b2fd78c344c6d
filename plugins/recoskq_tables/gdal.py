"""GeoPackage, shapefile and FlatGeobuf, through GDAL.

GDAL chooses its driver by a file's content, and some drivers open other files or addresses. So it is handed only local
files that begin as their format should.
"""

import contextlib
import functools
import re
import warnings
from pathlib import Path
from typing import Any

from recoskq import DataError
from recoskq.toolkit import quoted
from recoskq_tables.cells import filled
from recoskq_tables.choices import chosen
from recoskq_tables.optional_modules import extra
from recoskq_tables.source import Source, distinct, sliced

_BEGINNINGS = {".gpkg": rb"SQLite format 3\0", ".shp": rb"\0\0\x27\x0a", ".fgb": rb"fgb.fgb\0?"}
_OTHER_DRIVERS = re.compile(rb"<(OGR)?VRTData|<OGRWFS|WFS_Capabilities|gdal_streamed_alg", re.IGNORECASE)
_NEEDED = {".dbf": "its names and categories", ".shx": "the index of its shapes"}

# Fields of a layer that was once KML, which say how to draw a place.
_STYLE = ("altitudeMode", "tessellate", "extrude", "visibility", "drawOrder", "icon")

# What programs call the key that they add.
_ROW_NUMBERS = ("fid", "ogc_fid", "objectid")


def open_layer(path: str, file: Path, layer: str | None, encoding: str | None) -> Source:
    pyogrio = extra("pyogrio", "to read this format", path)
    _check_beginning(path, file)
    with warnings.catch_warnings(record=True) as complaints:
        warnings.simplefilter("always", RuntimeWarning)
        try:
            names = [name for name, shape in pyogrio.list_layers(file) if shape]
            if not names:
                return Source(path, "feature", ())
            layer = names[0] if layer is None and len(names) == 1 else chosen(path, names, layer)
            meta, _, shapes, fields = _read(pyogrio, file, layer, encoding)
        except (RuntimeError, UnicodeError, LookupError) as error:
            cause = str(error).replace(str(file.with_suffix("")), Path(path).stem).rstrip(".")
            raise DataError(f"Cannot read {quoted(path)}: {cause}. Check that the file is whole.") from None
    columns = {"geometry": shapes}
    for title, field in zip(distinct(["geometry", *meta["fields"]])[1:], fields, strict=True):
        if title not in _STYLE and filled(field, 1):
            # Widened as a number, a single-precision 4.1 would read 4.099999904632568.
            columns[title] = field.astype(str).astype(float) if field.dtype == "float32" else field
    notes = dict.fromkeys(f"GDAL: {w.message}" for w in complaints[:3] if w.category is RuntimeWarning)
    return Source(path, "feature", sliced(columns, len(shapes)), meta["crs"], "geometry", list(notes))


def _read(pyogrio: Any, file: Path, layer: str, encoding: str | None) -> Any:
    read = functools.partial(pyogrio.raw.read, file, layer=layer, datetime_as_string=True)
    # A GeoPackage's primary key is not among its fields, though it may be the publisher's id.
    key = pyogrio.read_info(file, layer=layer)["fid_column"] if file.suffix.lower() == ".gpkg" else ""
    if key and key.lower() not in _ROW_NUMBERS:
        meta, keys, shapes, fields = read(encoding=encoding, return_fids=True)
        return meta | {"fields": [key, *meta["fields"]]}, keys, shapes, [keys, *fields]
    if not encoding and file.suffix.lower() == ".shp" and not _has_part(file, ".cpg"):
        # GDAL takes such a file as Latin-1. Text that is valid UTF-8 hardly ever is.
        with contextlib.suppress(UnicodeError):
            return read(encoding="utf-8")
    return read(encoding=encoding)


def _has_part(file: Path, suffix: str) -> bool:
    return file.with_suffix(suffix).exists() or file.with_suffix(suffix.upper()).exists()


def _check_beginning(path: str, file: Path) -> None:
    with file.open("rb") as opened:
        beginning = opened.read(1 << 16)
    suffix = file.suffix.lower()
    if not re.match(_BEGINNINGS[suffix], beginning) or _OTHER_DRIVERS.search(beginning):
        raise DataError(f"{quoted(path)} does not hold what a {suffix} file does. Export it again.")
    for part, content in _NEEDED.items() if suffix == ".shp" else ():
        if not _has_part(file, part):
            raise DataError(f"{quoted(path)} has no {part} file beside its .shp file, which holds {content}. Add it.")
