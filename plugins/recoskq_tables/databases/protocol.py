"""What the reader asks of a database, and what the drivers share."""

import functools
import operator
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from recoskq import DataError
from recoskq.toolkit import quoted
from recoskq_tables.source import BATCH, Batch, Source, sliced


class Table(NamedTuple):
    """A table or a view. `path` is its name, after that of its schema if there are schemas."""

    path: tuple[str, ...]
    is_view: bool
    titles: list[str]
    has_shapes: bool
    primary_key: list[str]

    @property
    def select(self) -> str:
        return "SELECT * FROM " + ".".join(map(identifier, self.path))


class Database(Protocol):
    """An open database that cannot be written to. Its `name` is fit for messages and saved indexes."""

    name: str

    def tables(self) -> list[Table]:
        """Those that the user made and may read."""

    def read(self, sql: str, table: Table | None) -> Source:
        """The rows of one query. `table` is the one that they come from, if that is known."""


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def batches_of(cursor: Any, titles: Sequence[str], at_once: int = BATCH) -> Iterator[Batch]:
    """The rows of a cursor of Python's database API, of which it is asked for `at_once`."""
    first, width = 1, len(titles)
    # Slicing one list of cells is faster than `zip(*rows)`, whose iterators keep the garbage collector busy.
    while cells := functools.reduce(operator.iconcat, cursor.fetchmany(at_once), list[Any]()):
        count = len(cells) // width
        yield from sliced({title: cells[number::width] for number, title in enumerate(titles)}, count, first)
        first += count


def failure(name: str, cause: object, fix: str) -> DataError:
    """Only the cause's first line is shown. Drivers go on to quote the query, which may hold a password."""
    first_line = str(cause).strip().partition("\n")[0]
    return DataError(f"Cannot read {quoted(name)}: {first_line.rstrip('.!')}. {fix}")


def not_a_query(name: str) -> DataError:
    return failure(name, "--sql is not one query that only reads", "Give a single SELECT.")


def system_in(row: Sequence[Any] | None, srid: int) -> object:
    """The system in a row of a database's table of systems: its authority, its code there, and its definitions."""
    authority, code, *definitions = row or ("EPSG", srid)
    if str(authority).upper() in ("EPSG", "ESRI") and code:
        return f"{authority.upper()}:{code}"
    return next((text for text in definitions if text and text.lower() != "undefined"), None)
