"""SQLite's files, with or without the shapes of SpatiaLite, GeoPackage or GDAL."""

import codecs
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from recoskq import DataError
from recoskq.toolkit import quoted
from recoskq_tables.databases.blobs import as_wkb, is_shape
from recoskq_tables.databases.protocol import Table, batches_of, failure, not_a_query, system_in
from recoskq_tables.source import Batch, Source, distinct

# The tables that SQLite, SpatiaLite and GeoPackage keep for themselves.
_OWN = re.compile(
    r"(sqlite|gpkg|rtree|spatialite)_.*|idx_.*_(node|parent|rowid)|sql_statements_log|data_licenses"
    r"|((views|virts)_)?geometry_columns.*|(geom_cols|spatial)_ref_sys.*|vector_layers.*",
    re.IGNORECASE,
)

# Where each kind of file lists its columns of shapes, and its coordinate systems.
_SHAPE_COLUMNS = {
    "geometry_columns": "f_table_name, f_geometry_column, srid",
    "gpkg_geometry_columns": "table_name, column_name, srs_id",
}
_SYSTEMS = {
    "spatial_ref_sys": "SELECT auth_name, auth_srid, srtext FROM spatial_ref_sys WHERE srid = ?",
    "gpkg_spatial_ref_sys": (
        "SELECT organization, organization_coordsys_id, definition FROM gpkg_spatial_ref_sys WHERE srs_id = ?"
    ),
}


@contextmanager
def connect(path: str, encoding: str | None) -> Iterator["Sqlite"]:
    try:
        with closing(sqlite3.connect(f"{Path(path).expanduser().absolute().as_uri()}?mode=ro", uri=True)) as connection:
            if encoding:
                connection.text_factory = _decoder(encoding)
            yield Sqlite(path, connection)
    except (sqlite3.Error, UnicodeError) as error:
        code = getattr(error, "sqlite_errorcode", None)
        if code == sqlite3.SQLITE_INTERRUPT:
            raise KeyboardInterrupt from None
        if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_AUTH):
            raise not_a_query(path) from None
        if "decode" in str(error):
            cause = f"its text is not in {encoding or 'UTF-8'}"
            raise failure(path, cause, "Name its encoding, like --encoding cp1252.") from None
        raise failure(path, error, "Check that the file is whole, and that any --sql is a single SELECT.") from None


def _decoder(encoding: str) -> Any:
    try:
        decode = codecs.getdecoder(encoding)
    except LookupError:
        raise DataError(f"There is no encoding {quoted(encoding)}. Name one like --encoding cp1252.") from None
    return lambda data: decode(data)[0]


def _authorize(action: int, *details: object) -> int:
    """ATTACH and VACUUM INTO would make other files, even from a database that is only read."""
    return sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_ATTACH else sqlite3.SQLITE_OK


class Sqlite:
    def __init__(self, path: str, connection: sqlite3.Connection) -> None:
        self.name, self._connection = path, connection
        # All tables are read as they were at one moment.
        connection.executescript("PRAGMA query_only = ON; PRAGMA trusted_schema = OFF; BEGIN")
        connection.set_authorizer(_authorize)
        # Python notices Ctrl-C only while it runs code of its own.
        connection.set_progress_handler(lambda: 0, 1_000_000)
        listing = "SELECT name, type = 'view' FROM sqlite_master WHERE type IN ('table', 'view') ORDER BY name"
        self._is_view = dict(connection.execute(listing))
        self._shape_columns = [
            (str(table).lower(), str(title).lower(), srid)
            for name in _SHAPE_COLUMNS.keys() & self._is_view.keys()
            for table, title, srid in connection.execute(f"SELECT {_SHAPE_COLUMNS[name]} FROM {name}")
        ]

    def tables(self) -> list[Table]:
        tables, with_shapes = [], {table for table, _, _ in self._shape_columns}
        for name, is_view in self._is_view.items():
            # A view of a table that is gone cannot be read, nor can a virtual table whose module is missing.
            with suppress(sqlite3.OperationalError):
                columns = self._connection.execute("SELECT name, pk FROM pragma_table_xinfo(?)", [name]).fetchall()
                titles, key = [title for title, _ in columns], [title for title, is_key in columns if is_key]
                tables.append(Table((name,), bool(is_view), titles, name.lower() in with_shapes, key))
        return [table for table in tables if not _OWN.fullmatch(table.path[0])]

    def read(self, sql: str, table: Table | None) -> Source:
        cursor = self._connection.execute(sql)
        if not cursor.description:
            raise not_a_query(self.name)
        titles = distinct(column[0] for column in cursor.description)
        source = Source(self.name, "row", (), system_of=self._system_of)
        # Plain WKB does not name its system. That of a query's column is known if all columns of its name have one.
        owner = table.path[0].lower() if table and not table.is_view else None
        listed = [(column, srid) for name, column, srid in self._shape_columns if owner in (None, name)]
        for title in titles:
            if srids := {srid for column, srid in listed if column == title.lower()}:
                source.shapes[title] = self._system_of(srids.pop()) if len(srids) == 1 else None
        source.batches = (_with_wkb(batch, source) for batch in batches_of(cursor, titles))
        return source

    def _system_of(self, srid: object) -> object:
        if not isinstance(srid, int) or srid <= 0:
            return None
        rows = (
            self._connection.execute(_SYSTEMS[name], [srid]).fetchone() for name in _SYSTEMS if name in self._is_view
        )
        return system_in(next(rows, None), srid)


def _with_wkb(batch: Batch, source: Source) -> Batch:
    """SQLite's columns have no types, so shapes are known by their values."""
    for title, cells in batch.columns.items():
        if is_shape(next(filter(None, cells), None)):
            source.shapes.setdefault(title, None)
            batch.columns[title] = as_wkb(cells)
    return batch
