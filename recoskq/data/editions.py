"""Keeps the writers of one saved index from undoing each other's work.

An edition is what an index holds at one time. It is known by the file's first bytes, which end in a checksum of all
the rest. A writer remembers the editions that it read or wrote, and under a lock replaces only those.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from recoskq.errors import DataError, quoted

EDITION_BYTES = 40

# Seconds for which a writer waits for another.
PATIENCE = 60.0


class NotSaved(DataError):
    """The index could not be written, and is as it was."""


class Superseded(NotSaved):
    """Another writer has replaced the edition that this one knows."""


class Locked(NotSaved):
    """Another writer has not finished."""


def real_path(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))


def edition_at(path: str | os.PathLike[str]) -> bytes | None:
    """The first bytes of the file, which identify its edition, or None if there is no file."""
    try:
        with real_path(path).open("rb") as file:
            return file.read(EDITION_BYTES)
    except FileNotFoundError:
        return None


class Editions(dict[Path, bytes | None]):
    """The edition that one writer last read or wrote at each path. It is never saved."""

    def note(self, path: str | os.PathLike[str], edition: bytes | None) -> None:
        self.update(dict.fromkeys(_names(path), edition))

    def expect(self, path: str | os.PathLike[str], edition: bytes | None) -> None:
        """Note the edition, unless one is known already."""
        if not self.keys() & _names(path):
            self.note(path, edition)

    def is_superseded(self, path: str | os.PathLike[str]) -> bool:
        """Whether a write would erase another's. It would not if the file is gone, or was never read or written."""
        known = [self[name] for name in _names(path) if name in self]
        return bool(known) and edition_at(path) not in (known[0], None)

    def check(self, path: str | os.PathLike[str]) -> None:
        if self.is_superseded(path):
            raise Superseded(
                f"Another writer has changed {quoted(os.fspath(path))} in the meantime, so it is left alone. "
                "Begin again from the file as it is now, or save under another name."
            )


def _names(path: str | os.PathLike[str]) -> list[Path]:
    """The keys under which a file is remembered: its real path, and the path as given.

    The second is needed since a symbolic link may be pointed at an index that the writer never read.
    """
    return [real_path(path), Path(path).expanduser().absolute()]


@contextmanager
def locked(path: str | os.PathLike[str], patience: float = PATIENCE) -> Iterator[None]:
    """Hold the index's lock, which keeps out the writers in all other threads and processes.

    One thread may take it again while it holds it. The lock of a killed process is released.
    """
    # Only writers pay for this import.
    from filelock import FileLock, Timeout

    target, shown = real_path(path), quoted(os.fspath(path))
    # Any user who may replace the index must be able to take its lock.
    lock = FileLock(target.with_name(f".{target.name[:100]}.lock"), mode=0o666, is_singleton=True)
    try:
        held = lock.acquire(timeout=patience)
    except Timeout:
        raise Locked(f"Another writer has kept {shown} locked for {patience:g} s. Try again when it is done.") from None
    except OSError as error:
        raise NotSaved(
            f"Cannot lock {shown}: {error.strerror or error}. Check its folder, or choose another."
        ) from None
    with held:
        yield
