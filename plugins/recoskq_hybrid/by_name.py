"""Reads a phrase as a place's name: whole, in part, or as the one word that visitors call a landmark by."""

from recoskq import is_filler
from recoskq_hybrid.by_label import ByLabel
from recoskq_hybrid.knowledge import Knowledge
from recoskq_hybrid.names import Names
from recoskq_hybrid.reading import Reading, both
from recoskq_hybrid.words import halves

# Nobody calls a laundry "Sunset" or a statue "Bear" and expects to be understood.
_LANDMARKS = "Sight", "GreenSpace", "Religion", "AmenityTheatre", "AmenityConcertHall"
_MINOR_SIGHTS = "TourismArtwork", "HistoricMemorial", "AmenityFountain"

# A word that more names have, such as the town's, tells none of them apart.
_MOST_NAMESAKES = 3

# A guess that scores this is surer than an English word in a landmark's name.
_STRONG_GUESS = 0.7


class ByName:
    def __init__(self, knowledge: Knowledge, labels: ByLabel) -> None:
        self._knowledge, self._places, self._tourism = knowledge, knowledge.places, knowledge.tourism
        self._labelled, self._is_english = labels.labelled, knowledge.is_english
        self._names = Names(self._places, stops=self._tourism.stops)
        self.has = self._names.has

    def whole(self, phrase: str) -> Reading | None:
        if not self.has(phrase):
            return None
        return Reading(self._names.matching(phrase, partly=not self._is_english(phrase)))

    def partial(self, phrase: str) -> Reading | None:
        """An ordinary word is not looked for inside names, or "sunset" would find the Sunset Laundry."""
        if len(phrase) < 4 or self._is_english(phrase) or self._knowledge.is_search_term(phrase):
            return None
        accepted = self._names.matching(phrase, partly=True)
        return Reading(accepted) if accepted else None

    def with_kind(self, phrase: str) -> Reading | None:
        """Part of a name, before or after the kind of its place: "Prado museum", "château de Villandry"."""
        for name, kind in halves(phrase):
            if not is_filler(name) and (of_kind := self._labelled(kind)) and not self._labelled(name):
                named = self.partial(name) or self._landmarks(name)
                if named and (accepted := both(named, of_kind, self._places).accepted):
                    return Reading(accepted)
        return None

    def foreign_landmark(self, phrase: str) -> Reading | None:
        """Among other words, an English one more likely describes them, as in "modern museum"."""
        return None if self._is_english(phrase) else self._landmarks(phrase)

    def rather_than(self, guessed: Reading | None, phrase: str) -> Reading | None:
        """A landmark or else the guess. To a dictionary, "Prado" is a meadow and "Louvre" a slat."""
        is_distinctive, terms = self._namesakes(phrase)
        accepted, english = guessed.accepted if guessed else [], self._is_english(phrase)
        # In "Weinlokal Sperl", the word says what the place is.
        describes = any(each.term in terms for each in accepted)
        if not is_distinctive or describes or (english and any(each.score >= _STRONG_GUESS for each in accepted)):
            return guessed
        # A place with no term cannot be an answer, and no guess should stand in for it.
        return self._landmarks(phrase) or (guessed if terms or english else Reading([]))

    def _landmarks(self, phrase: str) -> Reading | None:
        """The landmarks with the phrase in their name, if it is distinctive."""
        if not self._namesakes(phrase)[0]:
            return None
        major, minor = (set[int]().union(*map(self._tourism.below, kinds)) for kinds in (_LANDMARKS, _MINOR_SIGHTS))
        accepted = self._names.holding(phrase, self._tourism.terms_below(major - minor))
        return Reading(accepted) if accepted else None

    def _namesakes(self, phrase: str) -> tuple[bool, set[int]]:
        """Whether a few names have the phrase, and the terms of those places."""
        if len(phrase) < 4 or not 0 < len(rows := self._places.named_with(phrase)) <= _MOST_NAMESAKES:
            return False, set()
        return True, set(self._places.terms_at(rows)[0].tolist())
