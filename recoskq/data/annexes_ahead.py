"""Makes annexes on a second core, while this process reads the places that they belong to.

The two processes share a private folder. Each claims an annex by creating a file there, so that none is made twice.
Whatever the second process fails to make is made here, which also raises any error in the usual way.
"""

import gc
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from pathlib import Path

from recoskq.data.annex import Annex
from recoskq.data.columns import Array

Maker = Callable[[], Mapping[str, Array]]

_helpers: ContextVar["list[_Helper] | None"] = ContextVar("helpers", default=None)


@contextmanager
def needing_annexes() -> Iterator[None]:
    """Tells `annexes_ahead` that every annex will be asked for before the block ends."""
    helpers: list[_Helper] = []
    token = _helpers.set(helpers)
    try:
        yield
    finally:
        _helpers.reset(token)
        for helper in helpers:
            helper.stop()


def annexes_ahead(makers: Mapping[str, Maker]) -> list[Annex]:
    """An annex of each kind, from the function that makes its arrays. A reader calls this before it reads its places.

    `recoskq build` needs them all, so it starts on them at once in a second process, if the functions can be pickled.
    Anywhere else, each is made only when it is needed.
    """
    annexes, helpers = [Annex(kind, make) for kind, make in makers.items()], _helpers.get()
    if helpers is None or _cores() < 2 or any(helper.is_busy() for helper in helpers):
        return annexes
    try:
        helpers.append(helper := _Helper(annexes, pickle.dumps(list(makers.values()))))
    except (OSError, pickle.PicklingError, AttributeError, TypeError):
        return annexes
    return [Annex(kind, partial(helper.arrays, number)) for number, kind in enumerate(makers)]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Helper:
    """The second process. It works from the first annex on, and this one joins in from the last."""

    def __init__(self, annexes: list[Annex], pickled_makers: bytes) -> None:
        self._annexes, self._temporary = annexes, tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._folder = Path(self._temporary.name)
        (self._folder / "makers").write_bytes(pickled_makers)
        # Its own temporary files go in the folder too, so that none is left if it is killed.
        environment = {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "TMPDIR": str(self._folder)}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, self._folder],
            env=os.environ | environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def is_busy(self) -> bool:
        return self._process.poll() is None

    def arrays(self, wanted: int) -> Mapping[str, Array]:
        for number, annex in reversed(list(enumerate(self._annexes))):
            if _claim(self._folder, number):
                annex.arrays  # noqa: B018 (the annex keeps them)
        self._process.wait()
        with suppress(OSError), (self._folder / f"{wanted}.done").open("rb") as file:
            made: Mapping[str, Array] = pickle.load(file)
            return made
        return self._annexes[wanted].arrays

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self._temporary.cleanup()


def _claim(folder: Path, number: int) -> bool:
    try:
        (folder / f"{number}.claimed").touch(exist_ok=False)
    except OSError:
        return False
    return True


def _help(folder: Path) -> None:
    # As in the command itself, frequent garbage collection would take a fifth of the time.
    gc.set_threshold(200_000)
    for number, make in enumerate(pickle.loads((folder / "makers").read_bytes())):
        if _claim(folder, number):
            with (draft := folder / "draft").open("wb") as file:
                pickle.dump(dict(make()), file, pickle.HIGHEST_PROTOCOL)
            draft.rename(folder / f"{number}.done")


if __name__ == "__main__":
    _help(Path(sys.argv[1]))
