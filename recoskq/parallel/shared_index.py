"""Lets processes map one saved index, instead of each reading the source and holding a copy."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from recoskq.cache import cache_folder
from recoskq.data.editions import Editions
from recoskq.data.file_bytes import PRIVATE_FOLDER, is_mapped
from recoskq.data.open_index import open_index
from recoskq.data.places import Places
from recoskq.errors import DataError, quoted

# The arguments of an engine that are not about reading its data.
_KEPT = ("similarity", "index", "distance", "solver", "parser", "plugins")


def parts_in(recipe: dict[str, Any]) -> dict[str, Any]:
    return {name: recipe[name] for name in _KEPT if name in recipe}


@contextmanager
def shared(recipe: dict[str, Any], places: Places, private: bool = False) -> Iterator[dict[str, Any]]:
    """The arguments of `Engine` that give these very places, once they are pickled and sent to another process.

    With `private`, they do so for as long as the block lasts, whatever becomes of the places' own file.
    """
    parts = parts_in(recipe)
    if is_mapped(places.space) and not private:
        yield parts | {"data": _Unchanged(places.editions)}
        return
    # The system's temporary folder may be held in memory, or be small.
    with TemporaryDirectory(dir=cache_folder(PRIVATE_FOLDER)) as folder:
        places.save(index := Path(folder, "places.recoskq"))
        # A server's first process has no more use for them.
        del places
        yield parts | {"data": index}


class _Unchanged(NamedTuple):
    """Unpickles as the places of the index that was read, unless that has been replaced."""

    editions: Editions

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopened, next(iter(self.editions.items()))


def _reopened(path: Path, edition: bytes) -> Places:
    places = open_index(path)
    if places.editions[path] != edition:
        raise DataError(f"The saved index {quoted(str(path))} has been replaced since the first process read it.")
    return places
