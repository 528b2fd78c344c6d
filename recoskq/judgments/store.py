"""The SQLite file of a comparison: its answers, fixed at the start, and what participants have said of them.

It has no name, address, time of day or free text. Each write is on the disk before it is confirmed.
"""

import hashlib
import json
import os
import random
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple, Self

from recoskq.errors import DataError, QueryError, quoted
from recoskq.judgments.records import Choice, Comparison, Group, Rating

# Each pair goes to this many participants before the next one is begun, so that their agreement can be measured.
OVERLAP = 2

_APPLICATION, _FORMAT = int.from_bytes(b"rcsj"), 1
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {_FORMAT};
CREATE TABLE study (about TEXT NOT NULL, queries TEXT NOT NULL);
CREATE TABLE groups (
    id INTEGER PRIMARY KEY, query TEXT NOT NULL, configurations TEXT NOT NULL,
    shown TEXT NOT NULL, prices TEXT NOT NULL, parts TEXT NOT NULL);
CREATE TABLE pairs (
    id INTEGER PRIMARY KEY, query TEXT NOT NULL, first INTEGER NOT NULL REFERENCES groups,
    second INTEGER NOT NULL REFERENCES groups, showings INTEGER NOT NULL DEFAULT 0);
CREATE INDEX pairs_in_turn ON pairs (showings / {OVERLAP}, id);
CREATE TABLE participants (id INTEGER PRIMARY KEY AUTOINCREMENT, token_hash TEXT NOT NULL UNIQUE);
CREATE TABLE trials (
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE, number INTEGER NOT NULL,
    pair INTEGER NOT NULL REFERENCES pairs, first_on_left INTEGER NOT NULL, targeted INTEGER NOT NULL,
    share REAL, seconds REAL, PRIMARY KEY (participant, number));
CREATE TABLE ratings (
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE, query TEXT NOT NULL,
    wish TEXT NOT NULL, place TEXT NOT NULL, grade INTEGER NOT NULL, PRIMARY KEY (participant, query, wish, place))
