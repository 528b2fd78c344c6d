"""The readers of tables, of geographic files and of databases.

Each format gives a `Source` of titled columns. `roles` chooses what each column means, and `loading` makes the places.
"""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import recoskq
from recoskq_tables import formats
from recoskq_tables.choices import Choices, each_of
from recoskq_tables.loc_doc import LocDocReader

if TYPE_CHECKING:
    from recoskq_tables.databases.protocol import Database


@dataclass(frozen=True, kw_only=True)
class TableReader(Choices):
    """CSV, a workbook, Parquet, Arrow, JSON or GeoJSON, a data frame, an Arrow stream, or a list of dictionaries."""

    sheet: str | Sequence[str] = ()

    fallback = True

    def accepts(self, source: object) -> bool:
        return _exists(source) or formats.is_in_memory(source)

    def read(self, source: object, planar: bool) -> "recoskq.Places":
        from recoskq_tables.loading import load

        return load(formats.open_table(source, self, each_of(self.sheet)), self, planar)


@dataclass(frozen=True, kw_only=True)
class GisReader(Choices):
    """A GeoPackage, shapefile, FlatGeobuf, GPX or KML file, zipped or not."""

    layer: str | Sequence[str] = ()

    def accepts(self, source: object) -> bool:
        return _exists(source) and formats.is_gis(formats.path_of(source))

    def read(self, source: object, planar: bool) -> "recoskq.Places":
        from recoskq_tables.gis_files import open_gis
        from recoskq_tables.loading import load

        path, layers = formats.path_of(source), each_of(self.layer) or [""]
        return load({layer: open_gis(path, layer or None, self.encoding) for layer in layers}, self, planar)


@dataclass(frozen=True, kw_only=True)
class _DatabaseReader(Choices):
    table: str | Sequence[str] = ()
    # A query may hold the password of another server.
    sql: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.table and self.sql is not None:
            raise recoskq.SpecError("Give either --table or --sql.")
        if self.sql is not None and not (isinstance(self.sql, str) and self.sql.strip() and "\0" not in self.sql):
            raise recoskq.SpecError("--sql needs the text of a query, such as: SELECT * FROM places")

    def connect(self, source: object) -> AbstractContextManager["Database"]:
        raise NotImplementedError

    def read(self, source: object, planar: bool) -> "recoskq.Places":
        from recoskq_tables.databases.tables import open_query, open_tables
        from recoskq_tables.loading import load

        with self.connect(source) as database:
            if self.sql is not None:
                return load({"": open_query(database, self.sql)}, self, planar)
            return load(open_tables(database, self, each_of(self.table)), self, planar)


class PostgisReader(_DatabaseReader):
    """A table or a query of PostgreSQL or PostGIS, at an address such as postgresql://USER@HOST/DATABASE."""

    def accepts(self, source: object) -> bool:
        return formats.is_postgres(source)

    def connect(self, source: object) -> AbstractContextManager["Database"]:
        from recoskq_tables.databases import postgis

        if not self.accepts(source):
            raise recoskq.DataError("The postgis reader needs an address, such as postgresql://USER@HOST/DATABASE.")
        return postgis.connect(str(source))


class DuckdbReader(_DatabaseReader):
    """A table or a query of a DuckDB file."""

    def accepts(self, source: object) -> bool:
        return formats.is_database(source, "duckdb")

    def connect(self, source: object) -> AbstractContextManager["Database"]:
        from recoskq_tables.databases import duck

        return duck.connect(_file(source))


class SqliteReader(_DatabaseReader):
    """A table or a query of an SQLite or SpatiaLite file."""

    def accepts(self, source: object) -> bool:
        return formats.is_database(source, "sqlite") and not formats.is_gis_name(formats.path_of(source))

    def connect(self, source: object) -> AbstractContextManager["Database"]:
        from recoskq_tables.databases import sqlite

        return sqlite.connect(_file(source), self.encoding)


def _file(source: object) -> str:
    """The path, once it is known to be a file's. A driver would repeat an address in its message, password and all."""
    path = formats.path_of(source)
    Path(path).expanduser().open("rb").close()
    return path


def _exists(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and os.path.exists(os.path.expanduser(source))


@recoskq.hookimpl
def recoskq_readers() -> "recoskq.Factories":
    return {
        "duckdb": DuckdbReader,
        "gis": GisReader,
        "loc-doc": LocDocReader,
        "postgis": PostgisReader,
        "sqlite": SqliteReader,
        "table": TableReader,
    }
