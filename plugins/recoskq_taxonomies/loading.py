"""Loads an ontology. Its parsers are imported only when the cache cannot serve."""

import os
from pathlib import Path

from recoskq import DataError
from recoskq.toolkit import quoted
from recoskq_taxonomies.array_cache import cached_arrays
from recoskq_taxonomies.ontology import Ontology
from recoskq_taxonomies.packed_arrays import Arrays
from recoskq_taxonomies.source_files import Sources


def load_ontology(path: str | os.PathLike[str]) -> Ontology:
    """The ontology in a file and its local imports, or `DataError`. This never touches the network."""
    file = os.path.expanduser(path)
    if not os.path.isfile(file):
        shown = quoted(os.fspath(path))
        raise DataError(f"There is no ontology file {shown}. Give the path of a file on this computer.")
    return Ontology(cached_arrays(file, _read))


def _read(file: Path, sources: Sources) -> Arrays:
    from recoskq_taxonomies.ontology_files import read_ontology

    return read_ontology(file, sources)
