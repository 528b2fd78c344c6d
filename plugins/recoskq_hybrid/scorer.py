"""What the engine asks of `hybrid` on one data set: a keyword's matches, or else why it has none."""

import functools
import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from recoskq import Accepted, Meaning, Relevance, fold, is_filler
from recoskq.toolkit import is_negation
from recoskq_hybrid.by_description import ByDescription
from recoskq_hybrid.corrections import Corrections
from recoskq_hybrid.data_knowledge import Knowledge
from recoskq_hybrid.description_search import Library
from recoskq_hybrid.interpreter import Interpreter
from recoskq_hybrid.reading import Reading, best_of
from recoskq_hybrid.substitutes import substitutes, suggestions

_TAG = re.compile(r"[\w:.-]+=.+")
_SUGGESTIONS = 3
_SITUATION = 0.5


class HybridScorer:
    """The scorer that `hybrid` gives the engine for one data set."""

    reads_phrases = True

    def __init__(
        self,
        knowledge: Knowledge,
        corrections: Corrections,
        warnings: tuple[str, ...],
        library: Library | None,
    ) -> None:
        self._interpreter, self._warnings = Interpreter(knowledge), warnings
        self._descriptions = library and ByDescription(self._interpreter, library)
        self._vocabulary, self._is_english = knowledge.places.vocabulary, knowledge.is_english
        self._corrections, self._read = corrections, functools.lru_cache(maxsize=64)(self._read_anew)

    def is_phrase(self, text: str) -> bool:
        return self._corrections.has(text) or self._interpreter.is_phrase(text)

    def _read_anew(self, keyword: str) -> Reading | None:
        if self._corrections.has(keyword):
            return self._corrections.read(keyword, self._interpreter.knowledge.places, self._read_uncorrected)
        return self._read_uncorrected(keyword)

    def _read_uncorrected(self, keyword: str) -> Reading | None:
        phrase, terms = fold(keyword), self._vocabulary.terms
        if _TAG.fullmatch(keyword) or "://" in keyword:
            exact = [term for term in self._vocabulary.spelled(keyword) if fold(terms[term]) == phrase]
            return Reading([Accepted(term, 1.0, "label") for term in exact], phrase=phrase.rpartition("=")[2])
        if not phrase or (is_filler(keyword) and not self._vocabulary.spelled(keyword)):
            return None
        reading = self._interpreter.read(keyword)
        return reading and reading._replace(accepted=best_of(reading.accepted))

    def _without_negation(self, keyword: str) -> tuple[str, str]:
        """The words before a negation, and the rest. To a model, "no museums" is much like "museums"."""
        words = keyword.split()
        at = next((at for at, word in enumerate(words[:-1]) if is_negation(word)), None)
        # "Sin gluten", a place called "No Name Bar" and a situation such as "no battery left" are meant as they stand.
        if at is None or self.is_phrase(keyword):
            return keyword, ""
        wanted = " ".join(words[:at])
        if not (wanted and self.is_phrase(wanted)) and self._is_situation(keyword, " ".join(words[at + 1 :])):
            return keyword, ""
        return wanted, " ".join(words[at:])

    def _is_situation(self, keyword: str, negated: str) -> bool:
        """Whether the model is sure of a kind for the whole keyword, other than the kind of its negated words."""
        kinds = self._interpreter.guesses.kinds
        whole = kinds(keyword, _SITUATION)[:1]
        return bool(whole) and whole[0].concept not in [guess.concept for guess in kinds(negated, _SITUATION / 2)]

    def resolve(self, keyword: str, min_similarity: float | None) -> Meaning:
        wanted, unwanted = self._without_negation(keyword)
        meaning = self._resolve(wanted, min_similarity) if wanted else Meaning((), "unknown")
        notes = [f'A keyword cannot exclude anything, so "{unwanted}" is ignored. Filters can.'] if unwanted else []
        if not meaning.accepted and self._corrections.has(keyword):
            notes += self._corrections.warnings(keyword)
        return meaning._replace(warnings=(*self._warnings, *notes))

    def _resolve(self, keyword: str, min_similarity: float | None) -> Meaning:
        understood = self._read(keyword)
        reading = understood or Reading([], phrase=fold(keyword))
        accepted, is_particular = reading.accepted, False
        if self._descriptions and reading.phrase and not self._is_settled(keyword):
            accepted, is_particular = self._descriptions.widened(
                reading.labels[0] if reading.labels else keyword, reading
            )
        if min_similarity is not None:
            scores = substitutes(reading, self._interpreter)
            others = np.flatnonzero(scores >= max(min_similarity, 1e-9)).tolist()
            accepted = [each for each in accepted if each.score >= min_similarity]
            accepted = best_of(accepted + [Accepted(term, scores[term], "substitute") for term in others])
        if accepted:
            return Meaning(tuple(accepted), is_particular=is_particular)
        if not understood and (is_filler(keyword) or not self._is_english(reading.phrase)):
            return Meaning((), "unknown", tuple(self._vocabulary.look_alikes(keyword, _SUGGESTIONS)))
        return Meaning((), "absent", tuple(dict.fromkeys(suggestions(reading, self._interpreter)))[:_SUGGESTIONS])

    def _is_settled(self, keyword: str) -> bool:
        """Whether no description may add to the keyword's reading."""
        return bool(self._corrections.has(keyword) or _TAG.fullmatch(keyword) or "://" in keyword or is_filler(keyword))

    def relevance(self, asked: Sequence[str], rows: NDArray[np.int32]) -> Relevance | None:
        return self._descriptions.relevance(asked, rows) if self._descriptions else None

    def score(self, keyword: str, at_least: float) -> tuple[ArrayLike, ArrayLike]:
        keyword, _ = self._without_negation(keyword)
        reading = self._read(keyword) or Reading([], phrase=fold(keyword))
        scores = substitutes(reading, self._interpreter)
        for each in reading.accepted:
            scores[each.term] = max(scores[each.term], each.score)
        return np.arange(len(scores)), scores
