"""What a phrase is most like, when no label says: among the ontologies' concepts, and among the data's terms."""

import functools
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from recoskq import Places, fold
from recoskq_embeddings.vector_search import Encoder, VectorIndex, term_index
from recoskq_embeddings.vector_store import Vectors
from recoskq_hybrid.coverage import Coverage
from recoskq_hybrid.ranker import Ranker, Scores
from recoskq_hybrid.trigrams import Trigrams


class Guess(NamedTuple):
    coverage: Coverage
    concept: int
    score: float


class Guesser:
    """Builds nothing until it is asked, since most keywords are labels."""

    def __init__(self, coverages: Sequence[tuple[Coverage, set[int]]], places: Places, encoder: Encoder | None) -> None:
        """Each coverage comes with the concepts that must never be guessed."""
        self._coverages, self._vocabulary, self._encoder = coverages, places.vocabulary, encoder
        self.how = "embedding" if encoder else "spelling"
        self._scores = functools.lru_cache(maxsize=16)(self._score)
        self.terms = functools.lru_cache(maxsize=16)(self._terms)
        self._vector = functools.lru_cache(maxsize=1024)(self._encode)

    def _encode(self, phrase: str) -> Vectors | None:
        return self._encoder.encode([phrase])[0] if self._encoder else None

    def concepts(self, phrase: str, english: bool, count: int) -> list[Guess]:
        """The best concepts of each ontology, best first."""
        guesses = []
        for coverage, scores in self._scores(phrase, english):
            guesses += [
                Guess(coverage, concept, float(scores[concept])) for concept in np.argsort(-scores)[:count].tolist()
            ]
        return sorted((guess for guess in guesses if guess.score > 0), key=lambda guess: -guess.score)

    def _score(self, phrase: str, english: bool) -> list[tuple[Coverage, Scores]]:
        return [(coverage, ranker.scores(phrase, self._vector(phrase), english)) for coverage, ranker in self._rankers]

    def _terms(self, phrase: str) -> Scores:
        """How like each of the data's terms the phrase is."""
        vector = self._vector(phrase)
        return (
            self._term_trigrams.cosines(phrase)
            if vector is None
            else self._term_index.cosines(vector).astype(np.float64)
        )

    @cached_property
    def _rankers(self) -> list[tuple[Coverage, Ranker]]:
        return [(coverage, Ranker(coverage.ontology, self._encoder, skipped)) for coverage, skipped in self._coverages]

    @cached_property
    def _term_index(self) -> VectorIndex:
        assert self._encoder
        return term_index(self._encoder, self._vocabulary)

    @cached_property
    def _term_trigrams(self) -> Trigrams:
        return Trigrams([fold(label) for label in self._vocabulary.labels])
