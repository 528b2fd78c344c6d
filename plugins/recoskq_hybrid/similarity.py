"""The `hybrid` similarity, which loads the ontologies and the model once, and prepares them for each data set."""

import functools
import os
from typing import TYPE_CHECKING

from recoskq import Annex, Places, SpecError
from recoskq_hybrid.adapting.adaptation import load_adaptation
from recoskq_hybrid.concept_coverage import Coverage, TourismCoverage
from recoskq_hybrid.corrections import Corrections
from recoskq_hybrid.data_knowledge import Knowledge
from recoskq_hybrid.description_search import Library
from recoskq_hybrid.free_terms import FreeTerms
from recoskq_hybrid.phrase_scores import Likeness, Models, TeamConcepts
from recoskq_hybrid.scorer import HybridScorer
from recoskq_hybrid.term_linker import Linker
from recoskq_hybrid.tourism_lexicon import Lexicon
from recoskq_ontologies import TOURISM
from recoskq_taxonomies import Ontology, load_ontology, load_wordnet
from recoskq_understanding import visitor_model

if TYPE_CHECKING:
    from recoskq_embeddings import Encoder
    from recoskq_hybrid.adapting.report import Report


class Hybrid:
    """The `hybrid` similarity. `ontology`, `corrections` and `adapted` are the user's own files.

    `encoder` compares phrases with that ontology and with free-form terms. With none, no model is used at all.
    """

    def __init__(
        self,
        ontology: str | None,
        encoder: "Encoder | None",
        corrections: str | None = None,
        *,
        adapted: str | None = None,
    ) -> None:
        self._team, self._corrections = load_ontology(ontology) if ontology else None, Corrections(corrections)
        self._encoder = encoder
        self._adaptation = load_adaptation(adapted, self._adaptable(), visitor_model()) if adapted else None
        self.warnings = self._team.warnings if self._team else ()
        self._team_links: dict[str, list[int]] = {}
        self._latest: Knowledge | None = None
        self._library = Library(visitor_model()) if encoder else None

    def prepare(self, places: Places) -> HybridScorer:
        """A running engine calls this after each batch of changes, so it redoes only what the batch touches."""
        if (latest := self._latest) and latest.places.vocabulary is places.vocabulary:
            knowledge = latest.with_places(places)
        else:
            self._latest = knowledge = self._knowledge(places)
        library = self._library if places.has_descriptions else None
        return HybridScorer(knowledge, self._corrections, self.warnings, library)

    def annexes(self, places: Places) -> list[Annex]:
        """The vectors of the descriptions, for a saved index."""
        return [self._library.annex(places)] if self._library else []

    def names_of(self, term: str) -> dict[str, str]:
        """What the term is called in each language. The user's own ontology has the first word."""
        return self._lexicon.ontology.names_of(term) | (self._team.names_of(term) if self._team else {})

    def adapt(self, output: str | os.PathLike[str], examples: str | os.PathLike[str] | None = None) -> "Report":
        """Learn from the ontology's labels and a CSV file of example phrases, and write the file for `adapted=`."""
        from recoskq_hybrid.adapting.learning import adapt

        return adapt(self._adaptable(), self._models[0], examples, output)

    def _adaptable(self) -> Ontology:
        if not self._team or self._encoder is not visitor_model():
            raise SpecError(
                "Adapting needs your ontology and the bundled model. Write hybrid:ontology=FILE,adapted=FILE, "
                "with no model=."
            )
        return self._team

    def _knowledge(self, places: Places) -> Knowledge:
        vocabulary, wordnet = places.vocabulary, self._lexicon.wordnet
        tourism = TourismCoverage(self._lexicon, self._linker.link(vocabulary.labels), places)
        team = None
        if self._team:
            known = self._team_links
            self._team_links = links = {
                term: known[term] if term in known else self._team.of_term(term) for term in vocabulary.terms
            }
            team = Coverage(
                self._team,
                list(links.values()),
                places,
                wordnet,
                self._adaptation.examples if self._adaptation else None,
            )
        free = FreeTerms(vocabulary, *tourism.unlinked(), wordnet)
        return Knowledge(places, tourism, team, free, Likeness(vocabulary, free, *self._models), wordnet)

    @functools.cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(load_ontology(TOURISM), load_wordnet())

    @functools.cached_property
    def _linker(self) -> Linker:
        return Linker(self._lexicon)

    @functools.cached_property
    def _models(self) -> tuple[Models, TeamConcepts | None]:
        # Nobody should be sent to an adult venue on a guess.
        never = self._lexicon.catch_alls | self._lexicon.below("AdultVenue")
        models = Models(visitor_model() if self._encoder else None, self._encoder, self._lexicon.ontology, never)
        return models, TeamConcepts(self._team, models, self._adaptation) if self._team else None
