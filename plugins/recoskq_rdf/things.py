"""A file's statements, gathered by subject.

A property is known by its local name alone. The same ones recur under `http` and `https`, under DATAtourisme's old and
new hosts, and in teams' own vocabularies.
"""

import bz2
import gzip
import json
import os
import re
import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rdflib import RDF, Graph, Literal, URIRef
from rdflib.term import Node

from recoskq import DataError, Report, quoted
from recoskq_taxonomies.names import local_name
from recoskq_taxonomies.rdf_syntax import Context, Statements, parse_rdf

CLASS = "@type"

_ADVICE = "Correct it, or export it again as Turtle, JSON-LD, RDF/XML or N-Triples, in UTF-8."
_SCHEMA_ORG = re.compile(r"(https?:)?(//)?(www\.)?schema\.org(/.*)?")
_UNPACKERS = {".gz": gzip.decompress, ".bz2": bz2.decompress}
_LANGUAGE = re.compile(r"[a-z]{2}(-\w+)?")


class Text(NamedTuple):
    words: str
    language: str


class Thing:
    """One subject or object. `iri` is empty for a blank node."""

    __slots__ = ("iri", "links", "referrers", "texts")

    def __init__(self, iri: str) -> None:
        self.iri = iri
        self.links: dict[str, dict[Thing, None]] = {}
        self.texts: dict[str, dict[Text, None]] = {}
        self.referrers: set[str] = set()  # the properties that lead here

    def linked(self, *properties: str) -> Iterator["Thing"]:
        return (thing for name in properties for thing in self.links.get(name, ()))

    def said(self, *properties: str) -> list[Text]:
        """The values of the first of these properties that has any, sorted so that no syntax gives another order."""
        for name in properties:
            if name in self.texts:
                return sorted(self.texts[name])
            if name in self.links and (texts := [text for node in self.links[name] for text in node._by_language()]):
                return sorted(texts)
        return []

    def _by_language(self) -> list[Text]:
        """A JSON-LD language map is read as a blank node if its context is missing."""
        languages = () if self.iri else filter(_LANGUAGE.fullmatch, self.texts)
        return [Text(text.words, language) for language in languages for text in self.texts[language]]

    @property
    def kinds(self) -> set[str]:
        """The local names of its classes."""
        return {short(kind.iri) for kind in self.links.get(CLASS, ())}


class _Things(Statements):
    def __init__(self, file: Path) -> None:
        super().__init__()
        self.things: dict[Node, Thing] = {}
        # A relative IRI stays relative, so that ids do not change when the file moves.
        self._bases = file.as_uri() + "#", file.parent.as_uri().rstrip("/") + "/"

    def add(self, triple: tuple[Node, Node, Node], context: Graph, quoted: bool = False) -> None:
        subject, predicate, value = triple
        thing, name = self._thing(subject), _property(str(predicate))
        if not isinstance(value, Literal):
            other = self._thing(value)
            thing.links.setdefault(name, {})[other] = None
            if other is not thing:
                other.referrers.add(name)
        elif words := " ".join(value.split()):
            thing.texts.setdefault(name, {})[Text(words, (value.language or "").lower())] = None

    def _thing(self, node: Node) -> Thing:
        if (thing := self.things.get(node)) is None:
            iri = str(node) if isinstance(node, URIRef) else ""
            if iri.startswith("file:"):
                own, folder = self._bases
                iri = iri[len(own) - 1 :] if iri.startswith(own) else iri.removeprefix(folder)
            thing = self.things[node] = Thing(iri)
        return thing


def short(iri: str) -> str:
    return local_name(iri).lstrip("#")


@cache
def _property(iri: str) -> str:
    return CLASS if iri == str(RDF.type) else short(iri)


def read_things(file: Path, report: Report) -> list[Thing]:
    """Everything that the file mentions, in its order."""
    content = file.read_bytes()
    try:
        content = _UNPACKERS[file.suffix.lower()](content) if file.suffix.lower() in _UNPACKERS else content
    except (EOFError, ValueError, zlib.error) as error:
        raise DataError(f"{quoted(report.source)} cannot be unpacked ({error}). Copy or compress it again.") from None

    @cache
    def stand_in(address: str) -> Context:
        if _SCHEMA_ORG.fullmatch(address):
            return _vocabulary("http://schema.org/") | {"schema": "http://schema.org/"}
        beside = file.parent / address
        if ":" not in address and not address.startswith(("/", "\\")) and os.path.isfile(beside):
            context = json.loads(beside.read_bytes()).get("@context")
            # One that names further addresses would have them fetched.
            if isinstance(context, dict) and not re.search('"@(import|context)"', json.dumps(context)):
                return context
        report.notes.append(
            f"the JSON-LD context {quoted(address)} was not fetched, so keys and types are taken as they are spelled."
        )
        return _vocabulary(address.rstrip("#") + "#" if "://" in address else "context://local/")

    things = _Things(file)
    parse_rdf(content, file, things, [], _ADVICE, stand_in)
    return list(things.things.values())


def _vocabulary(namespace: str) -> Context:
    return {"@vocab": namespace, "id": "@id", "type": "@type"}
