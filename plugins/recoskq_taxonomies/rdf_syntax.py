"""From a file's bytes to RDF statements."""

import io
import json
import logging
import os
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from rdflib import Graph
from rdflib.plugins.parsers.notation3 import BadSyntax
from rdflib.store import Store
from rdflib.term import Node

from recoskq import DataError
from recoskq_taxonomies.syntax_detection import syntax_of
from recoskq_taxonomies.xml_entities import expand_entities

EXPORT = (
    "Export the ontology as Turtle, RDF/XML, JSON-LD, N-Triples or OWL/XML (in Protégé: File > Save as > Turtle "
    "Syntax), or as a CSV table with the columns category and parent, in UTF-8."
)

Context = dict[str, Any]

# The N-Quads parser reads N-Triples faster than Turtle's does.
_PARSERS = {
    "OWL/XML": "xml",
    "RDF/XML": "xml",
    "JSON-LD": "json-ld",
    "N-Triples": "nquads",
    "N-Quads": "nquads",
    "TriG": "trig",
    "Turtle": "turtle",
}

# The OWL/XML parser recurses in native code, which has little stack.
_OWL_XML_NESTING = 100

_CONVERT = """
import sys, pyhornedowl
ontology = pyhornedowl.open_ontology_from_string(sys.stdin.buffer.read().decode(), "owx")
sys.stdout.buffer.write(ontology.save_to_string("rdf").encode())
"""

# Otherwise Python prints a traceback for each odd date or IRI that rdflib meets.
logging.getLogger("rdflib").addHandler(logging.NullHandler())


class Statements(Store):
    """A store of the subjects and objects of each predicate. It fills faster than rdflib's own indexed store."""

    context_aware = graph_aware = formula_aware = True

    def __init__(self) -> None:
        super().__init__()
        self.pairs: defaultdict[Node, list[tuple[Node, Node]]] = defaultdict(list)

    def add(self, triple: tuple[Node, Node, Node], context: Graph, quoted: bool = False) -> None:
        subject, predicate, value = triple
        self.pairs[predicate].append((subject, value))

    def add_graph(self, graph: Graph) -> None:
        pass

    def remove_graph(self, graph: Graph) -> None:
        pass


def parse_rdf(content: bytes, file: Path, statements: Statements, skipped: list[str]) -> None:
    """Add the file's statements. Remote JSON-LD contexts are not fetched, and are added to `skipped`."""
    syntax = "text"
    try:
        syntax = syntax_of(content, file.name)
        if syntax == "OWL/XML":
            text = _owl_to_rdf(expand_entities(content, _OWL_XML_NESTING))
        elif syntax == "RDF/XML":
            text = expand_entities(content)
        else:
            text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read()
        if syntax == "JSON-LD":
            text = _with_spaces_escaped(json.loads(text, object_hook=lambda node: _without_addresses(node, skipped)))
        Graph(statements, bind_namespaces="none").parse(data=text, format=_PARSERS[syntax], publicID=file.as_uri())
    # The parsers raise all kinds of errors on a malformed file.
    except Exception as error:
        raise DataError(f"{str(file)!r} cannot be read as {syntax} ({_fault(error)}). {EXPORT}") from None


def _fault(error: Exception) -> str:
    if isinstance(error, BadSyntax):
        return f"line {error.lines + 1}: {error._why}"
    return "it is nested too deeply" if isinstance(error, RecursionError) else " ".join(str(error).split())[:200]


def _owl_to_rdf(text: str) -> str:
    """Convert OWL/XML to RDF/XML. It runs in another process, since the native parser prints to stderr if it fails."""
    command = [sys.executable, "-P", "-c", _CONVERT]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    result = subprocess.run(command, input=text.encode(), capture_output=True, env=environment, check=False)
    if result.returncode:
        fault = result.stderr.decode(errors="replace").strip().rpartition("\n")[2].partition(": ")[2]
        raise ValueError("an axiom is incomplete" if b"PanicException" in result.stderr else fault or "a crash")
    return result.stdout.decode()


def _without_addresses(node: Context, skipped: list[str]) -> Context:
    """The JSON object with no context that is given by its address, which rdflib would fetch."""

    def spelled_out(context: object) -> Context | None:
        if isinstance(context, dict | None):
            return context
        skipped.append(f"the JSON-LD context {context}")
        return {}

    if "@import" in node:
        node = (spelled_out(node.pop("@import")) or {}) | node
    if "@context" in node:
        given = node.pop("@context")
        # rdflib takes an empty context, like a null one, to cancel those around it.
        if contexts := [each for each in map(spelled_out, given if isinstance(given, list) else [given]) if each != {}]:
            node["@context"] = contexts
    return node


def _with_spaces_escaped(document: object) -> str:
    """The JSON text. rdflib silently drops a node whose id has a space in it, and such a type too."""
    text = json.dumps(document, separators=(",", ":"))
    keys = "|".join(map(re.escape, {"@id", "@type", *re.findall(r'"(\w+)":"@(?:id|type)"', text)}))
    string = r'"(?:[^"\\]|\\.)*+"'
    return re.sub(rf'"(?:{keys})":\[?{string}(?:(?:,{string})++\])?', lambda found: found[0].replace(" ", "%20"), text)
