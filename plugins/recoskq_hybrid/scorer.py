"""The `hybrid` similarity: a reading's matches, or else substitutes, offered as suggestions."""

import functools
import logging
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from recoskq import Accepted, Meaning, PartError, Places, Vocabulary, fold, is_filler, is_negation
from recoskq_embeddings.vector_search import Encoder
from recoskq_hybrid.coverage import Coverage, TourismCoverage
from recoskq_hybrid.guesser import ConceptScores, Guesser
from recoskq_hybrid.interpreter import Interpreter
from recoskq_hybrid.lexicon import Lexicon
from recoskq_hybrid.linker import Linker
from recoskq_hybrid.ranker import Scores
from recoskq_hybrid.reading import Reading, best_of
from recoskq_hybrid.wishes import keywords_of
from recoskq_ontologies import TOURISM
from recoskq_taxonomies.loading import load_ontology
from recoskq_taxonomies.wordnet import load_wordnet

_NO_MODEL = "The embedding model could not be downloaded, so only known words and their misspellings match."

_TAG = re.compile(r"[\w:.-]+=.+")

# No substitute scores more than this, or more than this share of the weakest real match.
_SUBSTITUTE = 0.8

# What a kind scores for being beside or above the one asked for, if their group has at most so many kinds.
_NEIGHBOUR, _SMALL_GROUP = 0.6, 12

_SUGGESTIONS, _LEAST_SUGGESTED = 3, 0.45


class Hybrid:
    def __init__(self, ontology: str | None, encoder: Encoder | None, bundled: Path = TOURISM) -> None:
        self._team = load_ontology(ontology) if ontology else None
        self._encoder, self._bundled = encoder, bundled
        self._team_links: dict[str, list[int]] = {}
        self._concepts: ConceptScores | None = None
        self._latest: tuple[Vocabulary, Interpreter] | None = None

    def prepare(self, places: Places) -> "HybridScorer":
        """A running engine calls this after each batch of changes, so it redoes only what the batch touches."""
        if (latest := self._latest) and latest[0] is places.vocabulary:
            interpreter = latest[1].with_places(places)
        else:
            interpreter = self._interpreter(places)
            self._latest = places.vocabulary, interpreter
        lost = (_NO_MODEL,) if self._encoder and interpreter.guesser.how != "embedding" else ()
        return HybridScorer(interpreter, places, (*(self._team.warnings if self._team else ()), *lost))

    def _interpreter(self, places: Places) -> Interpreter:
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
        guesser = Guesser([team, tourism] if team else [tourism], places.vocabulary, self._concepts)
        return Interpreter(tourism, team, places, wordnet, guesser)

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


