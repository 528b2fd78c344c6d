"""How similar a phrase is to each concept and to each of the data's terms, by embeddings and by spelling."""

import functools
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from recoskq import Vocabulary, fold
from recoskq_embeddings import Encoder, VectorIndex, Vectors, label_vectors
from recoskq_hybrid.concept_ranker import Ranker, Scores
from recoskq_hybrid.free_terms import FreeTerms
from recoskq_hybrid.ngrams import NGrams
from recoskq_taxonomies import Ontology

# If the data has more one-word terms than this, or more other terms, those are not embedded ahead.
_MOST_EMBEDDED = 5000

# Of such terms, a phrase is compared with this many that are closest in spelling, if they reach this cosine.
_SHORTLIST, _SHORTLISTED = 16, 0.3


class ConceptScores:
    """Scores a phrase against each ontology's concepts. It is the same for all data, and is built on first use."""

    def __init__(self, ontologies: Sequence[tuple[Ontology, set[int]]], encoder: Encoder | None) -> None:
        """Each ontology comes with the concepts that must never be guessed."""
        self.ontologies, self.encoder = ontologies, encoder
        self.scores = functools.lru_cache(maxsize=256)(self._scores)
        self.vector = functools.lru_cache(maxsize=1024)(self._vector)

    def _vector(self, phrase: str) -> Vectors | None:
        return self.encoder.encode([phrase])[0] if self.encoder else None

    def _scores(self, phrase: str, english: bool) -> list[Scores]:
        return [ranker.scores(phrase, self.vector(phrase), english) for ranker in self._rankers]

    @cached_property
    def _rankers(self) -> list[Ranker]:
        return [Ranker(ontology, self.encoder, skipped) for ontology, skipped in self.ontologies]


class Likeness:
    """Scores a phrase against the data's terms. Its indexes are built on first use, since most keywords are labels."""

    def __init__(self, vocabulary: Vocabulary, free: FreeTerms, concepts: ConceptScores) -> None:
        self._vocabulary, self._free, self._ontologies = vocabulary, free, concepts.ontologies
        self._encoder, self._vector, self.concepts = concepts.encoder, concepts.vector, concepts.scores
        self.how = "embedding" if self._encoder else "spelling"
        self.terms = functools.lru_cache(maxsize=16)(self._terms)

    @cached_property
    def by_initial(self) -> dict[str, list[str]]:
        """Every folded label and free-form term, by its first letter."""
        spellings: dict[str, list[str]] = {}
        for source in (self._free.by_label, *(ontology.spellings for ontology, _ in self._ontologies)):
            for spelling in source:
                spellings.setdefault(spelling[:1], []).append(spelling)
        return spellings

    def _terms(self, phrase: str) -> Scores:
        """The phrase's similarity to each of the data's terms."""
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
    def _term_trigrams(self) -> NGrams:
        return NGrams([fold(label) for label in self._vocabulary.labels], 3)
