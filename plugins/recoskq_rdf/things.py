"""A file's statements, gathered by subject.

A property is known by its local name alone. The same ones recur under `http` and `https`, under DATAtourisme's old and
new hosts, and in teams' own vocabularies.
"""

import html
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from html.entities import html5
from pathlib import Path
from typing import Any, NamedTuple

from pyoxigraph import Literal, NamedNode

from recoskq import Report
from recoskq_rdf.statements import statements
from recoskq_taxonomies import local_name

CLASS = "@type"

_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_LANGUAGE = re.compile(r"[a-z]{2}(-\w+)?")
_ENTITY = re.compile(r"&(#\d{1,7};|#[xX][\da-fA-F]{1,6};|\w+;)")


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


class _Things(dict[Any, Thing]):
    def __init__(self, file: Path) -> None:
        self._own, self._folder = file.as_uri() + "#", file.parent.as_uri().rstrip("/") + "/"

    def __missing__(self, node: Any) -> Thing:
        iri = node.value.replace(" ", "%20") if isinstance(node, NamedNode) else ""
        # A relative IRI stays relative, so that ids do not change when the file moves.
        if iri.startswith("file:"):
            iri = iri[len(self._own) - 1 :] if iri.startswith(self._own) else iri.removeprefix(self._folder)
        thing = self[node] = Thing(iri)
        return thing


@lru_cache(1 << 14)
def short(iri: str) -> str:
    return local_name(iri).lstrip("#")


def _unescaped(text: str) -> str:
    """Web pages leave HTML's entities in their data. Only whole ones count, since an address may hold `&copy=1`."""
    if "&" not in text:
        return text
    return _ENTITY.sub(lambda m: html.unescape(m[0]) if m[1][0] == "#" else html5.get(m[1], m[0]), text)


def read_things(file: Path, report: Report) -> list[Thing]:
    """Everything that the file mentions, in its order."""
    things, name_of = _Things(file), cache(lambda known: CLASS if known.value == _TYPE else short(known.value))
    for statement in statements(file, report):
        thing, name, value = things[statement.subject], name_of(statement.predicate), statement.object
        if not isinstance(value, Literal):
            other = things[value]
            thing.links.setdefault(name, {})[other] = None
            if other is not thing:
                other.referrers.add(name)
        elif words := " ".join(_unescaped(value.value).split()):
            thing.texts.setdefault(name, {})[Text(words, (value.language or "").lower())] = None
    return list(things.values())
