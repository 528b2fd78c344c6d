"""Reads a phrase that no label or name explains as the concepts and free-form terms that it is most like."""

from typing import NamedTuple

import numpy as np

from recoskq import Accepted, fold
from recoskq_hybrid.concept_coverage import Coverage
from recoskq_hybrid.data_knowledge import Knowledge
from recoskq_hybrid.match_scores import LIKELY
from recoskq_hybrid.reading import Reading

# A guessed concept must score at least the floor, and be within the window of the best guess.
_FLOOR, _WINDOW = 0.55, 0.03

# A free-form term matches the keyword from this cosine on. The floor is higher if the keyword is a known kind of
# place that the data lacks, since a similar term is then more likely another kind.
_TERM_FLOOR, _TERM_FLOOR_IF_KNOWN, _TERM_WINDOW = 0.65, 0.75, 0.05

# An English model finds all foreign words alike, so a term must also share this much of a foreign keyword's spelling.
_FOREIGN_SPELLING = 0.3


class Guess(NamedTuple):
    """A concept that a phrase may mean, with its ontology and a score from 0 to 1."""

    coverage: Coverage
    concept: int
    score: float


class ByGuess:
    """The last step, which guesses a phrase's meaning from embeddings and from spelling."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge, self._likeness, self._free = knowledge, knowledge.likeness, knowledge.free

    def read(self, phrase: str) -> Reading | None:
        guesses = self.concepts(phrase, 5)
        guesses = [guess for guess in guesses if guess.score >= max(_FLOOR, guesses[0].score - _WINDOW)]
        accepted = self._free.narrower(phrase) + self._knowledge.hyponyms(phrase)
        for coverage, concept, score in guesses:
            accepted += Reading(coverage.accepted(concept)).through(self._likeness.how, min(score, LIKELY)).accepted
        accepted += self._terms(phrase, max([_TERM_FLOOR, *(guess.score for guess in guesses)]))
        return Reading(accepted, tuple(guess[:2] for guess in guesses)) if accepted or guesses else None

    def concepts(self, phrase: str, count: int) -> list[Guess]:
        """The best concepts of each ontology, whether or not the data has them, best first."""
        by_ontology = self._likeness.concepts(phrase, self._knowledge.is_english(phrase))
        guesses = [
            Guess(coverage, concept, float(scores[concept]))
            for coverage, scores in zip(self._knowledge.coverages, by_ontology, strict=True)
            for concept in np.argsort(-scores)[:count].tolist()
        ]
        return sorted((guess for guess in guesses if guess.score > 0), key=lambda guess: -guess.score)

    def other_words_for(self, phrase: str) -> list[Accepted]:
        """The free-form terms that may be other words for a known kind of place that no term is linked to.

        A term that only begins with the phrase is left out, since "pool cleaning" is not a pool.
        """
        knowledge, labels = self._knowledge, self._knowledge.places.vocabulary.labels
        close = self._terms(phrase, _TERM_FLOOR_IF_KNOWN)
        found = ((each, fold(labels[each.term])) for each in close if not knowledge.tourism.is_name_word(each.term))
        return [each for each, label in found if not (label.startswith(f"{phrase} ") and knowledge.is_english(label))]

    def _terms(self, phrase: str, floor: float) -> list[Accepted]:
        """The free-form terms that are most like the phrase, if they reach the floor."""
        if not len(terms := self._free.terms):
            return []
        scores = self._likeness.terms(phrase)[terms]
        if not self._knowledge.is_english(phrase):
            scores = scores * (self._likeness.spelled(phrase)[terms] >= _FOREIGN_SPELLING)
        close = (scores >= max(floor, scores.max() - _TERM_WINDOW)).nonzero()[0].tolist()
        return [Accepted(terms[index], min(scores[index], LIKELY), self._likeness.how) for index in close]
