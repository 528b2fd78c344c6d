"""From a file's bytes to RDF statements. The syntax is told by the content, since `.owl` files come in four."""

import io
import json
import logging
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from rdflib import OWL, Graph
from rdflib.plugins.parsers.notation3 import BadSyntax
from rdflib.store import Store
from rdflib.term import Node

from recoskq import DataError
from recoskq_taxonomies.plain_xml import expand_entities, root_element

EXPORT = (
    "Export the ontology as Turtle, RDF/XML, JSON-LD, N-Triples or OWL/XML (in Protégé: File > Save as > Turtle "
    "Syntax), or as a CSV table with the columns category and parent, in UTF-8."
)

# The OWL/XML parser recurses in native code, where running out of stack would end the process.
_OWL_XML_NESTING = 100

# Otherwise Python prints a traceback for each odd date or IRI that rdflib meets.
logging.getLogger("rdflib").addHandler(logging.NullHandler())


class Statements(Store):
    """Subjects and objects by predicate, from all graphs. It fills faster than rdflib's own indexed store."""

    context_aware = graph_aware = formula_aware = True

    def __init__(self) -> None:
        super().__init__()
        self.pairs: defaultdict[Node, list[tuple[Node, Node]]] = defaultdict(list)

    def add(self, triple: tuple[Node, Node, Node], context: Graph, quoted: bool = False) -> None:
        subject, predicate, value = triple
        self.pairs[predicate].append((subject, value))

    def add_graph(self, graph: Graph) -> None:
        pass


def parse_rdf(content: bytes, file: Path, statements: Statements, skipped: list[str]) -> None:
    syntax = "text"
    try:
        root = root_element(content)
        if root == f"{OWL}Ontology":
            syntax = "OWL/XML"
            text, parser = _owl_to_rdf(expand_entities(content, _OWL_XML_NESTING)), "xml"
        elif root:
            syntax = "RDF/XML"
            text, parser = expand_entities(content), "xml"
        elif re.match(r'\s*(\[\s*)?\{\s*["}]', text := io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read()):
            syntax = "JSON-LD"
            document = json.loads(text, object_hook=lambda node: _without_addresses(node, skipped))
            text, parser = json.dumps(document), "json-ld"
        else:
            # N-Triples is a subset of Turtle.
            syntax, parser = "Turtle", "turtle"
        Graph(statements, bind_namespaces="none").parse(data=text, format=parser, publicID=file.as_uri())
    # The parsers raise all kinds of errors on a malformed file.
    except Exception as error:
        raise DataError(f"{str(file)!r} cannot be read as {syntax} ({_fault(error)}). {EXPORT}") from None


def _fault(error: Exception) -> str:
    if isinstance(error, BadSyntax):
        return f"line {error.lines + 1}: {error._why}"
    return "it is nested too deeply" if isinstance(error, RecursionError) else " ".join(str(error).split())[:200]


def _owl_to_rdf(text: str) -> str:
    import pyhornedowl

    try:
        converted: str = pyhornedowl.open_ontology_from_string(text, "owx").save_to_string("rdf")
    except BaseException as error:
        # A Rust panic is no `Exception`, and its class cannot be imported.
        if type(error).__name__ != "PanicException":
            raise
        raise ValueError("an axiom is incomplete") from None
    return converted


def _without_addresses(node: dict[str, Any], skipped: list[str]) -> dict[str, Any]:
    """The JSON object with only the contexts that it spells out. rdflib would fetch the others."""
    addresses = [node.pop("@import")] if "@import" in node else []
    if "@context" in node:
        contexts = node["@context"] if isinstance(node["@context"], list) else [node["@context"]]
        node["@context"] = [context for context in contexts if isinstance(context, dict | None)] or {}
        addresses += [context for context in contexts if not isinstance(context, dict | None)]
    skipped += [f"the JSON-LD context {address}" for address in addresses]
    return node