"""
_PAIRS_SEEN = "SELECT pair FROM trials WHERE participant = :participant"
_QUERIES_SEEN = f"SELECT query FROM pairs WHERE id IN ({_PAIRS_SEEN})"

Side = Literal["a", "b", "same"]

# From the choices so far to the pairs that are most worth asking about.
Targets = Callable[[list[Choice]], Sequence[int]]


class Trial(NamedTuple):
    """A pair as one participant sees it. `number` counts their trials from 1."""

    number: int
    a: Group
    b: Group


class CannotKeep(DataError):
    """The file cannot be read or written."""


class Store:
    """`path` is None for one that lives in memory. Only with `create` is a missing file made."""

    def __init__(self, path: str | os.PathLike[str] | None, *, create: bool = False, seed: int | None = None) -> None:
        self._name = quoted(os.fspath(path)) if path else "the judgments"
        if path and not (create or os.path.isfile(Path(path).expanduser())):
            raise DataError(f"There is no file of judgments {self._name}. Make one with: recoskq judge serve STUDY")
        self._chance = random.SystemRandom() if seed is None else random.Random(seed)
        self._lock = threading.Lock()
        with self._reported():
            file = Path(path).expanduser().absolute() if path else ":memory:"
            self._file = sqlite3.connect(file, timeout=10, isolation_level=None, check_same_thread=False)
        try:
            self._comparison = self._read()
        except DataError:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._file.close()

    @contextmanager
    def _reported(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorname", "") == "SQLITE_NOTADB":
                raise self._not_ours() from None
            raise CannotKeep(
                f"Cannot use {self._name}: {error}. Check its folder, and that the disk has room."
            ) from None

    def _not_ours(self) -> DataError:
        return DataError(f"{self._name} is not a file of judgments. Give the .sqlite file of: recoskq judge serve")

    @contextmanager
    def _transaction(self, kind: str = "IMMEDIATE") -> Iterator[sqlite3.Connection]:
        with self._lock, self._reported(), self._file as file:
            file.execute(f"BEGIN {kind}")
            yield file

    def _read(self) -> Comparison | None:
        # The rollback journal, unlike a write-ahead log, leaves every judgment in the one file that people copy.
        with self._reported():
            self._file.executescript("PRAGMA synchronous = EXTRA; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
        with self._transaction("DEFERRED") as file:
            if not file.execute("SELECT 1 FROM sqlite_master").fetchone():
                return None
            if file.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
                raise self._not_ours()
            if file.execute("PRAGMA user_version").fetchone()[0] > _FORMAT:
                raise DataError(f"{self._name} was written by a later version of recoskq. Upgrade to read it.")
            about, queries = map(json.loads, file.execute("SELECT about, queries FROM study").fetchone())
            rows = file.execute("SELECT query, configurations, shown, prices, parts FROM groups ORDER BY id")
            groups = [Group(query, *map(json.loads, rest)) for query, *rest in rows]
            pairs = file.execute("SELECT first, second FROM pairs ORDER BY id").fetchall()
        return Comparison(about, queries, groups, pairs)

    @property
    def is_empty(self) -> bool:
        return self._comparison is None

    @property
    def comparison(self) -> Comparison:
        if self._comparison is None:
            raise self._not_ours()
        return self._comparison

    def begin(self, comparison: Comparison) -> None:
        """Fill an empty file, in one step."""
        about, queries, groups, pairs = comparison
        with self._transaction() as file:
            for statement in _SCHEMA.split(";"):
                file.execute(statement)
            file.execute("INSERT INTO study VALUES (?, ?)", [json.dumps(about), json.dumps(queries)])
            file.executemany(
                "INSERT INTO groups VALUES (?, ?, ?, ?, ?, ?)",
                ((id_, group.query, *map(json.dumps, group[1:])) for id_, group in enumerate(groups)),
            )
            file.executemany(
                "INSERT INTO pairs (id, query, first, second) VALUES (?, ?, ?, ?)",
                ((id_, groups[pair[0]].query, *pair) for id_, pair in enumerate(pairs)),
            )
        self._comparison = comparison

    def trial(self, token: str, most: int, targets: Targets | None = None) -> tuple[int, Trial | None]:
        """How many pairs the token's holder has judged, and their next, unless they have done `most` or all.

        It stays the same until they judge it. Every second one is the first of the `targets` that is new to them.
        """
        with self._transaction() as file:
            if (participant := _participant(file, token)) is None:
                participant = file.execute("INSERT INTO participants (token_hash) VALUES (?)", [_hash(token)]).lastrowid
            done = file.execute("SELECT count(share) FROM trials WHERE participant = ?", [participant]).fetchone()[0]
            if done >= most:
                return done, None
            key = participant, done + 1
            waiting = file.execute("SELECT pair, first_on_left FROM trials WHERE participant = ? AND number = ?", key)
            if not (found := waiting.fetchone()):
                target = _next_target(file, participant, targets(self._choices(file))) if targets and done % 2 else None
                if (pair := _next_pair(file, participant) if target is None else target) is None:
                    return done, None
                found = pair, self._chance.random() < 0.5
                file.execute(
                    "INSERT INTO trials VALUES (?, ?, ?, ?, ?, NULL, NULL)", [*key, *found, target is not None]
                )
                file.execute("UPDATE pairs SET showings = showings + ? WHERE id = ?", [target is None, pair])
        first, second = self._groups(found[0])
        return done, Trial(done + 1, first, second) if found[1] else Trial(done + 1, second, first)

    def _groups(self, pair: int) -> tuple[Group, Group]:
        _, _, groups, pairs = self.comparison
        return groups[pairs[pair][0]], groups[pairs[pair][1]]

    def judge(
        self, token: str, number: int, side: Side, ratings: Iterable[tuple[str, str, int]], seconds: float | None = None
    ) -> None:
        """Record a choice, with grades by wish and place. A repeat changes nothing, so a browser may safely retry."""
        with self._transaction() as file:
            key = (participant := _participant(file, token)), number
            row = file.execute(
                "SELECT pair, first_on_left, share FROM trials WHERE participant = ? AND number = ?", key
            )
            if not (found := row.fetchone()):
                raise QueryError(f"Comparison {number} was not shown to this participant. Reload the page.")
            pair, first_on_left, earlier = found
            if earlier is not None:
                return
            first, second = self._groups(pair)
            for wish, place, grade in ratings:
                if (wish, place) not in (*first.stops, *second.stops):
                    raise QueryError(f"{quoted(place)} was not shown for {quoted(wish)}. Reload the page.")
                file.execute(
                    "REPLACE INTO ratings VALUES (?, ?, ?, ?, ?)", [participant, first.query, wish, place, grade]
                )
            share = 0.5 if side == "same" else float((side == "a") == first_on_left)
            file.execute(
                "UPDATE trials SET share = ?, seconds = ? WHERE participant = ? AND number = ?", [share, seconds, *key]
            )

    def withdraw(self, token: str) -> None:
        """Erase a participant and all that they said. Their pairs are handed out again."""
        with self._transaction() as file:
            named = {"participant": _participant(file, token)}
            file.execute(
                f"UPDATE pairs SET showings = showings - 1 WHERE id IN ({_PAIRS_SEEN} AND NOT targeted)", named
            )
            file.execute("DELETE FROM participants WHERE id = :participant", named)

    def judgments(self) -> tuple[list[Choice], list[Rating]]:
        """All that participants have said, as of one moment."""
        with self._transaction("DEFERRED") as file:
            ratings = file.execute("SELECT * FROM ratings ORDER BY participant, query, wish, place")
            return self._choices(file), list(map(Rating._make, ratings))

    def _choices(self, file: sqlite3.Connection) -> list[Choice]:
        trials = file.execute(
            "SELECT participant, pair, share, first_on_left, targeted, seconds FROM trials WHERE share IS NOT NULL "
            "ORDER BY participant, number"
        )
        return [
            Choice(participant, pair, *self._groups(pair), share, bool(on_left), bool(targeted), seconds)
            for participant, pair, share, on_left, targeted, seconds in trials
        ]


def _hash(token: str) -> str:
    """Only this is kept, so that a published file lets nobody answer in a participant's place."""
    return hashlib.sha256(token.encode()).hexdigest()


def _participant(file: sqlite3.Connection, token: str) -> int | None:
    row = file.execute("SELECT id FROM participants WHERE token_hash = ?", [_hash(token)]).fetchone()
    return row[0] if row else None


def _next_target(file: sqlite3.Connection, participant: int | None, targets: Sequence[int]) -> int | None:
    search = f"SELECT 1 FROM pairs WHERE id = :pair AND query NOT IN ({_QUERIES_SEEN})"
    return next(
        (id_ for id_ in targets if file.execute(search, {"pair": id_, "participant": participant}).fetchone()), None
    )


def _next_pair(file: sqlite3.Connection, participant: int | None) -> int | None:
    """The first pair among the least shown, on a query that is new to the participant as long as there is one."""
    for unseen in (f"query NOT IN ({_QUERIES_SEEN})", f"id NOT IN ({_PAIRS_SEEN})"):
        search = f"SELECT id FROM pairs WHERE {unseen} ORDER BY showings / {OVERLAP}, id LIMIT 1"
        if row := file.execute(search, {"participant": participant}).fetchone():
            return int(row[0])
    return None
