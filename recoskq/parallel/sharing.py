"""Lets processes map one saved index, instead of each reading the source and holding a copy."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from recoskq.cache import cache_folder
from recoskq.data.places import Places

# The arguments of an engine that are not about reading its data.
_KEPT = ("similarity", "index", "distance", "solver", "plugins")


@contextmanager
def shared(recipe: dict[str, Any], places: Places) -> Iterator[dict[str, Any]]:
    """The arguments of `Engine` that gave these places, changed if need be to open an index that lasts the block."""
    # What a saved index holds ready lies in its file, and not in this process's own memory.
    if not places.space.flags.owndata:
        yield recipe
        return
    # The system's temporary folder may be held in memory, or be small.
    with TemporaryDirectory(dir=cache_folder("shared")) as folder:
        places.save(index := Path(folder, "places.recoskq"))
        # A server's first process has no more use for them.
        del places
        yield {name: recipe[name] for name in _KEPT if name in recipe} | {"data": index}
