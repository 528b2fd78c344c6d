"""What could stand in for a keyword: scores for `min_similarity`, and suggestions when it has no match."""

from collections.abc import Iterator

import numpy as np

from recoskq_hybrid.concept_coverage import Coverage
from recoskq_hybrid.concept_ranker import Scores
from recoskq_hybrid.interpreter import Interpreter
from recoskq_hybrid.reading import Reading

# No substitute scores more than this, or more than this share of the weakest real match.
_SUBSTITUTE = 0.8

# The parent of the wanted kind scores _NEIGHBOUR. So do all kinds below it, if there are at most _SMALL_GROUP.
_NEIGHBOUR, _SMALL_GROUP = 0.6, 12

# The best _CONSIDERED substitutes are suggested if they score _LEAST_SUGGESTED, or as a sibling _LEAST_KINDRED.
_CONSIDERED, _LEAST_SUGGESTED, _LEAST_KINDRED = 6, 0.52, 0.4


def substitutes(reading: Reading, interpreter: Interpreter, by_name: bool = True) -> Scores:
    """How well each term would stand in: by its words, by its concept, or as a neighbour in the ontology."""
    likeness = interpreter.knowledge.likeness
    if not reading.phrase:
        return np.zeros(len(interpreter.knowledge.places.vocabulary))
    # A bare label is weaker evidence than a concept with all its search terms.
    scores = likeness.terms(reading.phrase) * _SUBSTITUTE
    for coverage, concept in reading.concepts if by_name else ():
        # The concept's name often finds better neighbours than the keyword does: "veterinary" rather than "vet".
        scores = np.maximum(scores, likeness.terms(coverage.ontology.name(concept).lower()))
    guesses = interpreter.guesses.concepts(reading.phrase, 30)
    for coverage, concept, score in guesses:
        terms = coverage.terms_of.get(concept, [])
        # Concepts' scores lie close together, so those behind the best are pushed down.
        scores[terms] = np.maximum(scores[terms], score * (score / guesses[0].score) ** 2)
    for term in _neighbours(reading):
        scores[term] = max(scores[term], _NEIGHBOUR)
    weakest = min((each.score for each in reading.accepted), default=1.0)
    return scores * min(1.0, _SUBSTITUTE * weakest / max(scores.max(), 1e-9))


def suggestions(reading: Reading, interpreter: Interpreter) -> Iterator[str]:
    """Keywords that have a match, the best first."""
    keyword_for = interpreter.labels.keyword_for
    yield from (part.phrase for part in reading.parts if part.accepted)
    kindred: set[int] = set()
    for coverage, concept in reading.concepts:
        for kind in (concept, *coverage.leads_to(concept)):
            above = coverage.ontology.taxonomy.climb(kind)
            # The nearest broader term does not match, but its places are the likeliest to have what is wanted.
            yield from map(keyword_for, next(filter(None, map(coverage.terms_of.get, above)), [])[:1])
            kindred.update(_siblings(coverage, kind))
    # Suggestions are not worth a second call of the model.
    scores = substitutes(reading, interpreter, by_name=False)
    for term in np.argsort(-scores, kind="stable")[:_CONSIDERED].tolist():
        if scores[term] >= (_LEAST_KINDRED if term in kindred else _LEAST_SUGGESTED):
            yield keyword_for(term)
    tourism, restaurant = interpreter.knowledge.tourism, interpreter.labels.labelled("restaurant")
    cuisines = [
        concept for each, concept in reading.concepts if each is tourism and concept in tourism.below("Cuisine")
    ]
    if cuisines and restaurant and restaurant.accepted:
        yield restaurant.phrase


def _siblings(coverage: Coverage, concept: int) -> Iterator[int]:
    parents = coverage.ontology.taxonomy.parents(concept)
    return (each.term for parent in parents for each in coverage.accepted(parent))


def _neighbours(reading: Reading) -> Iterator[int]:
    for part in reading.parts:
        yield from (each.term for each in part.accepted)
    for coverage, concept in reading.concepts:
        taxonomy = coverage.ontology.taxonomy
        for parent in taxonomy.parents(concept):
            group = taxonomy.descendants(parent).tolist()
            for kind in group if len(group) <= _SMALL_GROUP else [parent]:
                yield from coverage.terms_of.get(kind, ())
