"""Lets descriptions choose among places. The kind comes from a place's terms, and its description says which one."""

import functools
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from recoskq import Accepted, Relevance, fold
from recoskq_hybrid.description_search import DescriptionSearch, Library
from recoskq_hybrid.interpreter import Interpreter
from recoskq_hybrid.match_scores import LIKELY
from recoskq_hybrid.reading import Reading, by_first_term
from recoskq_hybrid.sentence_fits import DENIED, DOUBTED, NEUTRAL, SHOWN, Fits
from recoskq_hybrid.word_prints import words_in

# A place with a neutral description or none has the first relevance, and one that shows the wish well has the second.
_SILENT, _GOOD = 0.2, 0.9

# The best fit among a wish's places counts as good, but none below SHOWN does, and any from the first of these on.
# A fit that is less by the second counts for little more than silence.
_GOOD_FIT, _WINDOW = 0.7, 0.2

# A keyword that is this close to its kind's name only names the kind. One of several words needs the second.
_PLAIN_WORD, _PLAIN_PHRASE = 0.75, 0.92

# A place of a kind that a free phrase names needs only the first fit. Where no kind narrows the search, far more
# sentences may fit by chance, so one needs the second.
_HINTED, _SHOWN_ANYWHERE = SHOWN - 0.15, SHOWN + 0.05

# A kind that the model gives the first probability may serve if a description says so. With the second it is meant.
_POSSIBLE, _SURE = 0.1, 0.6

# With a smaller share of places described, only a description that shows or denies a wish counts.
_MOSTLY = 0.5

_LONGEST_LABEL = 3
_HOW = "description"

Rows = NDArray[np.int32]


