"""Similarities over a taxonomy: an ontology of the user's, or WordNet's nouns.

Other plugins may use the names in `__all__`, which docs/plugins.md describes. Each is imported on first use.
"""

from collections.abc import Callable
from os import PathLike
from typing import TYPE_CHECKING

import recoskq
from recoskq import toolkit
from recoskq_ontologies import TOURISM

if TYPE_CHECKING:
    from recoskq_taxonomies.concept_outline import HIDDEN
    from recoskq_taxonomies.iri_names import local_name
    from recoskq_taxonomies.label_parts import is_nearby, is_negated, shorter_names
    from recoskq_taxonomies.loading import load_ontology
    from recoskq_taxonomies.measures import MEASURES, Measure
    from recoskq_taxonomies.ontology import Ontology
    from recoskq_taxonomies.plurals import singulars
    from recoskq_taxonomies.similarity import TaxonomySimilarity
    from recoskq_taxonomies.syntax_detection import syntax_of
    from recoskq_taxonomies.wordnet import WordNet, load_wordnet
    from recoskq_taxonomies.xml_entities import expand_entities

    File = str | PathLike[str] | None

__all__ = [
    "HIDDEN",
    "MEASURES",
    "Ontology",
    "WordNet",
    "expand_entities",
    "is_nearby",
    "is_negated",
    "load_ontology",
    "load_wordnet",
    "local_name",
    "make_ontology",
    "make_wordnet",
    "shorter_names",
    "singulars",
    "syntax_of",
]

__getattr__ = toolkit.lazy_exports(
    __name__,
    {
        "iri_names": ["local_name"],
        "label_parts": ["is_nearby", "is_negated", "shorter_names"],
        "loading": ["load_ontology"],
        "measures": ["MEASURES"],
        "ontology": ["Ontology"],
        "concept_outline": ["HIDDEN"],
        "plurals": ["singulars"],
        "syntax_detection": ["syntax_of"],
        "wordnet": ["WordNet", "load_wordnet"],
        "xml_entities": ["expand_entities"],
    },
)


def _factory(make: "Callable[[File, Measure, bool], TaxonomySimilarity]") -> "Callable[..., TaxonomySimilarity]":
    """Gives a similarity the options that all taxonomies have."""

    def factory(
        *,
        file: "str | PathLike[str] | None" = None,
        measure: "str | Measure" = "li",
        narrower: bool = True,
        alpha: float | None = None,
        beta: float | None = None,
        k: float | None = None,
    ) -> "TaxonomySimilarity":
        from recoskq_taxonomies.measures import choose_measure

        return make(file, choose_measure(measure, alpha=alpha, beta=beta, k=k), narrower)

    factory.__doc__ = make.__doc__
    return factory


@recoskq.requires("rdflib", "pyhornedowl", install="pip install rdflib py-horned-owl")
@_factory
def make_ontology(file: "File", measure: "Measure", narrower: bool) -> "TaxonomySimilarity":
    """Concepts of an OWL, RDFS, SKOS or CSV file; by default, of the bundled tourism ontology."""
    from recoskq_taxonomies.loading import load_ontology
    from recoskq_taxonomies.ontology_similarity import OntologySimilarity

    return OntologySimilarity(load_ontology(TOURISM if file is None else file), measure, narrower)


@_factory
def make_wordnet(file: "File", measure: "Measure", narrower: bool) -> "TaxonomySimilarity":
    """English nouns, in the bundled WordNet 3.0 or in the database folder `file`."""
    from recoskq_taxonomies.similarity import TaxonomySimilarity
    from recoskq_taxonomies.wordnet import load_wordnet

    return TaxonomySimilarity(load_wordnet(file), measure, narrower)


@recoskq.hookimpl
def recoskq_term_similarities() -> "recoskq.Factories":
    return {"ontology": make_ontology, "wordnet": make_wordnet}
