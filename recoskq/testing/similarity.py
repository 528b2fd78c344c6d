"""The kit for similarities."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from recoskq.matching import Matcher
from recoskq.places import Places
from recoskq.registry import name_of
from recoskq.testing.kit import TERMS, Kit, require
from recoskq.vocabulary import Vocabulary

_ODD_KEYWORDS = ("xqzv", "Café", "寿司", "🍣", "a b c", "x" * 200, "<b>&'\"", "42", "a=b")


def _one_place_each(terms: Sequence[str]) -> Places:
    return Places([(row, 0) for row in range(len(terms))], [[term] for term in terms], planar=True)


class SimilarityKit(Kit):
    """Set `terms` to some that the similarity knows, if it does not know ordinary English ones."""

    kind = "similarity"
    terms: ClassVar[Sequence[str]] = (*TERMS, "amenity=ice_cream")

    def _matcher(self, terms: Sequence[str]) -> Matcher:
        return Matcher(self.make(), name_of(type(self).part), _one_place_each(terms))

    def _keywords(self) -> list[str]:
        return [*map(str, Vocabulary(self.terms).labels), *_ODD_KEYWORDS]

    def test_any_keyword_gets_scores_from_zero_to_one(self) -> None:
        matcher = self._matcher(self.terms)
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
            require(found == [label.term], f"Standing at {label.term!r}, the keyword {label!r} matched {found}.")

    def test_a_threshold_leaves_out_only_lower_scores(self) -> None:
        matcher = self._matcher(self.terms)
        for keyword in self._keywords():
            terms, scores = matcher.scores(keyword, 0.0)
            for at_least in scores.tolist():
                found, expected = matcher.scores(keyword, at_least)[0], terms[scores >= at_least]
                require(set(found) == set(expected), f"At {at_least}, {keyword!r} finds {found}, not {expected}.")

    def test_scores_do_not_depend_on_the_order_of_terms(self) -> None:
        forward, backward = self._matcher(self.terms), self._matcher(self.terms[::-1])
        for keyword in self._keywords():
            same = np.allclose(forward.gaps(keyword), backward.gaps(keyword)[::-1], atol=1e-5)
            require(same, f"The scores of {keyword!r} change with the order of the terms.")
