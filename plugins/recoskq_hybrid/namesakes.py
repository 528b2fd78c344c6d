"""Places that visitors call by one word of their name, though that word also has a meaning of its own."""

from recoskq import Places
from recoskq_hybrid.coverage import TourismCoverage
from recoskq_hybrid.names import Names
from recoskq_hybrid.reading import Reading

# Nobody calls a laundry "Sunset" or a statue "Bear" and expects to be understood.
_LANDMARKS = "Sight", "GreenSpace", "Religion", "AmenityTheatre", "AmenityConcertHall"
_MINOR_SIGHTS = "TourismArtwork", "HistoricMemorial", "AmenityFountain"

# A word that more names have, such as the town's, tells none of them apart.
_MOST_NAMESAKES = 3

# A guess that scores this is surer than an English word in a landmark's name.
_STRONG_GUESS = 0.7


class Namesakes:
    def __init__(self, places: Places, names: Names, tourism: TourismCoverage) -> None:
        self._places, self._names, self._tourism = places, names, tourism

    def landmarks(self, phrase: str) -> Reading | None:
        """The landmarks with the phrase in their name, if it is distinctive."""
        if not self._terms(phrase)[0]:
            return None
        major, minor = (set[int]().union(*map(self._tourism.below, kinds)) for kinds in (_LANDMARKS, _MINOR_SIGHTS))
        accepted = self._names.holding(phrase, self._tourism.terms_below(major - minor))
        return Reading(accepted) if accepted else None

    def rather_than(self, guessed: Reading | None, phrase: str, english: bool) -> Reading | None:
        """A landmark or else the guess. To a dictionary, "Prado" is a meadow and "Louvre" a slat."""
        is_distinctive, terms = self._terms(phrase)
        accepted = guessed.accepted if guessed else []
        # In "Weinlokal Sperl", the word says what the place is.
        describes = any(each.term in terms for each in accepted)
        if not is_distinctive or describes or (english and any(each.score >= _STRONG_GUESS for each in accepted)):
            return guessed
        # A place with no term cannot be an answer, and no guess should stand in for it.
        return self.landmarks(phrase) or (guessed if terms or english else Reading([]))

    def _terms(self, phrase: str) -> tuple[bool, set[int]]:
        """Whether a few names have the phrase, and the terms of those places."""
        if len(phrase) < 4 or not 0 < len(rows := self._places.named_with(phrase)) <= _MOST_NAMESAKES:
            return False, set()
        return True, set(self._places.terms_at(rows)[0].tolist())
