"""Lets descriptions choose among places. The kind comes from a place's terms, and its description says which one."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from recoskq import Accepted, Relevance
from recoskq_hybrid.description_search import DescriptionSearch, Library
from recoskq_hybrid.hosts import Hosts
from recoskq_hybrid.interpreter import Interpreter
from recoskq_hybrid.match_scores import LIKELY
from recoskq_hybrid.reading import Reading, by_first_term
from recoskq_hybrid.sentence_fits import DENIED, DOUBTED, NEUTRAL, SHOWN, Fits, Question
from recoskq_hybrid.word_prints import words_in

# A place with a neutral description or none has the first relevance, and one that shows the wish well has the second.
_SILENT, _GOOD = 0.2, 0.9

# The best fit among a wish's places counts as good, but none below SHOWN does, and any from the first of these on.
# A fit that is less by the second counts for little more than silence.
_GOOD_FIT, _WINDOW = 0.7, 0.2

# A keyword that is this close to its kind's name only names the kind. One of several words needs the second.
_PLAIN_WORD, _PLAIN_PHRASE = 0.88, 0.92

# If the keyword names a kind that the data has, a weaker fit will do: the first for a known phrase such as "sushi
# restaurant", and the second for any other.
_LIKELY_FIT, _HINTED = SHOWN - 0.05, SHOWN - 0.15

# Where no kind narrows the search, far more sentences may fit by chance, so one needs the first fit. If the wish
# implies a kind, as goods do, a place of another kind needs the second, and some of its words.
_SHOWN_ANYWHERE, _SHOWN_ELSEWHERE = SHOWN + 0.05, SHOWN + 0.2

# With a smaller share of places described, a description counts only if it denies a wish or has the second fit.
_MOSTLY, _NEARLY = 0.5, SHOWN - 0.08

_HOW = "description"

Rows = NDArray[np.int32]


class ByDescription:
    """The step that follows a keyword's reading, on data that has descriptions."""

    def __init__(self, interpreter: Interpreter, library: Library) -> None:
        self._interpreter, labelled = interpreter, interpreter.labels.labelled
        self._places, self._hosts = interpreter.knowledge.places, Hosts(interpreter)
        self._search = DescriptionSearch(
            self._places, library, lambda word: {each.term for each in (labelled(word) or Reading([])).accepted}
        )

    def widened(self, keyword: str, reading: Reading) -> tuple[list[Accepted], bool]:
        """The reading's matches and those that descriptions add, and whether descriptions should rank them."""
        accepted, guessed = reading.accepted, self._interpreter.knowledge.likeness.how
        if accepted and reading.parts:
            # A feature such as wifi is as good in a description as in a tag, so neither ranks the other down.
            return accepted + self._showing(keyword, reading.parts[-1].accepted, SHOWN), False
        if accepted and (all(each.how != guessed for each in accepted) or self._is_plain(keyword, reading)):
            return accepted, False
        taken = {each.term for each in accepted if each.only is None}
        others = [each for each in self._hosts.of(keyword, reading) if each.term not in taken]
        least = SHOWN
        if not accepted and self._hosts.are_named(keyword):
            least = _LIKELY_FIT if self._interpreter.is_phrase(keyword) else _HINTED
        added = self._showing(keyword, others, least)
        if not (accepted or added or self._hosts.names_a_kind(keyword, reading)):
            added = self._showing_anywhere(keyword)
        accepted = accepted + added
        return accepted, any(self._search.is_described[each.rows(self._places)].any() for each in accepted)

    def relevance(self, texts: Sequence[str], rows: Rows) -> Relevance | None:
        """Each place's mean relevance to the texts, or 0 if it denies any."""
        if not (share := self._search.is_described[rows].mean()):
            return None
        questions = {text: self._search.question(text, rows) for text in texts}
        fits = [self._search.fits(question)[rows] for question in questions.values()]
        # Among places that mostly have none, a description that is silent on the wish is no reason to go further.
        if share < _MOSTLY:
            fits = [np.where((each >= _NEARLY) | (each < 0), each, np.nan) for each in fits]
            if all(np.isnan(each).all() for each in fits):
                return None
        scores = sum(map(_relevance, fits)) / len(fits)
        for each in fits:
            scores = np.where(each <= DENIED, 0.0, scores)
        is_shown = np.logical_and.reduce([each >= SHOWN for each in fits])
        return Relevance(rows, np.asarray(scores), functools.partial(self._quotes, questions), is_shown)

    def _quotes(self, questions: dict[str, Question], row: int) -> dict[str, str]:
        sentences = {text: self._search.sentence_showing(question, row) for text, question in questions.items()}
        return {text: sentence for text, sentence in sentences.items() if sentence}

    def _is_plain(self, keyword: str, reading: Reading) -> bool:
        """Whether the places have no description, or the keyword is just another word for their kind."""
        if not any(self._search.is_described[each.rows(self._places)].any() for each in reading.accepted):
            return True
        names = (coverage.ontology.name(concept) for coverage, concept in reading.concepts[:1])
        least = _PLAIN_PHRASE if len(words_in(keyword)) > 1 else _PLAIN_WORD
        return any(self._search.subject(keyword) @ self._search.subject(name) >= least for name in names)

    def _showing(self, keyword: str, hosts: list[Accepted], least: float) -> list[Accepted]:
        distinct = {(each.term, id(each.only)): each for each in hosts}.values()
        described = [
            (each.term, rows) for each in distinct if self._search.is_described[rows := each.rows(self._places)].any()
        ]
        if not described:
            return []
        question = self._search.question(keyword, np.concatenate([rows for _, rows in described]))
        fits, found = self._search.sure_fits(question), []
        for term, rows in described:
            is_fit = fits[rows] >= (least if self._search.is_described[rows].mean() >= _MOSTLY else SHOWN)
            found += [Accepted(term, LIKELY, _HOW, rows[is_fit])] if is_fit.any() else []
        return found

    def _showing_anywhere(self, keyword: str) -> list[Accepted]:
        question = self._search.question(keyword, np.empty(0, np.int32))
        is_implied = self._hosts.implies_a_kind(keyword)
        fits = self._search.sure_fits(
            question, needs_words=is_implied or bool(self._search.is_described.mean() < _MOSTLY)
        )
        rows = np.flatnonzero(fits >= (_SHOWN_ELSEWHERE if is_implied else _SHOWN_ANYWHERE)).astype(np.int32)
        return by_first_term(self._places, rows, LIKELY, _HOW)


def _relevance(fits: Fits) -> NDArray[np.float64]:
    fits = np.where(np.isnan(fits), NEUTRAL, fits)
    good = min(max(float(fits.max()), SHOWN), _GOOD_FIT)
    return np.interp(
        fits, [DOUBTED, 0.0, good - _WINDOW, good, 2.0], [0.1 * _SILENT, 0.9 * _SILENT, _SILENT, _GOOD, 1.0]
    )
