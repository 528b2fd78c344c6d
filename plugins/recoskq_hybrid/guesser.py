"""What a phrase is most like, when no label says: among the ontologies' concepts, and among the data's terms."""

import copy
import functools
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recoskq import Vocabulary, fold
from recoskq_embeddings.vector_search import Encoder, VectorIndex, label_vectors
from recoskq_embeddings.vector_store import Vectors
from recoskq_hybrid.coverage import Coverage
from recoskq_hybrid.ranker import Ranker, Scores
from recoskq_hybrid.trigrams import Trigrams
from recoskq_taxonomies.ontology import Ontology

# Past this many words, or other terms, one is embedded only for a phrase that it is among the closest to in spelling.
_MOST_EMBEDDED = 5000
_SHORTLIST, _SHORTLISTED = 16, 0.3


class Guess(NamedTuple):
    coverage: Coverage
    concept: int
    score: float


class ConceptScores:
    """A phrase against each ontology's concepts. It knows no data, and builds nothing until it is asked."""

    def __init__(self, ontologies: Sequence[tuple[Ontology, set[int]]], encoder: Encoder | None) -> None:
        """Each ontology comes with the concepts that must never be guessed."""
        self._ontologies, self.encoder = ontologies, encoder
        self.scores = functools.lru_cache(maxsize=256)(self._scores)
        self.vector = functools.lru_cache(maxsize=1024)(self._vector)

    def _vector(self, phrase: str) -> Vectors | None:
        return self.encoder.encode([phrase])[0] if self.encoder else None

    def _scores(self, phrase: str, english: bool) -> list[Scores]:
        return [ranker.scores(phrase, self.vector(phrase), english) for ranker in self._rankers]

    @cached_property
    def _rankers(self) -> list[Ranker]:
        return [Ranker(ontology, self.encoder, skipped) for ontology, skipped in self._ontologies]


class Guesser:
    """Builds nothing until it is asked, since most keywords are labels."""

    def __init__(self, coverages: Sequence[Coverage], vocabulary: Vocabulary, concepts: ConceptScores) -> None:
        self._coverages, self._vocabulary, self._concepts = coverages, vocabulary, concepts
        self._encoder, self._vector = concepts.encoder, concepts.vector
        self.how = "embedding" if self._encoder else "spelling"
        self.terms = functools.lru_cache(maxsize=16)(self._terms)

    def with_coverages(self, coverages: Sequence[Coverage]) -> "Guesser":
        other = copy.copy(self)
        other._coverages = coverages
        return other

    def concepts(self, phrase: str, english: bool, count: int) -> list[Guess]:
        """The best concepts of each ontology, best first."""
        guesses = []
        for coverage, scores in zip(self._coverages, self._concepts.scores(phrase, english), strict=True):
            guesses += [
                Guess(coverage, concept, float(scores[concept])) for concept in np.argsort(-scores)[:count].tolist()
            ]
        return sorted((guess for guess in guesses if guess.score > 0), key=lambda guess: -guess.score)

    def _terms(self, phrase: str) -> Scores:
        """How like each of the data's terms the phrase is."""
        vector = self._vector(phrase)
        if vector is None:
            return self.spelled(phrase)
        scores = np.zeros(len(self._vocabulary))
        if len(self._embedded):
            scores[self._embedded] = self._term_index.cosines(vector)
        if len(self._embedded) < len(scores):
            spelled = self.spelled(phrase)
            spelled[self._embedded] = 0
            closest = np.argsort(-spelled, kind="stable")[:_SHORTLIST]
            if len(closest := closest[spelled[closest] >= _SHORTLISTED]):
                assert self._encoder
                scores[closest] = (self._encoder.encode(self._texts(closest)) @ vector).clip(min=0)
        return scores

    def spelled(self, phrase: str) -> Scores:
        return self._term_trigrams.cosines(phrase)

    @cached_property
    def _embedded(self) -> NDArray[np.intp]:
        """The terms that are worth embedding ahead. Very many single words come from names, not from categories."""
        is_word = np.array([term.isalpha() for term in self._vocabulary.terms], bool)
        terms = np.flatnonzero(~is_word) if is_word.sum() > _MOST_EMBEDDED else np.arange(len(is_word))
        return terms if len(terms) <= _MOST_EMBEDDED else terms[:0]

    def _texts(self, terms: NDArray[np.intp]) -> list[str]:
        return [str(self._vocabulary.labels[term]) for term in terms.tolist()]

    @cached_property
    def _term_index(self) -> VectorIndex:
        assert self._encoder
        return VectorIndex(label_vectors(self._encoder, self._texts(self._embedded), "the data's terms"))

    @cached_property
    def _term_trigrams(self) -> Trigrams:
        return Trigrams([fold(label) for label in self._vocabulary.labels])
