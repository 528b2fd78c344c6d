"""Makes tourism.ttl from kinds.txt, themes.txt, stays.txt and npm's `@openstreetmap/id-tagging-schema` (ISC).

npm pack @openstreetmap/id-tagging-schema@6.19.2 && tar xzf openstreetmap-id-tagging-schema-*.tgz
python -m recoskq_ontologies.make_tourism package
"""

import argparse
import json
import re
from collections import defaultdict
from pathlib import Path

from recoskq import fold
from recoskq_ontologies import TOURISM
from recoskq_ontologies.outline import Concept, Source, read_outline
from recoskq_ontologies.tagging_schema import Schema

# A search term that this many kinds share, such as "food", tells them apart no more than their parent does.
_MOST_SHARED = 6

_HEADER = """\
@prefix : <urn:recoskq:tourism#> .
@prefix dct: <http://purl.org/dc/terms/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .

<urn:recoskq:tourism> a owl:Ontology ;
    dct:title "The recoskq tourism ontology"@en ;
    dct:description "Kinds of place with their OpenStreetMap tags, and themes that lead to them. Generated."@en ;
    dct:source "@openstreetmap/id-tagging-schema {version}: names and search terms, © iD Contributors, ISC" ;
    dct:provenance "The hierarchy, the themes, the stays and further labels were written by a language model."@en .

dct:title a owl:AnnotationProperty .
dct:description a owl:AnnotationProperty .
dct:source a owl:AnnotationProperty .
dct:provenance a owl:AnnotationProperty .
skos:altLabel a owl:AnnotationProperty .
skos:hiddenLabel a owl:AnnotationProperty .
skos:notation a owl:AnnotationProperty .
skos:related a owl:AnnotationProperty .
:usualStay a owl:AnnotationProperty .
:usualHours a owl:AnnotationProperty .
"""


def gather(schema: Schema) -> dict[str, Concept]:
    """The concepts by their first tag or name, with every phrase that any source has for them."""
    concepts = read_outline()
    by_tag = {tag: concept for concept in concepts.values() for tag in concept.tags}
    for tag in schema.kinds():
        broader = tag.partition("+")[0] if "+" in tag else f"{tag.partition('=')[0]}=*"
        if tag not in by_tag and broader in by_tag:
            # `key=*` is a leaf for unlisted values, so a listed one becomes its sibling.
            parents = by_tag[broader].parents if broader.endswith("*") else [by_tag[broader].key]
            concepts[tag] = by_tag[tag] = Concept(tag, [tag], list(parents))
    for concept in concepts.values():
        concept.phrases += [phrase for tag in concept.tags for phrase in schema.phrases(tag)]
        if missing := [key for key in concept.related if key not in concepts]:
            raise ValueError(f"The theme {concept.key} names kinds that do not exist: {missing}")
    return concepts


def turtle(schema: Schema) -> str:
    concepts = gather(schema)
    claims: dict[tuple[str, str], dict[str, Source]] = defaultdict(dict)
    for concept in concepts.values():
        concept.phrases.sort(key=lambda phrase: phrase.source)
        for phrase in concept.phrases:
            claims[fold(phrase.text), phrase.language].setdefault(concept.key, phrase.source)
    if len({_local_name(key) for key in concepts}) < len(concepts):
        raise ValueError("Two concepts have the same local name.")
    entries = [_entry(concept, claims) for concept in concepts.values()]
    return "\n".join([_HEADER.format(version=schema.version), *entries])


def _entry(concept: Concept, claims: dict[tuple[str, str], dict[str, Source]]) -> str:
    """A phrase is a label of the concepts with the best source for it, and a search term of any others."""
    values: dict[str, list[str]] = {
        "rdfs:subClassOf": [_local_name(parent) for parent in concept.parents],
        "skos:notation": [json.dumps(tag) for tag in concept.tags],
        "skos:related": [_local_name(kind) for kind in concept.related],
        ":usualStay": [] if concept.stay is None else [str(concept.stay)],
        ":usualHours": [json.dumps(concept.hours)] if concept.hours else [],
        "rdfs:label": [],
        "skos:altLabel": [],
        "skos:hiddenLabel": [],
    }
    seen, named = set(), set()
    # The schema's name reads best, where there is one.
    for text, language, source in sorted(concept.phrases, key=lambda phrase: phrase.source != Source.NAME):
        rivals = claims[fold(text), language]
        if (fold(text), language) in seen or (source == Source.TERM and len(rivals) > _MOST_SHARED):
            continue
        seen.add((fold(text), language))
        if rivals[concept.key] == Source.TERM or rivals[concept.key] > min(rivals.values()):
            predicate = "skos:hiddenLabel"
        else:
            predicate = "skos:altLabel" if language in named else "rdfs:label"
            named.add(language)
        values[predicate].append(f"{json.dumps(text, ensure_ascii=False)}@{language}")
    lines = [f"    {predicate} {', '.join(objects)}" for predicate, objects in values.items() if objects]
    return " ;\n".join([f"{_local_name(concept.key)} a owl:Class", *lines]) + " .\n"


def _local_name(key: str) -> str:
    return ":" + "".join(word.capitalize() for word in re.findall("[A-Za-z0-9]+", key.replace("*", "other")))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("package", type=Path, help="the unpacked tagging schema")
    TOURISM.write_text(turtle(Schema(parser.parse_args().package)), encoding="utf-8")
