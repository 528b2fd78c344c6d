"""What could stand in for a keyword: scores for `min_similarity`, and suggestions when it has no match."""

from collections.abc import Iterator

import numpy as np

from recoskq_hybrid.interpreter import Interpreter
from recoskq_hybrid.phrase_scores import Scores
from recoskq_hybrid.reading import Reading

# No substitute scores more than this, or more than this share of the weakest real match.
_SUBSTITUTE = 0.8

# The parent of the wanted kind scores _NEIGHBOUR. So do all kinds below it, if there are at most _SMALL_GROUP.
_NEIGHBOUR, _SMALL_GROUP = 0.6, 12

# A kind is suggested if it is this likely to serve, or is one of at most _CLOSE_FAMILY below the wanted kind's parent.
_LEAST_SUGGESTED, _CLOSE_FAMILY = 0.2, 7


def substitutes(reading: Reading, interpreter: Interpreter) -> Scores:
    """How well each term would stand in: by its words, by its concept, or as a neighbour in the ontology."""
    if not reading.phrase:
        return np.zeros(len(interpreter.knowledge.places.vocabulary))
    # A bare label is weaker evidence than the model's probability for a kind.
    scores = interpreter.knowledge.likeness.all_terms.likeness(reading.phrase) * _SUBSTITUTE
    for coverage, concept, score in interpreter.guesses.kinds(reading.phrase, 0.02):
        terms = coverage.terms_of.get(concept, [])
        scores[terms] = np.maximum(scores[terms], score)
    for term in _neighbours(reading, _SMALL_GROUP):
        scores[term] = max(scores[term], _NEIGHBOUR)
    weakest = min((each.score for each in reading.accepted), default=1.0)
    return scores * min(1.0, _SUBSTITUTE * weakest / max(scores.max(), 1e-9))


def suggestions(reading: Reading, interpreter: Interpreter) -> Iterator[str]:
    """Keywords for things that the visitor might take instead, the best first. Mere likeness of words gives none."""
    keyword_for, tourism = interpreter.labels.keyword_for, interpreter.knowledge.tourism
    yield from (part.phrase for part in reading.parts if part.accepted)
    served_by = [(each, kind) for each, concept in reading.concepts for kind in each.ontology.related(concept)]
    for coverage, concept in (*reading.concepts, *served_by):
        # The nearest broader term does not match, but its places are the likeliest to have what is wanted.
        above = (
            each
            for each in coverage.ontology.taxonomy.climb(concept)
            if each not in tourism.catch_alls or coverage is not tourism
        )
        yield from map(keyword_for, next(filter(None, map(coverage.terms_of.get, above)), [])[:1])
    for coverage, concept, _ in interpreter.guesses.kinds(reading.phrase, _LEAST_SUGGESTED) if reading.phrase else ():
        yield from (keyword_for(each.term) for each in coverage.accepted(concept)[:1] if each.only is None)
    yield from map(keyword_for, _neighbours(reading._replace(concepts=reading.concepts[:1], parts=()), _CLOSE_FAMILY))
    is_cuisine = any(each is tourism and concept in tourism.below("Cuisine") for each, concept in reading.concepts)
    if is_cuisine and (restaurant := interpreter.labels.labelled("restaurant")) and restaurant.accepted:
        yield restaurant.phrase


def _neighbours(reading: Reading, largest_group: int) -> Iterator[int]:
    for part in reading.parts:
        yield from (each.term for each in part.accepted)
    for coverage, concept in reading.concepts:
        taxonomy = coverage.ontology.taxonomy
        for parent in taxonomy.parents(concept):
            group = taxonomy.descendants(parent).tolist()
            for kind in group if len(group) <= largest_group else [parent]:
                yield from coverage.terms_of.get(kind, ())
