"""DuckDB's files. Their rows come as an Arrow stream."""

import itertools
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from recoskq_tables.arrow import open_stream
from recoskq_tables.databases.protocol import Table, failure, identifier, not_a_query
from recoskq_tables.optional_modules import extra
from recoskq_tables.source import Source

_SETTINGS = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}

# These are kept as DuckDB writes them. Python has no date for `infinity`, for one.
_AS_TEXT = ("DATE", "TIME", "INTERVAL", "BIT", "BIGNUM")

_TABLES = """
SELECT schema_name, table_name, table_oid IN (SELECT view_oid FROM duckdb_views()),
    list(column_name ORDER BY column_index), bool_or(data_type LIKE 'GEOMETRY%'), any_value(constraint_column_names)
FROM duckdb_columns() LEFT JOIN (
    SELECT table_oid, constraint_column_names FROM duckdb_constraints() WHERE constraint_type = 'PRIMARY KEY'
) USING (table_oid)
WHERE database_name = current_database() AND NOT internal GROUP BY 1, 2, 3 ORDER BY 1, 2
"""


@contextmanager
def connect(path: str) -> Iterator["Duck"]:
    duckdb = extra("duckdb", "to read DuckDB", path)
    try:
        # DuckDB would take a path such as md:… to the network.
        connection = duckdb.connect(str(Path(path).expanduser().absolute()), read_only=True, config=_SETTINGS)
    except duckdb.Error as error:
        raise failure(
            path, error, "Check that the file is whole, and close any connection that writes to it."
        ) from None
    with closing(connection):
        try:
            # Only queries that call its functions need this extension, and it is never downloaded.
            with suppress(duckdb.Error):
                connection.execute("LOAD spatial")
            # A view in someone else's file could copy any file of this machine into the index.
            connection.execute("SET enable_external_access = false")
            yield Duck(path, connection, duckdb)
        except duckdb.PermissionException as error:
            raise failure(path, error, "Only the database itself is read. Copy those rows into a table.") from None
        except duckdb.Error as error:
            raise failure(path, error, "Check the table, or that --sql is a single SELECT.") from None


class Duck:
    def __init__(self, path: str, connection: Any, duckdb: Any) -> None:
        self.name, self._connection, self._select = path, connection, duckdb.StatementType.SELECT
        self._numbers = itertools.count()

    def tables(self) -> list[Table]:
        rows = self._connection.execute(_TABLES).fetchall()
        return [
            Table((schema, name), view, titles, shapes, key or []) for schema, name, view, titles, shapes, key in rows
        ]

    def read(self, sql: str, table: Table | None) -> Source:
        if [statement.type for statement in self._connection.extract_statements(sql)] != [self._select]:
            raise not_a_query(self.name)
        # Unlike a subquery, a view may end in a semicolon and a comment.
        view = f"recoskq_rows_{next(self._numbers)}"
        rows = self._connection.execute(f"CREATE TEMP VIEW {view} AS {sql}").sql(f"FROM {view}")
        columns = (
            f"#{number}{'::VARCHAR' * _is_kept_as_text(str(kind))} AS {identifier(title)}"
            for number, (title, kind) in enumerate(zip(rows.columns, rows.types, strict=True), 1)
        )
        return open_stream(rows.project(", ".join(columns)), self.name)


def _is_kept_as_text(kind: str) -> bool:
    return kind.startswith(_AS_TEXT) and not kind.endswith("]")
