"""Loads an ontology: from the cache, while every file that it was made from is unchanged."""

import hashlib
import os
import uuid
from contextlib import suppress
from pathlib import Path

import numpy as np

import recoskq
from recoskq_taxonomies.ontology import Ontology
from recoskq_taxonomies.packed import Arrays, Texts, pack_texts, read_arrays
from recoskq_taxonomies.sources import Sources

# Raise this when a file would give other arrays than before.
_FORMAT = 1


def load_ontology(path: str | os.PathLike[str]) -> Ontology:
    """The ontology in a file and its local imports, or `DataError`. This never touches the network."""
    file = Path(os.path.realpath(os.path.expanduser(path)))
    if not os.path.isfile(file):
        raise recoskq.DataError(
            f"There is no ontology file {os.fspath(path)!r}. Give the path of a file on this computer."
        )
    # Imports are found from the file's place, so each place has its own entry. Edits replace it.
    key = hashlib.sha256(repr((_FORMAT, recoskq.__version__, file)).encode()).hexdigest()
    folder = recoskq.cache_folder("ontologies")
    entry = folder and folder / f"{key[:32]}.npz"
    if entry and (ontology := _recall(entry)):
        return ontology

    from recoskq_taxonomies.reading import read_ontology

    sources = Sources()
    arrays = read_ontology(file, sources)
    if entry:
        _store(entry, arrays | pack_texts("paths", sources.digests) | pack_texts("digests", sources.digests.values()))
    return Ontology(arrays)


def _recall(entry: Path) -> Ontology | None:
    # A damaged archive fails in many ways, and the remedy for all is to read the source again.
    with suppress(Exception):
        arrays, sources = dict(read_arrays(entry)), Sources()
        for path in Texts(arrays, "paths"):
            sources.read(Path(path))
        if list(sources.digests.values()) == list(Texts(arrays, "digests")):
            return Ontology(arrays)
    return None


def _store(entry: Path, arrays: Arrays) -> None:
    draft = entry.with_name(f"{uuid.uuid4().hex}.part.npz")
    with suppress(OSError):
        try:
            np.savez(draft, **arrays)  # type: ignore[arg-type]
            draft.replace(entry)
        finally:
            draft.unlink(missing_ok=True)
