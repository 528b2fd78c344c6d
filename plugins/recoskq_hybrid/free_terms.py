"""Matches keywords with the free-form terms of a data set: those that no ontology knows."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from recoskq import Accepted, Vocabulary, fold
from recoskq_hybrid.match_scores import LIKELY
from recoskq_hybrid.word_forms import endings, forms, without_empty_head
from recoskq_taxonomies import WordNet, is_negated, shorter_names


class FreeTerms:
    """An index of the terms that no ontology knows, by their labels, their last words and their senses in WordNet."""

    def __init__(self, vocabulary: Vocabulary, terms: Sequence[int], tags: Sequence[int], wordnet: WordNet) -> None:
        """`tags` are OpenStreetMap tags with unusual values. They and negated terms match only as a whole.

        Otherwise "boat" would match `amenity=life_boat`, and "dogs" would match "no dogs".
        """
        self._wordnet = wordnet
        self._labels: dict[int, str] = {}
        self.by_label: dict[str, list[int]] = defaultdict(list)
        self._by_ending: dict[str, list[int]] = defaultdict(list)
        self._by_part: dict[str, list[int]] = defaultdict(list)
        for term in tags:
            self.by_label[fold(vocabulary.labels[term])].append(term)
        self._by_first: dict[str, list[int]] = defaultdict(list)
        for term in terms:
            label, negated, broader, parts = _analysed(vocabulary.labels[term])
            self.by_label[label].append(term)
            if negated:
                continue
            self._labels[term] = label
            if " " in label:
                first, is_accented = label.partition(" ")[0], not vocabulary.labels[term].split()[0].isascii()
                # An accent shows that "canoé kayak" is not English, though its words are.
                (self._by_ending if is_accented else self._by_first)[first].append(term)
            for name in broader:
                self._by_ending[name].append(term)
            for name in parts:
                self._by_part[name].append(term)
        self.terms = np.array(list(self._labels), np.intp)

    def spelled(self, phrase: str) -> list[Accepted]:
        """Terms that are the phrase, or else list it, as "nature and environment" does "nature"."""
        spellings = forms(phrase, self._wordnet)
        whole = [Accepted(term, 1.0, "label") for form in spellings for term in self.by_label.get(form, ())]
        return whole or [Accepted(term, LIKELY, "label") for form in spellings for term in self._by_part.get(form, ())]

    def narrower(self, phrase: str) -> list[Accepted]:
        """Terms that qualify the phrase, as "family doctor" and "doctor services" do "doctor"."""
        terms = [term for form in forms(phrase) for term in self._by_ending.get(form, ())]
        # French and Spanish put the kind first: "jardin botanique".
        for form in forms(phrase):
            if form in self._by_first and len(form) > 3 and not self._wordnet.is_word(form):
                terms += self._by_first[form]
        return [Accepted(term, LIKELY, "narrower") for term in terms]

    def hyponyms(self, phrase: str) -> list[Accepted]:
        """Terms whose commonest sense is a kind of the phrase's, as "birds" is of "animals"."""
        senses = self._commonest_senses(phrase) if self._labels else []
        return [Accepted(term, LIKELY, "narrower") for sense in senses for term in self._by_ancestor.get(sense, ())]

    def _commonest_senses(self, phrase: str) -> list[int]:
        lemmas = self._wordnet.lemmas(phrase)
        return [sense for lemma in lemmas[-1:] for sense in self._wordnet.senses(lemma)[:1]]

    @cached_property
    def _by_ancestor(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = defaultdict(list)
        for term, label in self._labels.items():
            if not self._wordnet.is_phrase(label):
                continue
            # A plural such as "birds" names things that the place has. A singular with many senses, such as "fly",
            # is too ambiguous to use.
            if label not in self._wordnet.lemmas(label)[-1:] or len(self._wordnet.senses(label)) < 3:
                for sense in self._commonest_senses(label):
                    for ancestor in self._wordnet.taxonomy.ancestors(sense).tolist():
                        found[ancestor].append(term)
        return found


@lru_cache(maxsize=1 << 16)
def _analysed(text: str) -> tuple[str, bool, tuple[str, ...], tuple[str, ...]]:
    """The folded label, whether it is negated, what it is a kind of, and what it lists.

    It is cached because the index is rebuilt after a change to the data, when nearly all terms are the same.
    """
    label = fold(text)
    if " " not in label:
        return label, False, (), ()
    broader = filter(None, (*endings(label), without_empty_head(label)))
    return label, is_negated(label), tuple(broader), tuple(shorter_names(text))
