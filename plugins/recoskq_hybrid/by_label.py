"""Reads a phrase as it stands: an ontology's label, a term of the data, or a feature with a kind."""

import functools

from recoskq import Accepted, fold
from recoskq_hybrid.data_knowledge import Knowledge
from recoskq_hybrid.reading import Reading, both
from recoskq_hybrid.word_forms import MANY_SENSES, halves


class ByLabel:
    """The first step, which looks a folded phrase up among the ontologies' labels and the data's terms."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge, self._tourism, self._free = knowledge, knowledge.tourism, knowledge.free
        self._vocabulary = knowledge.places.vocabulary
        # A phrase with several features can be split in very many ways, and the same parts recur among them.
        self.labelled = functools.lru_cache(maxsize=256)(self._labelled)
        self.known = functools.lru_cache(maxsize=256)(self._known)

    def keyword_for(self, term: int) -> str:
        """The most readable keyword that leads to the term."""
        label, coverages = self._vocabulary.labels[term], self._knowledge.coverages
        names = [each.ontology.name(concept) for each in coverages for concept in each.concepts_of[term]]
        for keyword in (*(names if self._knowledge.team else ()), str(label), *names):
            reading = self.labelled(fold(keyword))
            if reading and any(each.term == term for each in reading.accepted):
                return keyword
        return label.term

    def _known(self, phrase: str) -> Reading | None:
        return self.labelled(phrase) or self._feature_and_kind(phrase)

    def _labelled(self, phrase: str) -> Reading | None:
        """The phrase as a label or a term. A team's example is read as its classes' labels, whatever its own words."""
        if not ((team := self._knowledge.team) and (taught := team.taught(phrase))):
            return self._as_written(phrase)
        labels = tuple(map(team.ontology.name, taught))
        found = [self._as_written(fold(label), [concept]) for label, concept in zip(labels, taught, strict=True)]
        readings = [reading for reading in found if reading]
        accepted = [each for reading in readings for each in reading.accepted]
        concepts = tuple(each for reading in readings for each in reading.concepts)
        return Reading(accepted, concepts, phrase=fold(labels[0]), labels=labels)

    def _as_written(self, phrase: str, team_concepts: list[int] | None = None) -> Reading | None:
        """The user's ontology wins, unless only the bundled one finds places."""
        readings = []
        for coverage in self._knowledge.coverages:
            if concepts := (coverage is self._knowledge.team and team_concepts) or coverage.named(phrase):
                accepted = [each for concept in concepts for each in coverage.accepted(concept)]
                if coverage is self._tourism:
                    accepted += self._free_terms(phrase, concepts, bool(accepted))
                readings.append(Reading(accepted, tuple((coverage, concept) for concept in concepts), phrase=phrase))
        if readings:
            return max(readings, key=lambda reading: bool(reading.accepted))
        spelled = self._free.spelled(phrase) or [
            Accepted(term, 1.0, "label") for term in self._vocabulary.spelled(phrase)
        ]
        return Reading(spelled + self._free.narrower(phrase), phrase=phrase) if spelled else None

    def _free_terms(self, phrase: str, concepts: list[int], has_own: bool) -> list[Accepted]:
        """The free-form terms for a phrase that the bundled ontology knows."""
        found = self._free.spelled(phrase)
        # If the data has real parks, a "mobile home park" should not match a word with as many senses as "park".
        if not has_own or len(self._knowledge.wordnet.senses(phrase)) < MANY_SENSES:
            found += self._free.narrower(phrase)
        # WordNet is asked about the theme's English name and not the keyword, which may be in another language or
        # have another first sense there: its "bike" is a motorcycle.
        themes = (fold(self._tourism.ontology.name(each)) for each in concepts if each in self._tourism.below("Theme"))
        return found + [each for theme in themes for each in self._knowledge.hyponyms(theme)]

    def _feature_and_kind(self, phrase: str) -> Reading | None:
        """A feature, such as a cuisine, a diet or wifi, before or after a kind that may have features of its own."""
        for feature, kind in halves(phrase):
            features = self._tourism.features(feature)
            one, other = (self.labelled(feature), self.known(kind)) if features else (None, None)
            if one and other and self._suits(features, other):
                return both(one, other, self._knowledge.places)._replace(phrase=phrase)
        return None

    def _suits(self, features: set[int], kind: Reading) -> bool:
        """Whether the feature can describe the kind. "Sushi museum" and "pizza beer" are two wishes each."""
        below = self._tourism.below
        # The kind is looked up again by its words, since its reading may hold concepts of the user's ontology.
        concepts = set(self._tourism.named((kind.parts or [kind])[-1].phrase))
        if not concepts:
            return False
        if features & below("Cuisine"):
            meals = below("FoodAndDrink") - below("Cuisine") | below("Lunch") | below("Dinner")
            return bool(concepts & meals) or any(self._tourism.ontology.name(each) == "Cuisine" for each in concepts)
        if features & below("Diet"):
            served = concepts.union(*map(self._tourism.ontology.related, concepts))
            return bool(served & (below("FoodAndDrink") | below("Shopping")))
        return True
