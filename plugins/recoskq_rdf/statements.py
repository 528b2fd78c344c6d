"""A file's statements, through Oxigraph, which parses some twenty times as fast as rdflib."""

import json
import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

from pyoxigraph import Quad, RdfFormat, parse

from recoskq import DataError, Report
from recoskq.toolkit import TextFile, quoted
from recoskq_rdf.zip_names import inner_name
from recoskq_taxonomies import expand_entities, syntax_of

_Node = dict[str, Any]

_LOCAL = "context://local/"

# TriG's parser serves for the rest: N-Triples is a subset of Turtle, and Turtle of TriG.
_FORMATS = {
    "OWL/XML": RdfFormat.RDF_XML,
    "RDF/XML": RdfFormat.RDF_XML,
    "JSON-LD": RdfFormat.JSON_LD,
    "N-Quads": RdfFormat.N_QUADS,
}

_SCHEMA_ORG = re.compile(r"(https?:)?(//)?(www\.)?schema\.org(/.*)?")

# The parsers recurse in native code, where running out of stack would end the process.
_DEEPEST = 500


def statements(file: Path, report: Report) -> Iterator[Quad]:
    with TextFile(report.source).binary() as opened:
        content = opened.read()
    name = "text"
    try:
        name = syntax_of(content, file.name)
        if name.endswith("XML"):
            text = expand_entities(content, _DEEPEST)
        else:
            text = _decoded(content, report)
            name = syntax_of(text.encode(), inner_name(file))
        if name == "JSON-LD":
            text = _self_contained(text, file.parent, report)
        elif text.count("<<(") > _DEEPEST:
            raise ValueError(f"it has over {_DEEPEST} triple terms")
        del content
        yield from parse(text, _FORMATS.get(name, RdfFormat.TRIG), base_iri=file.as_uri(), lenient=True)
    except (SyntaxError, ValueError, LookupError, ExpatError, RecursionError) as error:
        too_deep = f"it is nested too deeply, past the limit of {_DEEPEST} levels"
        cause = too_deep if isinstance(error, RecursionError) else getattr(error, "msg", str(error))
        raise DataError(
            f"{quoted(report.source)} cannot be read as {name} ({cause[:200]}). "
            "Correct it, or export it again as Turtle, JSON-LD, RDF/XML or N-Triples, in UTF-8."
        ) from None


def _decoded(content: bytes, report: Report) -> str:
    file = TextFile(report.source, content=content)
    with file.text() as opened:
        text = opened.read().lstrip("\ufeff")
    if not str(file.encoding).startswith("utf"):
        report.notes.append(f"read as {file.encoding}. If accents look wrong, save it in UTF-8.")
    return text


def _self_contained(text: str, folder: Path, report: Report) -> str:
    """The JSON-LD with no context that is given by its address, and with its decimals as they are written."""
    stand_in = cache(lambda address: _context_at(address, folder, report))

    def spelled_out(node: _Node) -> _Node:
        node.pop("@version", None)
        _set_aside_misfits(node)
        if "@import" in node:
            node = stand_in(str(node.pop("@import"))) | node
        if "@context" in node:
            given = node["@context"] if isinstance(node["@context"], list) else [node["@context"]]
            node["@context"] = [stand_in(each) if isinstance(each, str) else each for each in given]
            if any(_references(each) > _DEEPEST for each in node["@context"] if isinstance(each, dict)):
                raise RecursionError
        return node

    return json.dumps(json.loads(text, object_hook=spelled_out, parse_float=str))


def _set_aside_misfits(node: _Node) -> None:
    """Portals write `"id": 7`, or `id` beside `@id`, which JSON-LD forbids. Such a member becomes a plain property."""
    for key in filter(node.__contains__, ("@id", "id", "@type", "type")):
        value = node[key]
        is_object = isinstance(value, dict) and not all(member.startswith("@") for member in value)
        if is_object or isinstance(value, int | None) or (key == "id" and "@id" in node):
            del node[key]
            if value is not None:
                node[_LOCAL + key.lstrip("@")] = value


def _references(context: _Node) -> int:
    """How many of a context's terms serve to define others."""
    definitions = json.dumps([*context.values(), *(term for term in context if ":" in term)], ensure_ascii=False)
    words = re.findall(r'"([^":]+)', definitions)
    return len(context.keys() & words)


def _context_at(address: str, folder: Path, report: Report) -> _Node:
    if _SCHEMA_ORG.fullmatch(address):
        return _vocabulary("http://schema.org/") | {"schema": "http://schema.org/"}
    if ":" not in address and not address.startswith(("/", "\\")) and os.path.isfile(folder / address):
        document = json.loads((folder / address).read_bytes())
        context = document.get("@context") if isinstance(document, dict) else None
        # One that names further addresses would need them too.
        if isinstance(context, dict) and not re.search('"@(import|context)"', json.dumps(context)):
            return context
    report.notes.append(
        f"the JSON-LD context {quoted(address)} was not fetched, so keys and types are taken as they are spelled."
    )
    return _vocabulary(address.rstrip("#") + "#" if "://" in address else _LOCAL)


def _vocabulary(namespace: str) -> _Node:
    return {"@vocab": namespace, "id": "@id", "type": "@type"}
