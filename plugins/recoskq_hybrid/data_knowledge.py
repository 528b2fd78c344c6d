"""What every step of `hybrid` knows about one data set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from recoskq import Accepted, Places
from recoskq_hybrid.concept_coverage import Coverage, TourismCoverage
from recoskq_hybrid.free_terms import FreeTerms
from recoskq_hybrid.phrase_scores import Likeness
from recoskq_taxonomies import WordNet


@dataclass(frozen=True)
class Knowledge:
    """A data set with what has been prepared for it. `team` is the coverage of the user's own ontology, if any."""

    places: Places
    tourism: TourismCoverage
    team: Coverage | None
    free: FreeTerms
    likeness: Likeness
    wordnet: WordNet

    @property
    def coverages(self) -> Sequence[Coverage]:
        """The coverage of each ontology, with the user's own first."""
        return (self.team, self.tourism) if self.team else (self.tourism,)

    def with_places(self, places: Places) -> "Knowledge":
        """The knowledge of other places that have the same vocabulary, which reuses all that concerns only terms."""
        team = self.team and self.team.with_places(places)
        return replace(self, places=places, tourism=self.tourism.with_places(places), team=team)

    def is_english(self, phrase: str) -> bool:
        return all(len(word) < 3 or self.wordnet.is_word(word) for word in phrase.split())

    def is_search_term(self, phrase: str) -> bool:
        """Whether any ontology has the phrase, even if only as a hidden label."""
        return any(phrase in coverage.ontology.spellings for coverage in self.coverages)

    def hyponyms(self, phrase: str) -> list[Accepted]:
        """The free-form terms that WordNet has as kinds of the phrase.

        Words of names are left out, or "animals" would find a pub called the Golden Lion.
        """
        return [each for each in self.free.hyponyms(phrase) if not self.tourism.is_name_word(each.term)]
