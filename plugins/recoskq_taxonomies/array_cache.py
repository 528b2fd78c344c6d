"""Arrays made from files, kept between runs while every one of those files is unchanged."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from recoskq import toolkit
from recoskq_taxonomies.packed_arrays import Arrays, Texts, pack_texts, read_arrays
from recoskq_taxonomies.source_files import Sources

# Raise this when the same files would give other arrays than before, as after a change to `fold`.
_FORMAT = 3


def cached_arrays(path: str, read: Callable[[Path, Sources], Arrays]) -> Arrays:
    """What `read` makes of the file or folder. It must read every file through the `Sources` that it is given."""
    source = Path(os.path.realpath(path))
    # An ontology's imports depend on its folder, so the key is its path and not its content. Edits replace the entry.
    key = hashlib.sha256(repr((_FORMAT, source)).encode()).hexdigest()
    folder = toolkit.cache_folder("ontologies")
    entry = folder and folder / f"{key[:32]}.npz"
    if entry and (arrays := _recall(entry)):
        return arrays
    sources = Sources()
    arrays = read(source, sources)
    if entry:
        _store(entry, arrays | pack_texts("paths", sources.digests) | pack_texts("digests", sources.digests.values()))
    return arrays


def _recall(entry: Path) -> Arrays | None:
    # A damaged archive fails in many ways, and the remedy for all is to read the source again.
    with suppress(Exception):
        arrays, sources = dict(read_arrays(entry)), Sources()
        for path in Texts(arrays, "paths"):
            sources.read(Path(path))
        if list(sources.digests.values()) == list(Texts(arrays, "digests")):
            return arrays
    return None


def _store(entry: Path, arrays: Arrays) -> None:
    with suppress(OSError), toolkit.drafted(entry) as draft:
        np.savez(draft, **arrays)  # type: ignore[arg-type]
