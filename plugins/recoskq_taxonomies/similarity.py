"""The similarity over a taxonomy, whether its words come from an ontology or from WordNet."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from recoskq import Accepted, Meaning, Places, Vocabulary
from recoskq_taxonomies.measures import DECIMALS, Measure, apply_measure
from recoskq_taxonomies.pairs import Scores, Targets
from recoskq_taxonomies.taxonomy import Taxonomy

# A word with many senses is compared this many at a time, which bounds the memory.
_SENSES_AT_ONCE = 32
_SUGGESTIONS = 3


class Lexicon(Protocol):
    """A taxonomy, and the way from words to its concepts."""

    @property
    def taxonomy(self) -> Taxonomy: ...

    @property
    def warnings(self) -> tuple[str, ...]: ...

    def of_term(self, term: str) -> list[int]: ...

    def of_keyword(self, keyword: str) -> list[int]: ...

    def is_phrase(self, text: str) -> bool: ...


class TaxonomySimilarity:
    def __init__(self, lexicon: Lexicon, measure: Measure, narrower: bool) -> None:
        self.lexicon, self._measure, self._narrower = lexicon, measure, narrower

    def prepare(self, places: Places) -> "TaxonomyScorer":
        return TaxonomyScorer(self.lexicon, self._measure, self._narrower, places.vocabulary)

    def knows(self, word: str) -> bool:
        return bool(self.lexicon.of_keyword(word))

    def measure(self, keyword: str, term: str) -> float:
        """The measure alone, under which a narrower term does not score 1."""
        scorer = TaxonomyScorer(self.lexicon, self._measure, False, Vocabulary([term]))
        return float(scorer.score(keyword, 0.0)[1][0])


class TaxonomyScorer:
    def __init__(self, lexicon: Lexicon, measure: Measure, narrower: bool, vocabulary: Vocabulary) -> None:
        self._lexicon, self._measure, self._narrower, self._vocabulary = lexicon, measure, narrower, vocabulary
        senses = [lexicon.of_term(term) for term in vocabulary.terms]
        # A row for each sense of each term, which points at one of the distinct concepts.
        self._terms = np.repeat(np.arange(len(senses)), [len(own) for own in senses])
        self._concepts, self._rows = np.unique(
            np.array([concept for own in senses for concept in own], np.int32), return_inverse=True
        )
        self._targets = Targets(lexicon.taxonomy, self._concepts.tolist())
        self.is_phrase = lexicon.is_phrase

    def score(self, keyword: str, at_least: float) -> tuple[NDArray[np.intp], Scores]:
        return np.arange(len(self._vocabulary)), self._compare(keyword)[0]

    def resolve(self, keyword: str, min_similarity: float | None) -> Meaning:
        """By default the best terms: the keyword's own and narrower ones score 1, so others stand in only for none."""
        scores, is_same, is_below = self._compare(keyword)
        least = scores.max() if min_similarity is None else np.round(min_similarity, DECIMALS)
        accepted = np.flatnonzero((scores > 0) & (scores >= least))
        if min_similarity is None and is_below.any():
            # A user's measure may give others 1 as well.
            accepted = accepted[is_below[accepted]]
        if not len(accepted):
            return self._nothing(keyword, scores)
        hows = np.select([is_same[accepted], is_below[accepted]], ["label", "narrower"], "substitute")
        matches = map(Accepted, accepted.tolist(), scores[accepted].tolist(), hows.tolist())
        return Meaning(tuple(matches), warnings=self._lexicon.warnings)

    def _compare(self, keyword: str) -> tuple[Scores, NDArray[np.bool_], NDArray[np.bool_]]:
        """Each term's best score, whether it has the keyword's concept, and whether it has that or a narrower one."""
        senses = self._lexicon.of_keyword(keyword)
        best, is_same = np.zeros(len(self._concepts)), np.isin(self._concepts, senses)
        is_below = is_same.copy()
        for first in range(0, len(senses), _SENSES_AT_ONCE):
            pairs, below = self._targets.compare(senses[first : first + _SENSES_AT_ONCE])
            best = np.maximum(best, apply_measure(self._measure, pairs).max(axis=1))
            if self._narrower:
                is_below |= below.any(axis=1)
        best[is_below] = 1.0
        spelled = self._vocabulary.spelled(keyword)
        return self._by_term(best, spelled), self._by_term(is_same, spelled) > 0, self._by_term(is_below, spelled) > 0

    def _by_term(self, values: Scores | NDArray[np.bool_], spelled: Sequence[int]) -> Scores:
        """The greatest value among each term's concepts. A term spelled like the keyword gets 1, known or not."""
        greatest = np.zeros(len(self._vocabulary))
        np.maximum.at(greatest, self._terms, values[self._rows].astype(float))
        greatest[list(spelled)] = 1.0
        return greatest

    def _nothing(self, keyword: str, scores: Scores) -> Meaning:
        vocabulary = self._vocabulary
        closest = [term for term in np.argsort(-scores, kind="stable")[:_SUGGESTIONS] if scores[term] > 0]
        labels = [*vocabulary.look_alikes(keyword, _SUGGESTIONS), *(str(vocabulary.labels[term]) for term in closest)]
        reason = "absent" if self._lexicon.of_keyword(keyword) else "unknown"
        return Meaning((), reason, tuple(dict.fromkeys(labels))[:_SUGGESTIONS], self._lexicon.warnings)
