"""Tells an RDF file's syntax by its content, since a `.owl` file may be in any of four syntaxes."""

import re

from recoskq_taxonomies.xml_entities import root_element

_JSON = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*["}]')

# These syntaxes begin as Turtle does, so only the file's ending tells them apart.
_ENDINGS = {"nt": "N-Triples", "nq": "N-Quads", "nquads": "N-Quads", "trig": "TriG"}


def syntax_of(content: bytes, name: str) -> str:
    """The name of the syntax, such as "Turtle" or "RDF/XML", given the file's content and its name."""
    if root := root_element(content):
        return "OWL/XML" if root == "http://www.w3.org/2002/07/owl#Ontology" else "RDF/XML"
    if _JSON.match(content):
        return "JSON-LD"
    return _ENDINGS.get(re.sub(r"\.(gz|bz2)$", "", name.lower()).rpartition(".")[2], "Turtle")
