"""The kit for similarities."""

from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar

import numpy as np

from recoskq.data.places import Places
from recoskq.data.vocabulary import Vocabulary
from recoskq.matching.matcher import Matcher
from recoskq.parts.registry import name_of
from recoskq.testing.kit import TERMS, require
from recoskq.testing.thread_safety import Calls, SharedKit

_ODD_WORDS = ("xqzv", "x", "(c++", "Café", "寿司", "🍣", "a b c", "x" * 200, "<b>&'\"", "42", "a=b")


def _one_place_each(terms: Sequence[str]) -> Places:
    return Places([(row, 0) for row in range(len(terms))], [[term] for term in terms], planar=True)


class SimilarityKit(SharedKit):
    """Checks that a similarity's scores are in range, respect thresholds, and let a label find its term.

    Set `terms` to some that the similarity knows, if it does not know ordinary English ones.
    """

    kind = "similarity"
    terms: ClassVar[Sequence[str]] = (*TERMS, "amenity=ice_cream")

    def _matcher(self, terms: Sequence[str], part: Any = None) -> Matcher:
        return Matcher(self.make() if part is None else part, name_of(type(self).part), _one_place_each(terms))

    def _keywords(self) -> list[str]:
        labels = [str(label) for label in Vocabulary(self.terms).labels]
        first = labels[0]
        return [*labels, first.upper(), f"{first}s", first[:3], f"{first} {first}", " ".join(labels), *_ODD_WORDS]

    def _calls(self, part: Any, other_places: bool = False) -> Calls:
        matcher = self._matcher(self.terms[:0:-1] or self.terms if other_places else self.terms, part)

        def scores(keyword: str) -> Any:
            terms, values = matcher.scores(keyword, 0.0)
            return np.bincount(terms, values, len(self.terms))

        return {f"Scoring {keyword!r}": partial(scores, keyword) for keyword in self._keywords()}

    def test_any_keyword_gets_scores_from_zero_to_one(self) -> None:
        matcher = self._matcher(list(dict.fromkeys([*self.terms, *_ODD_WORDS])))
        for keyword in self._keywords():
            # The matcher raises on a score out of range, NaN, or a term that does not exist.
            terms, _ = matcher.scores(keyword, 0.0)
            require(len(set(terms.tolist())) == len(terms), f"{keyword!r} scores a term twice.")
            matcher.meaning(keyword, None)

    def test_a_label_matches_its_own_term(self) -> None:
        places = _one_place_each(self.terms)
        engine = self.engine(places)
        for row, label in enumerate(places.vocabulary.labels):
            found = [match.term for match in engine.search([str(label)], x=row, y=0).matches]
            require(
                found == [label.term],
                f"Standing at {label.term!r}, the keyword {label!r} matched {found}. "
                "Equal words must score high, and above the floor (0.5 unless declared).",
            )

    def test_it_tells_terms_apart(self) -> None:
        matcher = self._matcher(self.terms)
        alike = not any(np.ptp(matcher.gaps(keyword)) for keyword in self._keywords())
        require(len(self.terms) == 1 or not alike, "It gives every term the same score, whatever the keyword.")

    def test_a_threshold_leaves_out_only_lower_scores(self) -> None:
        matcher = self._matcher(self.terms)
        for keyword in self._keywords():
            terms, scores = matcher.scores(keyword, 0.0)
            for at_least in scores.tolist():
                found, expected = matcher.scores(keyword, at_least)[0], terms[scores >= at_least]
                require(
                    set(found) == set(expected),
                    f"With at_least={at_least}, {keyword!r} finds the terms {found}, not {expected}. "
                    "Leave out only those that score less.",
                )

    def test_scores_do_not_depend_on_the_order_of_terms(self) -> None:
        forward, backward = self._matcher(self.terms), self._matcher(self.terms[::-1])
        for keyword in self._keywords():
            same = np.allclose(forward.gaps(keyword), backward.gaps(keyword)[::-1], atol=1e-5)
            require(same, f"The scores of {keyword!r} change with the order of the terms.")
