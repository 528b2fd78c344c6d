"""A study's output folder. A journal in it holds each finished unit, and the fingerprint of each file written."""

import csv
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from recoskq.cache import drafted
from recoskq.errors import DataError, quoted
from recoskq.evaluation.findings import Row
from recoskq.evaluation.fingerprints import of_path
from recoskq.evaluation.units import Outcome
from recoskq.text import inert

JOURNAL = "journal.sqlite"

_APPLICATION = int.from_bytes(b"rcsq")
_SCHEMA = f"""
BEGIN;
PRAGMA application_id = {_APPLICATION};
CREATE TABLE IF NOT EXISTS units (key TEXT PRIMARY KEY, rows TEXT);
CREATE TABLE IF NOT EXISTS files (fingerprint TEXT PRIMARY KEY);
COMMIT;
"""


class Folder:
    """A study's output folder, which never overwrites a file of the user's.

    It is refused at once if a file in `names` is there and is not, byte for byte, what a study wrote.
    """

    def __init__(self, path: str | os.PathLike[str], names: Iterable[str]) -> None:
        self.path, self._written = Path(path).expanduser(), set[Path]()
        has_journal = os.path.isfile(self.path / JOURNAL) and (self.path / JOURNAL).stat().st_size > 0
        if has_journal:
            with self._journal() as journal:
                if journal.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
                    raise self._not_ours(JOURNAL)
        for name in names:
            self._check(name, has_journal)
        with self._journal() as journal:
            journal.executescript(_SCHEMA)

    @contextmanager
    def _journal(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path / JOURNAL, timeout=60)) as journal, journal:
                yield journal
        except (OSError, sqlite3.Error) as error:
            why = getattr(error, "strerror", None) or error
            raise DataError(
                f"Cannot keep {quoted(str(self.path / JOURNAL))}: {why}. Make room, or choose another --output."
            ) from None

    def _check(self, name: str, has_journal: bool = True) -> None:
        for folder in Path(name).parents[:-1]:
            if os.path.lexists(self.path / folder) and not os.path.isdir(self.path / folder):
                raise self._not_ours(str(folder))
        if os.path.lexists(self.path / name) and not (has_journal and self._wrote(self.path / name)):
            raise self._not_ours(name)

    def _wrote(self, file: Path) -> bool:
        with self._journal() as journal:
            return bool(journal.execute("SELECT 1 FROM files WHERE fingerprint = ?", [of_path(file)]).fetchone())

    def _not_ours(self, name: str) -> DataError:
        return DataError(
            f"{quoted(str(self.path / name))} was not written by a study, or has been edited since. "
            "Move it, or choose another --output."
        )

    def recall(self, keys: Iterable[str]) -> dict[str, Outcome]:
        with self._journal() as journal:
            found = {key: journal.execute("SELECT rows FROM units WHERE key = ?", [key]).fetchone() for key in keys}
        return {key: Outcome(key, json.loads(rows[0])) for key, rows in found.items() if rows}

    def record(self, outcome: Outcome) -> None:
        with self._journal() as journal:
            journal.execute("REPLACE INTO units VALUES (?, ?)", [outcome.key, json.dumps(outcome.rows)])

    def forget(self, keys: Iterable[str]) -> None:
        with self._journal() as journal:
            journal.executemany("DELETE FROM units WHERE key = ?", ([key] for key in keys))

    def remove_outdated(self, subfolders: Iterable[str]) -> None:
        """Remove what only earlier runs wrote there, so that nobody takes it for this run's."""
        for path in sorted((path for name in subfolders for path in (self.path / name).rglob("*")), reverse=True):
            if path.is_file() and path not in self._written and self._wrote(path):
                path.unlink()
                with suppress(OSError):
                    path.parent.rmdir()

    def write_bytes(self, name: str, content: bytes) -> None:
        with self._draft(name) as draft:
            draft.write_bytes(content)

    def write_lines(self, name: str, lines: Iterable[str]) -> None:
        with self._draft(name) as draft, draft.open("w", encoding="utf-8", errors="replace", newline="") as file:
            file.writelines(lines)

    def write_table(self, name: str, rows: list[Row]) -> None:
        """Write a CSV file. With no rows, an earlier run's file of that name is removed."""
        if not rows:
            self._check(name)
            (self.path / name).unlink(missing_ok=True)
            return
        with self._draft(name) as draft, draft.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(rows[0])
            writer.writerows(map(inert, row.values()) for row in rows)

    @contextmanager
    def _draft(self, name: str) -> Iterator[Path]:
        self._written.add(self.path / name)
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        with drafted(self.path / name) as draft:
            yield draft
            self._check(name)
            # The journal learns of the file first, so that an interruption leaves none that it does not know.
            with self._journal() as journal:
                journal.execute("REPLACE INTO files VALUES (?)", [of_path(draft)])
