"""The bundled ontologies, and the scripts that make them."""

import re
from pathlib import Path
from typing import NamedTuple

TOURISM = Path(__file__).with_name("tourism.ttl")
WORDNET = Path(__file__).with_name("wordnet.npz")


def tourism_notations() -> list[str]:
    """The tags of every kind in the tourism ontology, such as `amenity=cafe` or `tourism=museum+museum=art`.

    make_tourism.py writes each kind's on one line, so this needs no RDF parser and takes about a millisecond.
    """
    lines = re.findall(rb"skos:notation (.*)", TOURISM.read_bytes())
    return re.findall(r'"(.*?)"', b"".join(lines).decode())


class Kind(NamedTuple):
    parents: list[str]
    tags: list[str]
    labels: list[str]


def tourism_kinds() -> dict[str, Kind]:
    """Each class of the tourism ontology by its local name, with its visible labels. This too needs no RDF parser."""

    def objects(statements: str, predicate: str, pattern: str) -> list[str]:
        return re.findall(pattern, " ".join(re.findall(f"{predicate} (.*)", statements)))

    classes = re.findall(r"^:(\w+) a owl:Class ;((?:\n .*)+)", TOURISM.read_text(encoding="utf-8"), re.MULTILINE)
    return {
        name: Kind(
            objects(statements, "rdfs:subClassOf", r":(\w+)"),
            objects(statements, "skos:notation", '"(.*?)"'),
            objects(statements, "(?:rdfs:label|skos:altLabel)", '"(.*?)"'),
        )
        for name, statements in classes
    }
