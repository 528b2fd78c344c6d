"""Term vectors kept between runs, in one SQLite file for each model. Users' keywords are never stored."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from recoskq.toolkit import cache_folder

Vectors = NDArray[np.float32]


class VectorStore:
    """A cache of one model's vectors, by label. If its file cannot be read or written, it acts as if empty."""

    def __init__(self, fingerprint: str, dtype: DTypeLike = np.float32) -> None:
        folder = cache_folder("vectors")
        self._dtype = dtype
        self._file = folder and folder / f"{fingerprint}.sqlite"

    def load(self, labels: Iterable[str]) -> dict[str, NDArray[Any]]:
        found = {}
        with suppress(sqlite3.Error), self._open() as database:
            wanted = "SELECT label, vector, checksum FROM terms WHERE label IN (SELECT value FROM json_each(?))"
            for label, vector, checksum in database.execute(wanted, (json.dumps(sorted(labels)),)):
                if isinstance(label, str) and isinstance(vector, bytes) and checksum == _checksum(label, vector):
                    found[label] = np.frombuffer(vector, self._dtype)
        return found

    def save(self, vectors: Mapping[str, NDArray[Any]]) -> None:
        with suppress(sqlite3.Error), self._open() as database:
            rows = ((label, vector.tobytes(), _checksum(label, vector.tobytes())) for label, vector in vectors.items())
            database.executemany("INSERT OR REPLACE INTO terms VALUES (?, ?, ?)", rows)

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._file or ":memory:")) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS terms (label TEXT PRIMARY KEY, vector BLOB, checksum INT)")
                database.execute("BEGIN")
                yield database
        except sqlite3.DatabaseError as error:
            # An OperationalError means that the database is locked or full. Any other means damage, so it is deleted.
            if self._file and not isinstance(error, sqlite3.OperationalError):
                self._file.unlink(missing_ok=True)
            raise


def _checksum(label: str, vector: bytes) -> int:
    """A checksum of one row, since SQLite does not notice damage to the values that it holds."""
    return zlib.crc32(vector, zlib.crc32(label.encode()))
