"""The data's terms as words, for those that no ontology knows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from recoskq import Accepted, Vocabulary, fold
from recoskq_hybrid.words import forms, without_empty_head
from recoskq_taxonomies.wordnet import WordNet

# For a match that rests on how English builds its compounds, or on a word's commonest sense.
_LIKELY = 0.9


class FreeTerms:
    def __init__(self, vocabulary: Vocabulary, terms: Sequence[int], wordnet: WordNet) -> None:
        self.terms, self._wordnet = np.array(terms, np.intp), wordnet
        self.by_label: dict[str, list[int]] = defaultdict(list)
        self._by_ending: dict[str, list[int]] = defaultdict(list)
        self._tags = {term for term in terms if "=" in vocabulary.terms[term]}
        for term in terms:
            label = fold(vocabulary.labels[term])
            self.by_label[label].append(term)
            # A mapper's own value, such as `amenity=life_boat`, is too often no kind of its last word.
            for broader in () if term in self._tags else _broader(label):
                self._by_ending[broader].append(term)

    def spelled(self, phrase: str, how: str = "label") -> list[Accepted]:
        return [
            Accepted(term, 1.0, how) for form in forms(phrase, self._wordnet) for term in self.by_label.get(form, ())
        ]

    def narrower(self, phrase: str) -> list[Accepted]:
        """Terms that qualify the phrase, as "family doctor" and "doctor services" do "doctor"."""
        return [Accepted(term, _LIKELY, "narrower") for form in forms(phrase) for term in self._by_ending.get(form, ())]

    def hyponyms(self, phrase: str) -> list[Accepted]:
        """Terms whose commonest sense is a kind of the phrase's, as "birds" is of "animals"."""
        senses = self._commonest_senses(phrase) if len(self.terms) > len(self._tags) else []
        return [Accepted(term, _LIKELY, "narrower") for sense in senses for term in self._by_ancestor.get(sense, ())]

    def _commonest_senses(self, phrase: str) -> list[int]:
        lemmas = self._wordnet.lemmas(phrase)
        return [sense for lemma in lemmas[-1:] for sense in self._wordnet.senses(lemma)[:1]]

    @cached_property
    def _by_ancestor(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = defaultdict(list)
        for sense, terms in self._senses():
            for ancestor in self._wordnet.taxonomy.ancestors(sense).tolist():
                found[ancestor] += terms
        return found

    def _senses(self) -> Iterator[tuple[int, list[int]]]:
        for label, terms in self.by_label.items():
            # A tag's value is not the thing itself: `shop=gems` is no work of art.
            words = [term for term in terms if term not in self._tags]
            # A plural lists things that are there. A singular with many senses, such as "fly", may mean any.
            if words and (label not in self._wordnet.lemmas(label)[-1:] or len(self._wordnet.senses(label)) < 3):
                yield from ((sense, words) for sense in self._commonest_senses(label))


def _broader(label: str) -> Iterator[str]:
    words = label.split()
    for start in range(1, len(words)):
        # "Hall of fame" is no kind of fame.
        if not {"of", "and", "&", "for"} & set(words[:start]):
            yield " ".join(words[start:])
    if shorter := without_empty_head(label):
        yield shorter
