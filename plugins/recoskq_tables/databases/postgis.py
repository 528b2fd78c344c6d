"""PostgreSQL, with or without PostGIS, through psycopg."""

import binascii
import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any
from urllib.parse import unquote

from recoskq import DataError
from recoskq.toolkit import public_name, quoted, split_password, without_passwords
from recoskq_tables.cells import parse_json
from recoskq_tables.databases.protocol import Table, batches_of, failure, identifier, not_a_query, system_in
from recoskq_tables.formats import POSTGRES_PREFIX
from recoskq_tables.optional_modules import extra
from recoskq_tables.source import BATCH, Batch, Source, distinct

# Each fetch waits for the network, so it takes several batches.
_AT_ONCE = 8 * BATCH

# Seconds to wait for a server, unless the user says.
_PATIENCE = 10

# Values of any other type are kept as the server writes them. Python has no date for `infinity`, for one.
_CONVERTED = ("bool", "bytea", "float4", "float8", "int2", "int4", "int8", "json", "jsonb")

_SHAPE_TYPES = "SELECT oid FROM pg_type WHERE typname IN ('geometry', 'geography') AND typtype = 'b'"

# Partitions repeat their parent's rows, and the tables of an extension are not the user's.
_TABLES = """
SELECT n.nspname, c.relname, c.relkind IN ('v', 'm'), array_agg(a.attname::text ORDER BY a.attnum),
    bool_or(a.atttypid = ANY(%s::oid[])), array_agg(a.attname::text) FILTER (WHERE a.attnum = ANY(k.conkey))
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
LEFT JOIN pg_constraint k ON k.conrelid = c.oid AND k.contype = 'p'
WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND NOT c.relispartition AND n.nspname !~ '^(pg_|information_schema$)'
    AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')
    AND NOT EXISTS (SELECT FROM pg_depend d WHERE d.classid = c.tableoid AND d.objid = c.oid AND d.deptype = 'e')
GROUP BY 1, 2, 3 ORDER BY 1, 2
"""

# The kinds of shape that may have arcs, in hexadecimal WKB: collections, and from circular strings to multisurfaces.
_CURVED = frozenset(["07", "08", "09", "0A", "0B", "0C"])

# The digits of a point with its SRID. No arc is as short.
_POINT_LENGTH = 50

# The schema that PostGIS is installed in, which the user's search path may lack.
_HOME = "SELECT nspname FROM pg_extension JOIN pg_namespace n ON n.oid = extnamespace WHERE extname = 'postgis'"


@contextmanager
def connect(address: str) -> Iterator["Postgis"]:
    name = str(public_name(address))
    psycopg = extra("psycopg", "to read PostgreSQL", name)
    try:
        connection = psycopg.connect(**_settings(address, psycopg))
    except psycopg.Error as error:
        cause = without_passwords(str(error).partition("\n")[0].removeprefix("connection failed: ").rstrip("."))
        raise DataError(
            f"Cannot connect to the database {quoted(name)}: {cause}. "
            "Check the address. The password may be in it, in PGPASSWORD or in ~/.pgpass."
        ) from None
    # Closing without a commit undoes whatever the session did.
    with closing(connection):
        try:
            yield Postgis(connection, psycopg)
        except psycopg.Error as error:
            cause = without_passwords(error.diag.message_primary or str(error))
            raise failure(name, cause, "Check the table, or that --sql is a single SELECT.") from None


def _settings(address: str, psycopg: Any) -> dict[str, Any]:
    """The password is taken out first. libpq would take what follows an @ in it for a host, and look that up."""
    address, password = POSTGRES_PREFIX.sub(lambda found: "postgresql://" if found[1] else "", address.strip()), None
    if address.startswith("postgresql://"):
        address, password = split_password(address)
    try:
        settings = psycopg.conninfo.conninfo_to_dict(address)
    except (psycopg.Error, UnicodeError):
        settings = None
    # A password that was cut off before its @ looks like a port.
    if settings is None or not re.fullmatch(r"[\d,]*", settings.get("port", "")):
        raise DataError(
            "The database's address cannot be read, and is not shown since it may hold a password. "
            "Write it in quotes as postgresql://USER@HOST:PORT/DATABASE, with any password in PGPASSWORD."
        )
    defaults = {"fallback_application_name": "recoskq", "connect_timeout": os.getenv("PGCONNECT_TIMEOUT", _PATIENCE)}
    given = {"password": unquote(password, errors="replace")} if password else {}
    return {**defaults, **given, **settings, "client_encoding": "utf8"}


