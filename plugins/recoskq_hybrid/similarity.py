"""The `hybrid` similarity, which loads the ontologies and the model once, and prepares them for each data set."""

import functools
import logging
from pathlib import Path

from recoskq import PartError, Places
from recoskq_embeddings import Encoder
from recoskq_hybrid.concept_coverage import Coverage, TourismCoverage
from recoskq_hybrid.data_knowledge import Knowledge
from recoskq_hybrid.free_terms import FreeTerms
from recoskq_hybrid.phrase_scores import ConceptScores, Likeness
from recoskq_hybrid.scorer import HybridScorer
from recoskq_hybrid.term_linker import Linker
from recoskq_hybrid.tourism_lexicon import Lexicon
from recoskq_ontologies import TOURISM
from recoskq_taxonomies import load_ontology, load_wordnet

_NO_MODEL = "The embedding model could not be downloaded, so only known words and their misspellings match."


class Hybrid:
    """The `hybrid` similarity. `ontology` is the user's own file, and with no `encoder` it guesses by spelling."""

    def __init__(self, ontology: str | None, encoder: Encoder | None, bundled: Path = TOURISM) -> None:
        self._team = load_ontology(ontology) if ontology else None
        self._encoder, self._bundled = encoder, bundled
        self._team_links: dict[str, list[int]] = {}
        self._concepts: ConceptScores | None = None
        self._latest: Knowledge | None = None

    def prepare(self, places: Places) -> HybridScorer:
        """A running engine calls this after each batch of changes, so it redoes only what the batch touches."""
        if (latest := self._latest) and latest.places.vocabulary is places.vocabulary:
            knowledge = latest.with_places(places)
        else:
            self._latest = knowledge = self._knowledge(places)
        lost = (_NO_MODEL,) if self._encoder and knowledge.likeness.how != "embedding" else ()
        return HybridScorer(knowledge, (*(self._team.warnings if self._team else ()), *lost))

    def _knowledge(self, places: Places) -> Knowledge:
        vocabulary, wordnet = places.vocabulary, self._lexicon.wordnet
        tourism = TourismCoverage(self._lexicon, self._linker.link(vocabulary.labels), places)
        team = None
        if self._team:
            known = self._team_links
            self._team_links = links = {
                term: known[term] if term in known else self._team.of_term(term) for term in vocabulary.terms
            }
            team = Coverage(self._team, list(links.values()), places, wordnet)
        if self._concepts is None:
            # Nobody should be sent to an adult venue on a guess.
            guessable = [(tourism.ontology, tourism.catch_alls | tourism.below("AdultVenue"))]
            self._concepts = ConceptScores(
                [(self._team, set()), *guessable] if self._team else guessable, self._model()
            )
        free = FreeTerms(vocabulary, *tourism.unlinked(), wordnet)
        return Knowledge(places, tourism, team, free, Likeness(vocabulary, free, self._concepts), wordnet)

    @functools.cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(load_ontology(self._bundled), load_wordnet())

    @functools.cached_property
    def _linker(self) -> Linker:
        return Linker(self._lexicon)

    def _model(self) -> Encoder | None:
        try:
            # This finds the model's files, or downloads them.
            _ = self._encoder and self._encoder.fingerprint
        except PartError:
            logging.getLogger("recoskq").warning(_NO_MODEL)
            return None
        return self._encoder
