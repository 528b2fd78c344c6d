"""Which terms a keyword matches: the similarity's scores, and the rule that accepts them."""

import copy
import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from recoskq.data.places import Places
from recoskq.data.vocabulary import Vocabulary
from recoskq.errors import PartError, quoted
from recoskq.language.alternatives import alternatives
from recoskq.matching.meaning import Accepted, Meaning, any_of
from recoskq.matching.name_words import has_name_words, without_name_words
from recoskq.matching.protocol import Scorer
from recoskq.matching.relevance import Relevance
from recoskq.parts.blame import Blame
from recoskq.text import Label

DEFAULT_FLOOR = 0.5

# By default, a term must score within this of the keyword's best term.
WINDOW = 0.15

_ROUNDING = 1e-12
_SUGGESTIONS = 3
_LEAST_SUGGESTED = 0.35


class _FunctionScorer:
    """Adapts the smallest similarity, a function of two words."""

    terms_only = True

    def __init__(self, function: Callable[[str, Label], float], vocabulary: Vocabulary) -> None:
        self._function, self._labels = function, vocabulary.labels
        self.floor = getattr(function, "floor", DEFAULT_FLOOR)

    def score(self, keyword: str, at_least: float) -> tuple[ArrayLike, ArrayLike]:
        return np.arange(len(self._labels)), [self._function(keyword, label) for label in self._labels]


