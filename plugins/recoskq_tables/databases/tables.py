"""Chooses the tables of a database that hold the places."""

from collections import Counter
from collections.abc import Iterable

from recoskq import DataError
from recoskq.toolkit import listed, quoted
from recoskq_tables.cells import filled, flattened
from recoskq_tables.choices import Choices, chosen, unchosen
from recoskq_tables.databases.protocol import Database, Table
from recoskq_tables.positions import holds_positions
from recoskq_tables.source import Source
from recoskq_tables.titles import names_axes, names_position


def open_tables(database: Database, choices: Choices, wanted: list[str]) -> dict[str, Source]:
    """The wanted tables by name, or the one that has positions. `*` wants all that have."""
    tables = _by_name(database.tables())
    if not tables:
        raise DataError(f"{quoted(database.name)} has no table that can be read. Check the database and your rights.")
    spellings = {".".join(table.path): name for name, table in tables.items()} | {name: name for name in tables}
    names = [
        spellings.get(name) or chosen(database.name, list(tables), name, "table") for name in wanted if name != "*"
    ]
    if not names or "*" in wanted:
        names += list(tables) if len(tables) == 1 else _with_places(database, tables, choices)
    if not names:
        raise unchosen(database.name, "no table with positions", list(tables), "table")
    if len(names) > 1 and not wanted:
        raise unchosen(database.name, "several tables of places, which --table '*' reads together", names, "table")
    sources = {name: database.read(tables[name].select, tables[name]) for name in dict.fromkeys(names)}
    for name, source in sources.items():
        table = tables[name]
        source.primary_key, source.lost_keys = table.primary_key, _keys(tables.values()) if table.is_view else None
        source.if_empty = f"the {'view' if table.is_view else 'table'} has no rows. Fill it, or choose another --table."
    if len(sources) == 1:
        source.name += f", {name}"
    views = [name for name, table in tables.items() if table.is_view and _may_have_places(table, choices)]
    if not wanted and (unread := [quoted(name) for name in views if name not in sources]):
        source.notes.append(f"views were not read: {listed(unread)}. To read one, name it with --table.")
    return sources


def open_query(database: Database, sql: str) -> Source:
    keys, source = _keys(database.tables()), database.read(sql, None)
    source.lost_keys, source.if_empty = keys, "the query gives no rows. Check the conditions in --sql."
    return source


def _keys(tables: Iterable[Table]) -> list[str]:
    return [table.primary_key[0] for table in tables if len(table.primary_key) == 1]


def _by_name(tables: list[Table]) -> dict[str, Table]:
    """A name has its schema only where it needs one."""
    counts = Counter(table.path[-1] for table in tables)
    return {table.path[-1] if counts[table.path[-1]] == 1 else ".".join(table.path): table for table in tables}


def _with_places(database: Database, tables: dict[str, Table], choices: Choices) -> list[str]:
    """A view mostly repeats a table, so views count only if no table has places."""
    for views in (False, True):
        names = [
            name
            for name, table in tables.items()
            if table.is_view == views and _may_have_places(table, choices) and _has_places(database, table, choices)
        ]
        if names:
            return names
    return []


def _may_have_places(table: Table, choices: Choices) -> bool:
    return table.has_shapes or names_position(table.titles, choices)


def _has_places(database: Database, table: Table, choices: Choices) -> bool:
    """A title alone may mislead: a `position` may be a job, and a `location` a room."""
    batches = list(database.read(f"{table.select} LIMIT 200", table).batches)
    if not batches:
        return False
    columns = flattened(batches[0].columns)
    if table.has_shapes or names_axes(list(columns), choices):
        return True
    return any(holds_positions(filled(cells)) for title, cells in columns.items() if names_position([title], choices))
