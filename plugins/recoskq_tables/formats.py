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

_WORKBOOK = re.compile(r"\.(xls[xmb]?|ods)$", re.IGNORECASE)
_PARQUET = re.compile(r"\.(geoparquet|parquet|parq|pq)$", re.IGNORECASE)


def path_of(source: object) -> str:
    if not isinstance(source, str | os.PathLike):
        raise DataError(f"This reader needs a file's path, not a {type(source).__name__}.")
    return os.fsdecode(source)


def is_in_memory(source: object) -> bool:
    return _is_frame(source) or (isinstance(source, list | tuple | Mapping) and bool(source))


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
    from recoskq_tables import frames, records, sheets

    if _is_frame(source):
        return {"": frames.open_frame(source)}
    if isinstance(source, list | tuple | Mapping):
        return {"": records.open_document(type(source).__name__, source)}
    path = path_of(source)
    if _WORKBOOK.search(path):
        from recoskq_tables.workbooks import open_workbook

        return open_workbook(path, choices, wanted)
    return {"": frames.open_parquet(path) if _PARQUET.search(path) else sheets.open_text(path, choices)}
