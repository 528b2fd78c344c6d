"""Scores a phrase against every concept of an ontology, whether or not the data has it."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from recoskq import fold
from recoskq_embeddings import Encoder, VectorIndex, Vectors
from recoskq_hybrid.concept_vectors import vectors_of_concepts
from recoskq_hybrid.ngrams import NGrams
from recoskq_taxonomies import Ontology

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
    """Ranks one ontology's concepts for a phrase, with a linear model over embeddings and spelling."""

    def __init__(self, ontology: Ontology, encoder: Encoder | None, skipped: Collection[int]) -> None:
        self._size = len(ontology.iris)
        by_concept = {concept: ontology.labels(concept) for concept in range(self._size) if concept not in skipped}
        self._concepts = np.array([concept for concept, labels in by_concept.items() if labels], np.intp)
        texts = [[fold(text) for text, _, _ in labels] for labels in by_concept.values() if labels]
        counts = [len(of_concept) for of_concept in texts]
        self._starts, self._fame = np.cumsum([0, *counts])[:-1], np.log(counts) / 5
        self._each = NGrams([text for of_concept in texts for text in of_concept], 3)
        self._together = NGrams([" ".join(of_concept) for of_concept in texts], 4)
        self._vectors = encoder and VectorIndex(vectors_of_concepts(ontology, encoder)[self._concepts])

    def evidence(self, phrase: str, vector: Vectors | None) -> Scores:
        """The model's inputs: five rows, with a column for each concept.

        1. The cosine between the phrase's vector and the concept's.
        2. How alike the phrase and the concept's closest label are spelled.
        3. The same for all its labels taken together.
        4. How much of the phrase those labels hold, which finds the parts of a compound.
        5. The number of its labels, since well-known kinds have many.
        """
        meaning = self._vectors.cosines(vector) if self._vectors and vector is not None else 0 * self._fame
        closest = np.maximum.reduceat(self._each.cosines(phrase), self._starts)
        return np.array([meaning, closest, *self._together.overlaps(phrase), self._fame])

    def scores(self, phrase: str, vector: Vectors | None, english: bool) -> Scores:
        """A score for each concept. The odds order them, and the best one's evidence and lead set the level."""
        evidence = self.evidence(phrase, vector)
        log_odds = (_ENGLISH if english else _FOREIGN) @ evidence
        behind = log_odds - log_odds.max()
        meaning, spelling = evidence[:2, behind.argmax()]
        # For English, the cosine is raised a little, since a concept's mean vector lies farther from a phrase than its
        # nearest label does. Spelling counts less, since "bear" and "beer" are unrelated. For other phrases the cosine
        # is lowered, since the model finds them similar to any text that shares a fragment with them.
        level = max(1.04 * meaning, spelling**2) if english else max(0.9 * meaning, spelling)
        level *= _CONTESTED + (_UNRIVALLED - _CONTESTED) / np.exp(behind).sum()
        scores = np.zeros(self._size)
        scores[self._concepts] = min(level, 1.0) * np.exp(_FALL * behind)
        return scores
