"""Reads a keyword as a place's name: whole, in part, or as the one word that visitors call a landmark by."""

import functools

import numpy as np
from numpy.typing import NDArray

from recoskq import Accepted, fold, is_filler
from recoskq_hybrid.by_label import ByLabel
from recoskq_hybrid.data_knowledge import Knowledge
from recoskq_hybrid.name_matches import Names
from recoskq_hybrid.reading import Reading, both
from recoskq_hybrid.word_forms import halves

# Visitors call these kinds of place by one word of their name, as in "the Louvre". They do not call a laundry
# "Sunset", nor a minor sight such as a statue "Bear".
_LANDMARKS = "Sight", "GreenSpace", "Religion", "AmenityTheatre", "AmenityConcertHall"
_MINOR_SIGHTS = "TourismArtwork", "HistoricMemorial", "AmenityFountain"

# A word that is in more names than this, such as the town's own name, does not identify a place.
_MOST_NAMESAKES = 3


class ByName:
    """The steps that look for names. They take the text as typed, so that "Möller" can be told from "Moller"."""

    def __init__(self, knowledge: Knowledge, labels: ByLabel) -> None:
        self._knowledge, self._places, self._tourism = knowledge, knowledge.places, knowledge.tourism
        self._labelled, self._is_english = labels.labelled, knowledge.is_english
        self._names = Names(self._places, stops=self._tourism.stops)
        self.has = self._names.has
        self._namesakes = functools.lru_cache(maxsize=16)(self._find_namesakes)

    def whole(self, text: str) -> Reading | None:
        """The text as a whole name. Unless it is ordinary English, longer names that hold it match too."""
        if not self.has(text):
            return None
        return Reading(self._names.matching(text, partly=not self._is_english(fold(text))))

    def partial(self, text: str) -> Reading | None:
        """The text as part of a name. An ordinary word is not tried, or "sunset" would find the Sunset Laundry."""
        phrase = fold(text)
        if len(phrase) < 4 or self._is_english(phrase) or self._knowledge.is_search_term(phrase):
            return None
        accepted = self._names.matching(text, partly=True)
        return Reading(accepted) if accepted else None

    def whole_with_kind(self, text: str, needs_capital: bool = False) -> Reading | None:
        """A whole name, before or after the kind of its place. The name may be a kind too: "Lavatory restaurant".

        In a sentence, two kinds in a row are usually two wishes, so there the name must begin with a capital.
        """
        if needs_capital and text.islower():
            return None
        for name, kind in halves(text):
            if (needs_capital and name.islower()) or is_filler(name) or not fold(name):
                continue
            if (of_kind := self._labelled(fold(kind))) and of_kind.accepted:
                rows = np.concatenate([each.rows(self._places) for each in of_kind.accepted])
                if accepted := self._names.of_kind(name, fold(kind), rows):
                    return Reading(accepted)
        return None

    def partial_with_kind(self, text: str) -> Reading | None:
        """Part of a name, before or after the kind of its place: "Prado museum", "château de Villandry"."""
        for name, kind in halves(text.lower().replace("-", " ")):
            if not is_filler(name) and (of_kind := self._labelled(fold(kind))) and not self._labelled(fold(name)):
                named = self.partial(name) or self._landmarks(name)
                if named and (accepted := both(named, of_kind, self._places).accepted):
                    return Reading(accepted)
        return None

    def landmark_or_guess(self, text: str, guessed: Reading | None) -> Reading | None:
        """The landmark with the text in its name, or else an unsure guess. To a dictionary, "Louvre" is a slat."""
        rows = self._namesakes(text)
        has_terms = len(self._places.terms_at(rows)[0]) > 0
        # A place with no term cannot be an answer, and no guess should stand in for it.
        return self._landmarks(text) or (
            guessed if has_terms or not len(rows) or self._is_english(fold(text)) else Reading([])
        )

    def in_closest_spelling(self, text: str, accepted: list[Accepted]) -> list[Accepted]:
        """The matches without those words of names that spell the text less closely than another name does."""
        spelled = self._places.vocabulary.spelled(text)
        words = [term for term in spelled if self._tourism.is_name_word(term)] if len(spelled) > 1 else []
        if not words or not len(closest := self._places.named(text, partly=True)):
            return accepted
        others = {term for term in words if not np.isin(self._places.having(term), closest).any()}
        return [each for each in accepted if each.term not in others]

    def _landmarks(self, text: str) -> Reading | None:
        """The landmarks with the text in their name, if only a few names have it."""
        if not len(rows := self._namesakes(text)):
            return None
        major, minor = (set[int]().union(*map(self._tourism.below, kinds)) for kinds in (_LANDMARKS, _MINOR_SIGHTS))
        accepted = self._names.having_any(rows, self._tourism.terms_below(major - minor))
        return Reading(accepted) if accepted else None

    def _find_namesakes(self, text: str) -> NDArray[np.int32]:
        """The rows of the places with the text in their name, or none if it is too short or too common to mean them."""
        is_distinctive = len(fold(text)) >= 4 and len(self._places.named_with(text)) <= _MOST_NAMESAKES
        rows = self._places.named(text, partly=True) if is_distinctive else np.empty(0, np.int32)
        return rows if len(rows) <= _MOST_NAMESAKES else rows[:0]
