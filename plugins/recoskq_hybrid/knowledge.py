"""What every step knows about one data set: the ontologies laid over it, its free-form terms, and WordNet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from recoskq import Accepted, Places
from recoskq_hybrid.coverage import Coverage, TourismCoverage
from recoskq_hybrid.free_terms import FreeTerms
from recoskq_hybrid.likeness import Likeness
from recoskq_taxonomies.wordnet import WordNet


@dataclass(frozen=True)
class Knowledge:
    places: Places
    tourism: TourismCoverage
    team: Coverage | None
    free: FreeTerms
    likeness: Likeness
    wordnet: WordNet

    @property
    def coverages(self) -> Sequence[Coverage]:
        """A team's ontology comes first."""
        return (self.team, self.tourism) if self.team else (self.tourism,)

    def with_places(self, places: Places) -> "Knowledge":
        """The same about other places that have the same vocabulary."""
        team = self.team and self.team.with_places(places)
        return replace(self, places=places, tourism=self.tourism.with_places(places), team=team)

    def is_english(self, phrase: str) -> bool:
        return all(len(word) < 3 or self.wordnet.is_word(word) for word in phrase.split())

    def is_search_term(self, phrase: str) -> bool:
        """Whether any ontology has the phrase, even if only as a hidden label."""
        return any(phrase in coverage.ontology.spellings for coverage in self.coverages)

    def hyponyms(self, phrase: str) -> list[Accepted]:
        """The free-form terms that WordNet has as kinds of the phrase. The Golden Lion has no animals."""
        return [each for each in self.free.hyponyms(phrase) if not self.tourism.is_name_word(each.term)]