class Postgis:
    def __init__(self, connection: Any, psycopg: Any) -> None:
        self.name: str = connection.info.dbname
        self._connection, self._psycopg, self._cursors = connection, psycopg, 0
        # All tables are read as they were at one moment.
        connection.read_only, connection.isolation_level = True, psycopg.IsolationLevel.REPEATABLE_READ
        connection.execute("SET LOCAL cursor_tuple_fraction = 1; SET LOCAL DateStyle = ISO")
        connection.execute("SET LOCAL extra_float_digits = 3")
        self._shape_types = [oid for (oid,) in connection.execute(_SHAPE_TYPES)]
        self._home = next((identifier(schema) for (schema,) in connection.execute(_HOME)), None)

    def tables(self) -> list[Table]:
        rows = self._connection.execute(_TABLES, [self._shape_types])
        return [
            Table((schema, name), view, titles, shapes, key or []) for schema, name, view, titles, shapes, key in rows
        ]

    def read(self, sql: str, table: Table | None) -> Source:
        self._cursors += 1
        source = Source(self.name, "row", (), system_of=self._system_of)

        def batches(cursor_name: str) -> Iterator[Batch]:
            # A cursor on the server takes nothing but one query, and hands its rows over in parts.
            with self._connection.cursor(cursor_name) as cursor:
                self._adapt(cursor)
                if not cursor.execute(sql).description:
                    raise not_a_query(self.name)
                titles = distinct(column.name for column in cursor.description)
                for number, (title, column) in enumerate(zip(titles, cursor.description, strict=True)):
                    if column.type_code in self._shape_types:
                        source.shapes[title] = self._system_of(_srid_in(cursor.pgresult.fmod(number)))
                for batch in batches_of(cursor, titles, _AT_ONCE):
                    shapes = {title: self._wkb(batch.columns[title]) for title in source.shapes}
                    yield batch._replace(columns=batch.columns | shapes)

        source.batches = batches(f"places_{self._cursors}")
        return source

    def _adapt(self, cursor: Any) -> None:
        adapters, psycopg = cursor.adapters, self._psycopg
        as_text = adapters.get_loader(adapters.types["text"].oid, psycopg.pq.Format.TEXT)
        for kind in adapters.types:
            if kind.name not in _CONVERTED:
                adapters.register_loader(kind.oid, as_text)
        psycopg.types.json.set_json_loads(lambda data: parse_json(data.decode()), cursor)

        def as_pair(loader: object, data: bytes) -> list[float]:
            return list(map(float, bytes(data)[1:-1].split(b",")))

        # PostgreSQL's own point has no custom for the order of its axes, just as a list has none.
        adapters.register_loader("point", type("PointLoader", (psycopg.adapt.Loader,), {"load": as_pair}))

    def _wkb(self, cells: list[Any]) -> list[bytes | None]:
        """The shapes as bytes. Shapely has no arcs, so the server draws them as lines."""
        if all(cells) and max(map(len, cells)) <= _POINT_LENGTH:
            return list(map(binascii.unhexlify, cells))
        if rows := [row for row, cell in enumerate(cells) if cell and cell[2:4] in _CURVED]:
            sql = f"SELECT {self._home}.ST_CurveToLine(unnest(%s::{self._home}.geometry[]))"
            drawn = self._connection.execute(sql, [[cells[row] for row in rows]])
            for row, (cell,) in zip(rows, drawn, strict=True):
                cells[row] = cell
        return [binascii.unhexlify(cell) if cell else None for cell in cells]

    def _system_of(self, srid: int) -> object:
        """An SRID is only a key of the database's own table of systems, though most are also EPSG's numbers."""
        if srid in (0, 4326) or not self._home:
            return srid or None
        sql = f"SELECT auth_name, auth_srid, srtext, proj4text FROM {self._home}.spatial_ref_sys WHERE srid = %s"
        return system_in(self._connection.execute(sql, [srid]).fetchone(), srid)


def _srid_in(type_modifier: int) -> int:
    """The SRID of a column that is declared like `geometry(Point, 3067)`, or 0."""
    return max(type_modifier, 0) >> 8 & 0xFFFFF
