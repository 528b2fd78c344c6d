"""The readers of tables."""

import os

import recoskq


class TableReader:
    """A CSV or TSV table with the columns id, name, lat and lon (or x and y), and keywords."""

    fallback = True

    def __init__(self, *, encoding: str | None = None) -> None:
        self._encoding = encoding

    def accepts(self, source: object) -> bool:
        return isinstance(source, str | os.PathLike) and os.path.exists(os.path.expanduser(source))

    def read(self, source: object, planar: bool) -> "recoskq.Places":
        from recoskq_tables.table import read_table

        return read_table(recoskq.Table(_path(source), planar, self._encoding))


def _path(source: object) -> str:
    if not isinstance(source, str | os.PathLike):
        raise recoskq.DataError(f"This reader needs a file's path, not a {type(source).__name__}.")
    return str(os.fspath(source))


@recoskq.hookimpl
def recoskq_readers() -> "recoskq.Factories":
    return {"table": TableReader}
