"""Similarities over a taxonomy: an ontology of the user's, or WordNet's nouns."""

from os import PathLike
from typing import TYPE_CHECKING

import recoskq
from recoskq_ontologies import TOURISM

if TYPE_CHECKING:
    from recoskq_taxonomies.measures import Measure
    from recoskq_taxonomies.report import OntologySimilarity
    from recoskq_taxonomies.similarity import TaxonomySimilarity


@recoskq.requires("rdflib", "pyhornedowl", install="pip install rdflib py-horned-owl")
def make_ontology(
    *,
    file: "str | PathLike[str] | None" = None,
    measure: "str | Measure" = "li",
    narrower: bool = True,
    alpha: float | None = None,
    beta: float | None = None,
    k: float | None = None,
) -> "OntologySimilarity":
    """Concepts of an OWL, RDFS, SKOS or CSV file; by default, of the bundled tourism ontology."""
    from recoskq_taxonomies.loading import load_ontology
    from recoskq_taxonomies.measures import choose_measure
    from recoskq_taxonomies.report import OntologySimilarity

    chosen = choose_measure(measure, alpha=alpha, beta=beta, k=k)
    return OntologySimilarity(load_ontology(TOURISM if file is None else file), chosen, narrower)


def make_wordnet(
    *,
    file: "str | PathLike[str] | None" = None,
    measure: "str | Measure" = "li",
    narrower: bool = True,
    alpha: float | None = None,
    beta: float | None = None,
    k: float | None = None,
) -> "TaxonomySimilarity":
    """English nouns, in the bundled WordNet 3.0 or in the database folder `file`."""
    from recoskq_taxonomies.measures import choose_measure
    from recoskq_taxonomies.similarity import TaxonomySimilarity
    from recoskq_taxonomies.wordnet import load_wordnet

    chosen = choose_measure(measure, alpha=alpha, beta=beta, k=k)
    return TaxonomySimilarity(load_wordnet(file), chosen, narrower)


@recoskq.hookimpl
def recoskq_term_similarities() -> "recoskq.Factories":
    return {"ontology": make_ontology, "wordnet": make_wordnet}
