"""Reads a phrase that no label or name explains as the kinds of place that the model expects to serve."""

from typing import NamedTuple

import numpy as np

from recoskq import Accepted, fold, is_filler
from recoskq_hybrid.concept_coverage import Coverage
from recoskq_hybrid.data_knowledge import Knowledge
from recoskq_hybrid.match_scores import ALIKE, LIKELY
from recoskq_hybrid.reading import Reading
from recoskq_hybrid.word_forms import forms

# A phrase is understood if its likeliest kind has this probability.
_UNDERSTOOD = 0.42

# If the data has no place for an understood phrase, kinds with this probability stand in.
_STAND_IN = 0.25

# If the data has no place for an exact label, another kind needs this probability to stand in.
_FOR_A_LABEL = 0.33

# Further kinds match beside the likeliest if they have this share of its probability.
_ALSO = 0.6

# A kind that is less likely than the best loses this much of its score for each unit of probability, so that the
# closest kind wins unless a looser one is much nearer.
_FALL = 0.7

# A team's concept or a free-form term matches only if it is within this of the best.
_WINDOW = 0.04

# A free-form term counts as a kind if the model gives that this probability.
_LINKED = 0.6

# Where a word of the phrase singles out some places of the kind, those score this, and the others that share.
_SINGLED_OUT, _PASSED_OVER = 0.95, 0.7


class Guess(NamedTuple):
    """A concept that a phrase may mean, with its ontology and a score from 0 to 1."""

    coverage: Coverage
    concept: int
    score: float


