"""Tells the formats apart. Each one's module is imported only when it is needed."""

import os
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from recoskq import DataError
from recoskq_tables.choices import Choices

if TYPE_CHECKING:
    from recoskq_tables.source import Source

GIS_SUFFIXES = (".gpkg", ".shp", ".fgb", ".gpx", ".kml")

MARKUP = re.compile(r"\.(gpx|kml)(\.gz|\.bz2|\.xz)?$", re.IGNORECASE)

# As libpq, SQLAlchemy, JDBC and GDAL write an address. The group is set if it is a URL.
POSTGRES_PREFIX = re.compile(r"^\s*(?:((?:jdbc:)?postg(?:res(?:ql)?|is)(?:\+\w+)?://)|PG:)", re.IGNORECASE)
_POSTGRES_SETTING = re.compile(r"\s*(host|hostaddr|port|dbname|user|password|service|sslmode)\s*=")

# What a database's file has near its beginning, and where.
_SIGNATURES = {"sqlite": (b"SQLite format 3\0", 0), "duckdb": (b"DUCK", 8)}

_WORKBOOK = re.compile(r"\.(xls[xmb]?|ods)$", re.IGNORECASE)
_ARROW = re.compile(r"\.(arrows?|feather|ipc)$", re.IGNORECASE)
_PARQUET = re.compile(r"\.(geoparquet|parquet|parq|pq)$", re.IGNORECASE)


def path_of(source: object) -> str:
    if not isinstance(source, str | os.PathLike):
        raise DataError(f"This reader needs a file's path, not a {type(source).__name__}.")
    return os.fsdecode(source)


def is_in_memory(source: object) -> bool:
    return _is_frame(source) or _is_stream(source) or (isinstance(source, list | tuple | Mapping) and bool(source))


def _is_stream(source: object) -> bool:
    """pandas and Polars are streams too, but are read without pyarrow."""
    is_own = _is_frame(source) and (hasattr(source, "iloc") or hasattr(source, "lazy"))
    return hasattr(type(source), "__arrow_c_stream__") and not is_own


def is_postgres(source: object) -> bool:
    if not isinstance(source, str) or os.path.exists(source):
        return False
    return bool(POSTGRES_PREFIX.match(source) or _POSTGRES_SETTING.match(source))


def is_database(source: object, kind: str) -> bool:
    """Databases have all sorts of endings, so a file is known by its content."""
    if not isinstance(source, str | os.PathLike) or not os.path.isfile(path := os.path.expanduser(source)):
        return False
    signature, start = _SIGNATURES[kind]
    try:
        with Path(path).open("rb") as file:
            beginning = file.read(32)
    except OSError:
        return False
    # A line of text may have the same letters, but no zero.
    return (beginning.startswith(signature, start) and b"\0" in beginning) or path.lower().endswith(f".{kind}")


def _is_frame(source: object) -> bool:
    return any(kind.__name__ in ("DataFrame", "LazyFrame") for kind in type(source).__mro__)


def is_gis_name(name: str) -> bool:
    return name.lower().endswith(GIS_SUFFIXES)


def is_gis(path: str) -> bool:
    if not path.lower().endswith((".zip", ".kmz")):
        return is_gis_name(path) or bool(MARKUP.search(path))
    try:
        with zipfile.ZipFile(Path(path).expanduser()) as archive:
            return any(map(is_gis_name, archive.namelist()))
    except (OSError, zipfile.BadZipFile):
        return False


def open_table(source: object, choices: Choices, wanted: list[str]) -> dict[str, "Source"]:
    """The wanted sheets of a workbook by name, or the one table of any other source."""
    from recoskq_tables import arrow, frames, records, sheets

    if _is_stream(source):
        return {"": arrow.open_stream(source, type(source).__name__)}
    if _is_frame(source):
        return {"": frames.open_frame(source)}
    if isinstance(source, list | tuple | Mapping):
        return {"": records.open_document(type(source).__name__, source)}
    path = path_of(source)
    if _WORKBOOK.search(path):
        from recoskq_tables.workbooks import open_workbook

        return open_workbook(path, choices, wanted)
    if (is_parquet := bool(_PARQUET.search(path))) or _ARROW.search(path):
        return {"": arrow.open_file(path, is_parquet)}
    return {"": sheets.open_text(path, choices)}
