"""Reads an ontology's file and its local imports into arrays."""

import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urljoin, urlsplit
from urllib.request import url2pathname
from xml.etree import ElementTree

from rdflib import OWL, RDF

from recoskq import DataError
from recoskq_taxonomies.category_tree import read_category_tree
from recoskq_taxonomies.concept_outline import pack_outline
from recoskq_taxonomies.iri_names import local_name
from recoskq_taxonomies.packed_arrays import Arrays, pack_texts
from recoskq_taxonomies.rdf_concepts import outline_of
from recoskq_taxonomies.rdf_syntax import EXPORT, Statements, parse_rdf
from recoskq_taxonomies.source_files import Sources

# Where Protégé notes which file holds each import.
_CATALOG = "catalog-v001.xml"
_EXTENSIONS = ("", ".ttl", ".owl", ".rdf", ".owx", ".xml", ".jsonld", ".nt")


def read_ontology(file: Path, sources: Sources) -> Arrays:
    content = sources.read(file) or b""
    skipped: list[str] = []
    outline = read_category_tree(content, file, skipped)
    if outline is None:
        outline = outline_of(_read_with_imports(file, content, sources, skipped))
    skipped = list(dict.fromkeys(skipped))
    if not outline:
        without = f" It was read without {', '.join(skipped)}, since loading is offline." if skipped else ""
        raise DataError(f"{str(file)!r} has no classes, SKOS concepts or categories.{without} {EXPORT}")
    return pack_outline(outline) | pack_texts("skipped", skipped)


def _read_with_imports(root: Path, content: bytes, sources: Sources, skipped: list[str]) -> Statements:
    statements = Statements()
    queue, seen, missing = [(root, content)], {root}, set()
    for file, content in queue:
        before = len(statements.pairs[OWL.imports])
        parse_rdf(content, file, statements, skipped)
        for iri in sorted(str(iri) for _, iri in statements.pairs[OWL.imports][before:]):
            for candidate in _candidates(iri, file, root, sources):
                if candidate in seen:
                    break
                if (found := sources.read(candidate)) is not None:
                    seen.add(candidate)
                    queue.append((candidate, found))
                    break
            else:
                missing.add(iri)
    loaded = {str(subject) for subject, kind in statements.pairs[RDF.type] if kind == OWL.Ontology}
    skipped += [f"the import {iri}" for iri in sorted(missing - loaded)]
    return statements


def _candidates(iri: str, file: Path, root: Path, sources: Sources) -> Iterator[Path]:
    """Where an import may be on this computer: as a catalog says, at its own `file:` IRI, or beside the importer."""
    catalogs = dict.fromkeys(each.with_name(_CATALOG) for each in (root, file))
    addresses = [*(address for catalog in catalogs for address in _catalogued(iri, catalog, sources)), iri]
    paths = [path for path in map(_local_path, addresses) if path]
    name = Path(local_name(iri)).name
    paths += [file.parent / f"{name}{extension}" for extension in _EXTENSIONS if name]
    resolved = (Path(os.path.realpath(path)) for path in paths if "\0" not in str(path))
    # A file named `core.ttl` is not the `…/skos/core` that it imports.
    return (path for path in resolved if path != file)


def _catalogued(iri: str, catalog: Path, sources: Sources) -> list[str]:
    content = sources.read(catalog)
    try:
        entries = ElementTree.fromstring(content).iterfind(".//{*}uri") if content else ()
        return [urljoin(catalog.as_uri(), entry.get("uri")) for entry in entries if entry.get("name") == iri]
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise DataError(f"The catalog {str(catalog)!r} cannot be read ({error}). Correct or delete it.") from None


def _local_path(address: str) -> Path | None:
    if not address.startswith("file:") or "[" in address:
        return None
    parts = urlsplit(address)
    # On Windows, a host or a further pair of slashes names a network share.
    is_local = parts.netloc in ("", "localhost") and not parts.path.startswith("//")
    return Path(url2pathname(parts.path)) if is_local else None