class ByDescription:
    """The step that follows a keyword's reading, on data that has descriptions."""

    def __init__(self, interpreter: Interpreter, library: Library) -> None:
        self._interpreter, labelled = interpreter, interpreter.labels.labelled
        self._places, self._tourism = interpreter.knowledge.places, interpreter.knowledge.tourism
        self._search = DescriptionSearch(
            self._places, library, lambda word: bool((reading := labelled(word)) and reading.accepted)
        )

    def widened(self, keyword: str, reading: Reading) -> tuple[list[Accepted], bool]:
        """The reading's matches and those that descriptions add, and whether descriptions should rank them."""
        accepted, guessed = reading.accepted, self._interpreter.knowledge.likeness.how
        if accepted and (all(each.how != guessed for each in accepted) or self._is_plain(keyword, reading)):
            return accepted, False
        taken = {each.term for each in accepted if each.only is None}
        others = [each for each in self._hosts(keyword, reading) if each.term not in taken]
        is_free = not (accepted or self._interpreter.is_phrase(keyword))
        is_loose = is_free and any(map(self._tourism.accepted, self._named_in(keyword)))
        added = self._showing(keyword, others, _HINTED if is_loose else SHOWN)
        if not (accepted or added or self._asks_for_a_kind(keyword, reading)):
            added = self._showing_anywhere(keyword)
        accepted = accepted + added
        return accepted, any(self._search.is_described[each.rows(self._places)].any() for each in accepted)

    def relevance(self, texts: Sequence[str], rows: Rows) -> Relevance | None:
        """Each place's mean relevance to the texts, or 0 if it denies any."""
        if not (share := self._search.is_described[rows].mean()):
            return None
        fits = [self._search.fits(text)[rows] for text in texts]
        # Among places that mostly have none, a description that is silent on the wish is no reason to go further.
        if share < _MOSTLY:
            fits = [np.where((each >= SHOWN) | (each < 0), each, np.nan) for each in fits]
            if all(np.isnan(each).all() for each in fits):
                return None
        scores = sum(map(_relevance, fits)) / len(fits)
        for each in fits:
            scores = np.where(each <= DENIED, 0.0, scores)
        return Relevance(rows, np.asarray(scores), functools.partial(self._quotes, texts))

    def _quotes(self, texts: Sequence[str], row: int) -> dict[str, str]:
        return {text: sentence for text in texts if (sentence := self._search.sentence_showing(text, row))}

    def _is_plain(self, keyword: str, reading: Reading) -> bool:
        """Whether the places have no description, or the keyword is just another word for their kind."""
        if not any(self._search.is_described[each.rows(self._places)].any() for each in reading.accepted):
            return True
        names = (coverage.ontology.name(concept) for coverage, concept in reading.concepts[:1])
        least = _PLAIN_PHRASE if len(words_in(keyword)) > 1 else _PLAIN_WORD
        return any(self._search.vector(keyword) @ self._search.vector(name) >= least for name in names)

    def _hosts(self, keyword: str, reading: Reading) -> Iterator[Accepted]:
        """The places that may be what is wanted, though their terms do not say so: a "shop" may be a cheese shop."""
        tourism, kinds, is_label = self._tourism, self._interpreter.guesses.kinds, self._interpreter.is_phrase(keyword)
        wanted = [concept for own, concept in _kind_of(reading).concepts if own is tourism]
        named = [concept for concept in self._named_in(keyword) if tourism.accepted(concept)]
        if not (is_label or named):
            wanted += [guess.concept for guess in kinds(keyword, _POSSIBLE)]
        if not (is_label or named or reading.accepted):
            # The ontology has labels in few languages, so the model is asked about the first words.
            named = [guess.concept for word in keyword.split()[:_LONGEST_LABEL] for guess in kinds(word, _SURE)]
        if not (named or (tourism.below("Cuisine") | tourism.below("Diet")).isdisjoint(wanted)):
            named = tourism.named("restaurant") + tourism.named("cafe")
        named = [] if reading.accepted else named
        for concept in [*wanted, *filter(tourism.is_kind, named)]:
            yield from tourism.accepted(concept)
        # Of a broader concept, only the places that are nothing more precise: a "shop", but not a shoe shop.
        for concept in named + (tourism.ontology.taxonomy.ancestors(*wanted).tolist() if wanted else []):
            yield from (Accepted(term, 1.0, _HOW) for term in tourism.terms_of.get(concept, ()))

    def _named_in(self, keyword: str) -> list[int]:
        """The concepts that some words of the keyword are a label of, other than features."""
        words = fold(keyword).split()
        runs = (words[first : first + size] for size in range(1, _LONGEST_LABEL + 1) for first in range(len(words)))
        named = {concept for run in runs for concept in self._tourism.named(" ".join(run))}
        return sorted(named - self._tourism.below("FeatureOfAPlace"))

    def _asks_for_a_kind(self, keyword: str, reading: Reading) -> bool:
        """If so, no place of another kind will do, whatever its description mentions."""
        sure = [guess.concept for guess in self._interpreter.guesses.kinds(keyword, _SURE)[:1]]
        by_team = any(own is not self._tourism for own, _ in reading.concepts)
        return by_team or any(map(self._tourism.is_kind, sure + self._named_in(keyword)))

    def _showing(self, keyword: str, hosts: list[Accepted], least: float) -> list[Accepted]:
        found = []
        for each in {(each.term, id(each.only)): each for each in hosts}.values():
            rows = each.rows(self._places)
            if (is_described := self._search.is_described[rows]).any():
                is_fit = self._search.sure_fits(keyword)[rows] >= (least if is_described.mean() >= _MOSTLY else SHOWN)
                found.append(Accepted(each.term, LIKELY, _HOW, rows[is_fit]))
        return [each for each in found if each.only is not None and len(each.only)]

    def _showing_anywhere(self, keyword: str) -> list[Accepted]:
        fits = self._search.sure_fits(keyword, needs_words=bool(self._search.is_described.mean() < _MOSTLY))
        rows = np.flatnonzero(fits >= _SHOWN_ANYWHERE).astype(np.int32)
        return by_first_term(self._places, rows, LIKELY, _HOW)


def _kind_of(reading: Reading) -> Reading:
    """The reading, or for a feature with a kind, the kind."""
    return _kind_of(reading.parts[-1]) if reading.parts else reading


def _relevance(fits: Fits) -> NDArray[np.float64]:
    fits = np.where(np.isnan(fits), NEUTRAL, fits)
    good = min(max(float(fits.max()), SHOWN), _GOOD_FIT)
    return np.interp(
        fits, [DOUBTED, 0.0, good - _WINDOW, good, 2.0], [0.1 * _SILENT, 0.9 * _SILENT, _SILENT, _GOOD, 1.0]
    )
