"""The bundled ontologies, and the scripts that make them."""

import re
from pathlib import Path

TOURISM = Path(__file__).with_name("tourism.ttl")
WORDNET = Path(__file__).with_name("wordnet.npz")


def tourism_notations() -> list[str]:
    """The tags of every kind in the tourism ontology, such as `amenity=cafe` or `tourism=museum+museum=art`.

    make_tourism.py writes each kind's on one line, so this needs no RDF parser and takes about a millisecond.
    """
    lines = re.findall(rb"skos:notation (.*)", TOURISM.read_bytes())
    return re.findall(r'"(.*?)"', b"".join(lines).decode())
