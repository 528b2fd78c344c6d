"""Scores a phrase against every concept of an ontology, whether or not the data has it."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from recoskq import fold
from recoskq_embeddings.vector_search import Encoder, VectorIndex
from recoskq_embeddings.vector_store import Vectors
from recoskq_hybrid.centres import concept_centres
from recoskq_hybrid.ngrams import NGrams
from recoskq_taxonomies.ontology import Ontology

Scores = NDArray[np.float64]

# The log odds of a concept, for each unit of the evidence in `Ranker.evidence`. They are rounded from a logistic fit
# on held-out search terms, none of which the benchmark's default seed draws.
_ENGLISH = np.array([13.0, 0.0, 0.0, 4.0, 1.3])
_FOREIGN = np.array([5.0, 3.5, 12.0, 5.0, 0.6])

# The best concept's score is scaled from the first of these to the second as its share of the odds rises: one that
# has close rivals is right only about a third as often as one that has none.
_CONTESTED, _UNRIVALLED = 0.87, 1.22

# How quickly the scores of the others fall with their log odds.
_FALL = 0.1


class Ranker:
    def __init__(self, ontology: Ontology, encoder: Encoder | None, skipped: Collection[int]) -> None:
        self._size = len(ontology.iris)
        by_concept = {concept: ontology.labels(concept) for concept in range(self._size) if concept not in skipped}
        self._concepts = np.array([concept for concept, labels in by_concept.items() if labels], np.intp)
        texts = [[fold(text) for text, _, _ in labels] for labels in by_concept.values() if labels]
        counts = [len(of_concept) for of_concept in texts]
        self._starts, self._fame = np.cumsum([0, *counts])[:-1], np.log(counts) / 5
        self._each = NGrams([text for of_concept in texts for text in of_concept], 3)
        self._together = NGrams([" ".join(of_concept) for of_concept in texts], 4)
        self._centres = encoder and VectorIndex(concept_centres(ontology, encoder)[self._concepts])

    def evidence(self, phrase: str, vector: Vectors | None) -> Scores:
        """Five rows, with a column for each concept.

        They are the cosine to its centre; the spelling of its closest text, and of all together; how much of the
        phrase those hold, which finds the parts of a compound; and their number, since well-known kinds have many.
        """
        meaning = self._centres.cosines(vector) if self._centres and vector is not None else 0 * self._fame
        closest = np.maximum.reduceat(self._each.cosines(phrase), self._starts)
        return np.array([meaning, closest, *self._together.overlaps(phrase), self._fame])

    def scores(self, phrase: str, vector: Vectors | None, english: bool) -> Scores:
        """A score for each concept. The odds order them, and the best one's evidence and lead set the level."""
        evidence = self.evidence(phrase, vector)
        log_odds = (_ENGLISH if english else _FOREIGN) @ evidence
        behind = log_odds - log_odds.max()
        meaning, spelling = evidence[:2, behind.argmax()]
        # A centre lies a little farther from a phrase than the nearest of its texts.
        # To the model, nonsense and foreign words look like any text that shares a fragment with them.
        # And English words that are spelled alike, as "bear" and "beer" are, need not mean alike.
        level = max(1.04 * meaning, spelling**2) if english else max(0.9 * meaning, spelling)
        level *= _CONTESTED + (_UNRIVALLED - _CONTESTED) / np.exp(behind).sum()
        scores = np.zeros(self._size)
        scores[self._concepts] = min(level, 1.0) * np.exp(_FALL * behind)
        return scores