class ByGuess:
    """The step that asks the model. It takes the text as it was typed, since accents tell languages apart."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge, self._likeness, self._free = knowledge, knowledge.likeness, knowledge.free

    def kinds(self, text: str, floor: float) -> list[Guess]:
        """The tourism ontology's concepts that are at least that likely, best first, even those that the data lacks."""
        scores = self._likeness.models.kinds(text.lower())
        likely = np.flatnonzero(scores >= floor)
        return [
            Guess(self._knowledge.tourism, concept, float(scores[concept]))
            for concept in likely[np.argsort(-scores[likely])].tolist()
        ]

    def read(self, text: str) -> Reading | None:
        phrase, guesses = fold(text), self.kinds(text, _UNDERSTOOD)
        guesses = [guess for guess in guesses if guess.score >= _ALSO * guesses[0].score]
        teams = self._team_concepts(text)
        accepted = self._free.narrower(phrase) + self._knowledge.hyponyms(phrase) + self._alike_terms(text)
        # The team's ontology wins if it finds places.
        by_team = self._places_of(teams)
        by_model = self._places_of(guesses) or self._linked_terms(guesses)
        accepted += by_team or self._singled_out(phrase, guesses, by_model)
        accepted = accepted or (self._places_of(self.kinds(text, _STAND_IN)) if guesses else [])
        concepts = tuple(guess[:2] for guess in (teams if by_team else guesses or teams))
        return Reading(accepted, concepts) if accepted or concepts else None

    def instead(self, text: str, reading: Reading) -> list[Accepted]:
        """For a label that the data has no place for: free-form terms for it, or other kinds that would serve."""
        own = [
            Guess(coverage, concept, 1.0)
            for coverage, concept in reading.concepts
            if coverage is self._knowledge.tourism
        ]
        # Not every church is a cathedral, so a broader kind is only suggested.
        taxonomy = self._knowledge.tourism.ontology.taxonomy
        broader = {kind for guess in own for kind in taxonomy.ancestors(guess.concept).tolist()}
        others = [guess for guess in self.kinds(text, _FOR_A_LABEL) if guess.concept not in broader]
        # A term that only ends in such a kind's word, as "cannabis clinic" does, would be two guesses from a "doctor".
        loose = {each.term for guess in others for each in guess.coverage.accepted(guess.concept) if _is_loose(each)}
        return self._linked_terms(own) or [each for each in self._places_of(others) if each.term not in loose]

    def _places_of(self, guesses: list[Guess]) -> list[Accepted]:
        return [
            each
            for coverage, concept, score in guesses
            for each in Reading(coverage.accepted(concept))
            .through(self._likeness.how, LIKELY - _FALL * (guesses[0].score - score))
            .accepted
        ]

    def _team_concepts(self, text: str) -> list[Guess]:
        if not (self._likeness.team and self._knowledge.team):
            return []
        scores = self._likeness.team.scores(text.lower())
        return sorted(
            (
                Guess(self._knowledge.team, concept, float(scores[concept]))
                for concept in _closest(scores, self._likeness.team.least)
            ),
            key=lambda guess: -guess.score,
        )

    def _alike_terms(self, text: str) -> list[Accepted]:
        """The free-form terms that are most like the phrase."""
        scores = self._likeness.free_terms.likeness(text.lower())
        found = [
            Accepted(int(self._free.terms[row]), min(float(scores[row]), LIKELY), self._likeness.how)
            for row in _closest(scores)
        ]
        return [each for each in found if not self._knowledge.tourism.is_name_word(each.term)]

    def _linked_terms(self, guesses: list[Guess]) -> list[Accepted]:
        """The free-form terms that the model takes for one of these kinds, as it takes "Glacier" for ice cream."""
        if not guesses:
            return []
        tourism, (likeliest, probabilities) = self._knowledge.tourism, self._likeness.free_terms.likeliest_kinds
        wanted = {kind for guess in guesses for kind in tourism.kinds(guess.concept)}
        rows = np.flatnonzero(np.isin(likeliest, list(wanted)) & (probabilities >= _LINKED)).tolist()
        # A term with the kind's own word in it, as "pool cleaning" has, was already judged by its grammar.
        words = {row: fold(self._knowledge.places.vocabulary.labels[self._free.terms[row]]).split() for row in rows}
        rows = [row for row in rows if all(wanted.isdisjoint(tourism.named(word)) for word in words[row])]
        found = [
            Accepted(int(self._free.terms[row]), LIKELY * float(probabilities[row]), self._likeness.how) for row in rows
        ]
        return [each for each in found if not tourism.is_name_word(each.term)]

    def _singled_out(self, phrase: str, guesses: list[Guess], accepted: list[Accepted]) -> list[Accepted]:
        """Prefer the places whose names or terms have a word that the kind leaves unsaid, as "car" in "car museum"."""
        places, tourism = self._knowledge.places, self._knowledge.tourism
        if not accepted or " " not in phrase:
            return accepted
        kinds = {kind for guess in guesses for kind in tourism.ontology.taxonomy.ancestors(guess.concept).tolist()}
        words = [
            word
            for word in phrase.split()
            if len(word) > 2 and not is_filler(word) and kinds.isdisjoint(tourism.named(word))
        ]
        spellings, preferred = [form for word in words for form in forms(word)], []
        tagged = [places.having(term) for form in spellings for term in places.vocabulary.spelled(form)]
        best = max(each.score for each in accepted)
        for each in (each for each in accepted if spellings and each.score == best):
            rows = each.rows(places)
            named = [places.named_with(form, among=rows) for form in spellings]
            if len(own := np.intersect1d(rows, np.concatenate([*named, *tagged]))):
                preferred.append(each._replace(score=min(_SINGLED_OUT, each.score / LIKELY), only=own))
        return (
            preferred + [each._replace(score=each.score * _PASSED_OVER) for each in accepted] if preferred else accepted
        )


def _is_loose(accepted: Accepted) -> bool:
    return accepted.score < 1.0 and accepted.how != "theme"


def _closest(scores: np.ndarray, least: float = ALIKE) -> list[int]:
    rows: list[int] = np.flatnonzero(scores >= max(least, scores.max(initial=0.0) - _WINDOW)).tolist()
    return rows
