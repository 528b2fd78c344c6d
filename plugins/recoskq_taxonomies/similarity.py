"""The similarity over a taxonomy, whether its words come from an ontology or from WordNet."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from recoskq import Accepted, Meaning, Places, Vocabulary, fold, is_filler
from recoskq_taxonomies.concept_pairs import Pairs, Scores, Targets
from recoskq_taxonomies.label_parts import is_negated, shorter_names
from recoskq_taxonomies.measures import DECIMALS, Measure, apply_measure
from recoskq_taxonomies.plurals import singulars
from recoskq_taxonomies.taxonomy import Taxonomy

# A word with many senses is compared this many at a time, which bounds the memory.
_SENSES_AT_ONCE = 16
_SUGGESTIONS = 3


class Lexicon(Protocol):
    """A taxonomy with a way to find the concepts of a term or a keyword. `Ontology` and `WordNet` are the two."""

    @property
    def taxonomy(self) -> Taxonomy: ...

    @property
    def warnings(self) -> tuple[str, ...]: ...

    def of_term(self, term: str) -> list[int]: ...

    def of_keyword(self, keyword: str) -> list[int]: ...

    def is_phrase(self, text: str) -> bool: ...


class TaxonomySimilarity:
    """A similarity that scores words by a measure between their concepts in a taxonomy."""

    def __init__(self, lexicon: Lexicon, measure: Measure, narrower: bool) -> None:
        self.lexicon, self._measure, self._narrower = lexicon, measure, narrower

    def prepare(self, places: Places) -> "TaxonomyScorer":
        return TaxonomyScorer(self.lexicon, self._measure, self._narrower, places.vocabulary)

    def knows(self, word: str) -> bool:
        return bool(self.lexicon.of_keyword(word))

    def measure(self, keyword: str, term: str) -> float:
        """The measure between two words. Unlike in a search, a narrower term does not score 1."""
        scorer = TaxonomyScorer(self.lexicon, self._measure, False, Vocabulary([term]))
        return float(scorer.score(keyword, 0.0)[1][0])


class TaxonomyScorer:
    """Scores keywords against one vocabulary, whose terms' concepts it finds once."""

    terms_only = True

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
        senses = self._lexicon.of_keyword(keyword)
        scores = self._by_term(self._measured(senses, self._meant(senses)), self._spelled(keyword))
        return np.arange(len(self._vocabulary)), scores

    def _measured(self, senses: Sequence[int], is_meant: NDArray[np.bool_]) -> Scores:
        """The score of each of the terms' concepts."""
        best = is_meant.astype(float)
        for first in range(0, len(senses), _SENSES_AT_ONCE):
            # NumPy's own `max` is slow along such short rows.
            for scores in apply_measure(self._measure, Pairs(self._targets, senses[first : first + _SENSES_AT_ONCE])).T:
                np.maximum(best, scores, out=best)
        return best.clip(max=1.0).round(DECIMALS)

    def resolve(self, keyword: str, min_similarity: float | None) -> Meaning:
        """By default, the terms that the keyword means. The closest others stand in only if there are none."""
        senses, spelled = self._lexicon.of_keyword(keyword), self._spelled(keyword)
        is_meant = self._meant(senses)
        scores = meant = self._by_term(is_meant, spelled)
        if min_similarity is not None or not meant.any():
            scores = self._by_term(self._measured(senses, is_meant), spelled)
        least = scores.max() if min_similarity is None else np.round(min_similarity, DECIMALS)
        accepted = np.flatnonzero((scores > 0) & (scores >= least))
        if not len(accepted):
            return self._nothing(keyword, scores)
        own = self._by_term(np.isin(self._concepts, senses), spelled)
        hows = np.select([own[accepted] > 0, meant[accepted] > 0], ["label", "narrower"], "substitute")
        matches = map(Accepted, accepted.tolist(), scores[accepted].tolist(), hows.tolist())
        lacking = [] if meant.any() else [f'The data has no "{keyword}", so its match is only a substitute.']
        return Meaning(tuple(matches), warnings=(*self._lexicon.warnings, *lacking))

    def _spelled(self, keyword: str) -> list[int]:
        """The terms spelled like the keyword, and those outside the taxonomy whose words hold it, such as themes.

        A concept's name must be all that such a term says, or one thing that it lists: a "cinema tour" is no cinema.
        """
        terms, folded = list(self._vocabulary.spelled(keyword)), fold(keyword)
        if not self._narrower or not folded:
            return terms
        forms, (by_name, by_word) = [folded, *singulars(folded), f"{folded}s"], self._outsiders
        terms += [term for form in forms for term in by_name.get(form, ())]
        if len(folded) > 2 and not is_filler(keyword) and not self._lexicon.is_phrase(keyword):
            for form in forms:
                terms += [term for term, words in by_word.get(form.partition(" ")[0], ()) if f" {form} " in words]
        return terms

    @cached_property
    def _outsiders(self) -> tuple[dict[str, list[int]], dict[str, list[tuple[int, str]]]]:
        """The terms that find no concept: by their names, and with their words by each word."""
        by_name, by_word = defaultdict(list), defaultdict(list)
        for term in np.setdiff1d(np.arange(len(self._vocabulary)), self._terms).tolist():
            label = self._vocabulary.labels[term]
            # A tag's value means little without its key, and a negated label means the opposite of its words.
            if "=" in label.term or is_negated(folded := fold(label)):
                continue
            for name in (folded, *shorter_names(label)):
                by_name[name].append(term)
            words = re.findall(r"\w+", folded)
            for word in set(words):
                by_word[word].append((term, f" {' '.join(words)} "))
        return by_name, by_word

    def _meant(self, senses: Sequence[int]) -> NDArray[np.bool_]:
        """Which of the terms' concepts score 1, whatever the measure."""
        return self._targets.below(senses) if self._narrower else np.isin(self._concepts, senses)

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