class Matcher:
    """A similarity that is prepared for some places. It checks the similarity's results, and remembers them."""

    def __init__(self, similarity: Any, name: str, places: Places) -> None:
        self._similarity, self._name, self._vocabulary, self._places = similarity, name, places.vocabulary, places
        self._scorer: Scorer
        if hasattr(similarity, "prepare"):
            with Blame(f"The similarity {name!r} failed to prepare"):
                self._scorer = similarity.prepare(places)
        else:
            self._scorer = _FunctionScorer(similarity, places.vocabulary)
        self._remembered_meaning = functools.lru_cache(maxsize=1 << 12)(self._meaning_of_one)
        self.is_phrase = functools.lru_cache(maxsize=1 << 12)(self._is_phrase)
        self.reads_phrases = bool(getattr(self._scorer, "reads_phrases", False))
        self._is_literal = bool(getattr(self._scorer, "is_literal", False))
        self._has_name_words = has_name_words(places)
        self.gaps = functools.lru_cache(maxsize=64)(self._gaps)

    def with_places(self, places: Places) -> "Matcher":
        """The matcher for changed places. It shares this one's work if only the terms matter, and they are the same."""
        if places.vocabulary is self._vocabulary and getattr(self._scorer, "terms_only", False):
            matcher = copy.copy(self)
            matcher._places, matcher._has_name_words = places, has_name_words(places)
            return matcher
        return Matcher(self._similarity, self._name, places)

    def _is_phrase(self, text: str) -> bool:
        """Whether these words of a sentence are one keyword."""
        is_phrase = getattr(self._scorer, "is_phrase", None)
        return bool(self._vocabulary.spelled(text) or (is_phrase and self._call(is_phrase, text)))

    def _call(self, method: Callable[..., Any], keyword: str, *others: object) -> Any:
        with Blame(f"The similarity {self._name!r} failed on {quoted(keyword)}"):
            return method(keyword, *others)

    def scores(self, keyword: str, at_least: float) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """The terms that score above 0 and at least that much, best first, with their scores."""
        numbers, values = self._call(self._scorer.score, keyword, at_least)
        try:
            terms, scores = np.asarray(numbers, np.intp), np.asarray(values, np.float64)
        except (TypeError, ValueError) as error:
            raise PartError(f"The similarity {self._name!r} must return numbers: {error}") from None
        if terms.ndim != 1 or terms.shape != scores.shape or ((terms < 0) | (terms >= len(self._vocabulary))).any():
            raise PartError(f"The similarity {self._name!r} must return term numbers, and one score for each.")
        # Cosines run from -1, and in single precision they can pass 1 slightly.
        for index in np.flatnonzero(~(np.abs(scores) <= 1.0 + 1e-5))[:1]:
            raise PartError(
                f"The similarity {self._name!r} scored {quoted(keyword)} against "
                f"{quoted(self._vocabulary.terms[terms[index]])} as {scores[index]}. Scores must be from 0 to 1."
            )
        order = np.lexsort((terms, -scores))
        order = order[(scores[order] > 0.0) & (scores[order] >= at_least)]
        return terms[order], np.minimum(scores[order], 1.0)

    @property
    def goes_by_spelling(self) -> bool:
        """Whether a keyword that is spelled like a term means all the places of that term, and no others."""
        return self._is_literal and not self._has_name_words

    def meaning(self, keyword: str, min_similarity: float | None) -> Meaning:
        if self._is_literal and (terms := self._vocabulary.spelled(keyword)):
            meaning = Meaning(tuple(Accepted(term, 1.0, "label") for term in terms))
        elif len(choices := alternatives(keyword, self.is_phrase)) > 1:
            return any_of([self.meaning(choice, min_similarity) for choice in choices], _SUGGESTIONS)
        else:
            meaning = self._remembered_meaning(keyword, min_similarity)
        return without_name_words(meaning, self._places, WINDOW) if self._has_name_words else meaning

    def _meaning_of_one(self, keyword: str, min_similarity: float | None) -> Meaning:
        resolve = getattr(self._scorer, "resolve", None)
        if resolve and (meaning := self._call(resolve, keyword, min_similarity)) is not None:
            return self._checked(keyword, meaning)
        if min_similarity is not None:
            terms, scores = self.scores(keyword, min_similarity)
        else:
            terms, scores = self.scores(keyword, math.nextafter(getattr(self._scorer, "floor", DEFAULT_FLOOR), 1.0))
            count = np.count_nonzero(scores >= scores[:1] - getattr(self._scorer, "window", WINDOW) - _ROUNDING)
            terms, scores = terms[:count], scores[:count]
        if not len(terms):
            return self._nothing(keyword)
        spelled = self._vocabulary.spelled(keyword)
        pairs = zip(terms.tolist(), scores.tolist(), strict=True)
        return Meaning(
            tuple(Accepted(term, score, "label" if term in spelled else self._name) for term, score in pairs)
        )

    def _checked(self, keyword: str, meaning: Meaning) -> Meaning:
        """The similarity's own meaning, best term first, if it keeps to the protocol."""
        accepted = []
        for term, score, how, only in meaning.accepted:
            right = 0 <= term < len(self._vocabulary) and 0.0 < score <= 1.0
            if not right or (only is not None and not np.isin(only, self._places.having(term)).all()):
                raise PartError(
                    f"The similarity {self._name!r} resolved {quoted(keyword)} to the term {term} with the score "
                    f"{score}. The term must exist, the score be above 0 and at most 1, and any rows have that term."
                )
            if only is None or len(only):
                accepted.append(
                    Accepted(int(term), float(score), how, None if only is None else np.unique(only).astype(np.int32))
                )
        accepted.sort(key=lambda each: (-each.score, each.term))
        return meaning._replace(accepted=tuple(accepted), reason="" if accepted else meaning.reason or "absent")

    def relevance(self, asked: Sequence[str], rows: NDArray[np.int32]) -> Relevance | None:
        """What the descriptions of these places say to a wish. None if the similarity reads nothing in them."""
        if not (len(rows) and (judge := getattr(self._scorer, "relevance", None))):
            return None
        with Blame(f"The similarity {self._name!r} failed on {quoted(asked)}"):
            found: Relevance | None = judge(asked, rows)
        if found and not (np.shape(found.scores) == rows.shape and 0 <= found.scores.min() <= found.scores.max() <= 1):
            raise PartError(f"The similarity {self._name!r} must give each place a relevance from 0 to 1.")
        return found

    def _nothing(self, keyword: str) -> Meaning:
        terms, scores = self.scores(keyword, 0.0)
        known = self._scorer.knows(keyword) if hasattr(self._scorer, "knows") else len(terms) > 0
        related = terms[scores >= _LEAST_SUGGESTED][:_SUGGESTIONS] if known else ()
        labels = self._vocabulary.look_alikes(keyword, _SUGGESTIONS)
        labels += [str(self._vocabulary.labels[term]) for term in related]
        return Meaning((), "absent" if known else "unknown", tuple(dict.fromkeys(labels))[:_SUGGESTIONS])

    def _gaps(self, keyword: str) -> NDArray[np.float64]:
        """The keyword's gap to every term, with no threshold."""
        gaps = np.ones(len(self._vocabulary))
        for choice in alternatives(keyword, self.is_phrase):
            terms, scores = self.scores(choice, 0.0)
            gaps[terms] = np.minimum(gaps[terms], 1.0 - scores)
        return gaps


def with_annexes_of(similarity: Any, name: str, places: Places) -> Places:
    """The places, with what the similarity has made of their descriptions, so that a saved index keeps it."""
    if not (hasattr(similarity, "annexes") and places.has_descriptions):
        return places
    with Blame(f"The similarity {name!r} failed to read the descriptions"):
        return places.with_annexes(similarity.annexes(places))
