"""Tells an RDF file's syntax by its content, since `.owl` files come in four."""

import re

from recoskq_taxonomies.plain_xml import root_element

_JSON = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*["}]')

# Only the name tells these from Turtle without reading on.
_ENDINGS = {"nt": "N-Triples", "nq": "N-Quads", "nquads": "N-Quads", "trig": "TriG"}


def syntax_of(content: bytes, name: str) -> str:
    if root := root_element(content):
        return "OWL/XML" if root == "http://www.w3.org/2002/07/owl#Ontology" else "RDF/XML"
    if _JSON.match(content):
        return "JSON-LD"
    return _ENDINGS.get(re.sub(r"\.(gz|bz2)$", "", name.lower()).rpartition(".")[2], "Turtle")