class HybridScorer:
    def __init__(self, interpreter: Interpreter, places: Places, warnings: tuple[str, ...]) -> None:
        self._interpreter, self._guesser, self._warnings = interpreter, interpreter.guesser, warnings
        self._vocabulary = places.vocabulary
        self._read = functools.lru_cache(maxsize=64)(self._read_anew)

    def is_phrase(self, text: str) -> bool:
        return len(text.split()) > 1 and self._interpreter.is_phrase(fold(text))

    def keywords_of(self, words: list[str]) -> list[str]:
        return keywords_of(words, self._interpreter)

    def _read_anew(self, keyword: str) -> Reading | None:
        phrase, terms = fold(keyword), self._vocabulary.terms
        if _TAG.fullmatch(keyword) or "://" in keyword:
            exact = [term for term in self._vocabulary.spelled(keyword) if fold(terms[term]) == phrase]
            return Reading([Accepted(term, 1.0, "label") for term in exact], phrase=phrase.rpartition("=")[2])
        if not phrase or (is_filler(keyword) and not self._vocabulary.spelled(keyword)):
            return None
        reading = self._interpreter.read(phrase)
        if reading and reading.concepts and not reading.accepted:
            return reading._replace(accepted=self._interpreter.other_words_for(phrase))
        return reading and reading._replace(accepted=best_of(reading.accepted))

    def _without_negation(self, keyword: str) -> tuple[str, str]:
        """The words before a negation, and the rest. To a model, "no museums" is much like "museums"."""
        words = keyword.split()
        at = next((at for at, word in enumerate(words[:-1]) if is_negation(word)), None)
        # "Sin gluten" and a place called "No Name Bar" are meant as they stand.
        if at is None or self._interpreter.sure(fold(keyword), in_list=True):
            return keyword, ""
        return " ".join(words[:at]), " ".join(words[at:])

    def resolve(self, keyword: str, min_similarity: float | None) -> Meaning:
        wanted, unwanted = self._without_negation(keyword)
        meaning = self._resolve(wanted, min_similarity) if wanted else Meaning((), "unknown")
        notes = [f'A keyword cannot exclude anything, so "{unwanted}" is ignored. Filters can.'] if unwanted else []
        return meaning._replace(warnings=(*self._warnings, *notes))

    def _resolve(self, keyword: str, min_similarity: float | None) -> Meaning:
        reading = self._read(keyword)
        accepted = reading.accepted if reading else []
        if min_similarity is not None:
            scores = self._substitutes(keyword, reading)
            substitutes = [
                Accepted(term, scores[term], "substitute")
                for term in np.flatnonzero(scores >= max(min_similarity, 1e-9)).tolist()
            ]
            accepted = best_of([each for each in accepted if each.score >= min_similarity] + substitutes)
        if accepted:
            return Meaning(tuple(accepted))
        if not reading and (is_filler(keyword) or not self._interpreter.is_english(fold(keyword))):
            return Meaning((), "unknown", tuple(self._vocabulary.look_alikes(keyword, _SUGGESTIONS)))
        suggestions = tuple(dict.fromkeys(self._suggestions(keyword, reading)))[:_SUGGESTIONS]
        return Meaning((), "absent", suggestions)

    def score(self, keyword: str, at_least: float) -> tuple[ArrayLike, ArrayLike]:
        keyword, _ = self._without_negation(keyword)
        reading = self._read(keyword)
        scores = self._substitutes(keyword, reading)
        for each in reading.accepted if reading else ():
            scores[each.term] = max(scores[each.term], each.score)
        return np.arange(len(scores)), scores

    def _substitutes(self, keyword: str, reading: Reading | None, by_name: bool = True) -> Scores:
        """How well each term would stand in: by its words, by its concept, or as a neighbour in the ontology."""
        phrase = reading.phrase if reading else fold(keyword)
        if not phrase:
            return np.zeros(len(self._vocabulary))
        # A bare label is weaker evidence than a concept with all its search terms.
        scores = self._guesser.terms(phrase) * _SUBSTITUTE
        for coverage, concept in reading.concepts if reading and by_name else ():
            # "Veterinary" is more like its neighbours than "vet" is.
            scores = np.maximum(scores, self._guesser.terms(coverage.ontology.name(concept).lower()))
        guesses = self._guesser.concepts(phrase, self._interpreter.is_english(phrase), 30)
        for coverage, concept, score in guesses:
            terms = coverage.terms_of.get(concept, [])
            # Concepts' scores lie close together, so those behind the best are pushed down.
            scores[terms] = np.maximum(scores[terms], score * (score / guesses[0].score) ** 2)
        for term in self._neighbours(reading) if reading else ():
            scores[term] = max(scores[term], _NEIGHBOUR)
        weakest = min((each.score for each in reading.accepted), default=1.0) if reading else 1.0
        return scores * min(1.0, _SUBSTITUTE * weakest / max(scores.max(), 1e-9))

    @staticmethod
    def _neighbours(reading: Reading) -> Iterator[int]:
        for part in reading.parts:
            yield from (each.term for each in part.accepted)
        for coverage, concept in reading.concepts:
            taxonomy = coverage.ontology.taxonomy
            for parent in taxonomy.parents(concept):
                group = taxonomy.descendants(parent).tolist()
                for kind in group if len(group) <= _SMALL_GROUP else [parent]:
                    yield from coverage.terms_of.get(kind, ())

    def _suggestions(self, keyword: str, reading: Reading | None) -> Iterator[str]:
        if reading and reading.parts:
            yield from (part.phrase for part in reading.parts if part.accepted)
        for coverage, concept in reading.concepts if reading else ():
            # The nearest broader term is no match, but is where to look.
            above = (
                terms for each in coverage.ontology.taxonomy.climb(concept) if (terms := coverage.terms_of.get(each))
            )
            yield from map(self._interpreter.keyword_for, next(above, [])[:1])
        # Suggestions are not worth a second call of the model.
        scores = self._substitutes(keyword, reading, by_name=False)
        for term in np.argsort(-scores, kind="stable")[: 2 * _SUGGESTIONS].tolist():
            if scores[term] >= _LEAST_SUGGESTED:
                yield self._interpreter.keyword_for(term)
