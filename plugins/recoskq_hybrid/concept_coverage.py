"""Which of a data set's terms and places each concept of an ontology covers."""

import copy
import functools
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from recoskq import Accepted, Places
from recoskq_hybrid.churches import CHRISTIAN, MEETING_ROOMS, are_churches
from recoskq_hybrid.match_scores import LIKELY
from recoskq_hybrid.term_linker import Links
from recoskq_hybrid.tourism_lexicon import Lexicon
from recoskq_hybrid.word_forms import forms
from recoskq_taxonomies import HIDDEN, Ontology, WordNet, shorter_names


class Coverage:
    """The terms that each concept of one ontology covers.

    This base class serves the user's own ontology, whose terms are linked as the `ontology` similarity links them.
    """

    def __init__(
        self,
        ontology: Ontology,
        concepts_of: Sequence[Sequence[int]],
        places: Places,
        wordnet: WordNet,
        examples: Mapping[str, list[int]] | None = None,
    ) -> None:
        """`examples` holds the concepts of a team's folded example phrases."""
        self._examples = examples or {}
        self.ontology, self._places, self._wordnet = ontology, places, wordnet
        self.concepts_of, self.terms_of = concepts_of, _inverted(concepts_of)
        self.accepted = functools.lru_cache(maxsize=1 << 12)(self._accepted)

    def with_places(self, places: Places) -> Self:
        """The coverage of other places that have the same vocabulary."""
        other = copy.copy(self)
        other._places, other.accepted = places, functools.lru_cache(maxsize=1 << 12)(other._accepted)
        return other

    def taught(self, phrase: str) -> list[int]:
        """The concepts that have a form of the folded phrase as an example, unless a closer form is a label."""
        for form in forms(phrase, self._wordnet) if self._examples else ():
            if self._examples.get(form) or self.ontology.labelled(form):
                return self._examples.get(form, [])
        return []

    def named(self, phrase: str) -> list[int]:
        """The concepts that have a form of the folded phrase as a label."""
        for form in forms(phrase, self._wordnet):
            if labels := self.ontology.labelled(form):
                best = min(rank for _, _, rank in labels)
                return list(dict.fromkeys(concept for concept, _, rank in labels if rank == best))
        return self._listing(phrase)

    def _listing(self, phrase: str) -> list[int]:
        """The concepts with a label that lists the phrase, as "Cave, sinkhole, aven" does "cave"."""
        return list(dict.fromkeys(concept for form in forms(phrase) for concept in self._listed_by.get(form, ())))

    @functools.cached_property
    def _listed_by(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for concept in self.ontology.taxonomy.ancestors(*self.terms_of).tolist():
            for text, _, rank in self.ontology.labels(concept):
                for name in shorter_names(text) if rank != HIDDEN else ():
                    found[name].append(concept)
        return found

    def kinds(self, concept: int) -> list[int]:
        """The concepts below this one and below those that it leads to, whether or not the data has them."""
        descendants = self.ontology.taxonomy.descendants
        return [kind for each in (concept, *self.leads_to(concept)) for kind in descendants(each).tolist()]

    def _accepted(self, concept: int) -> list[Accepted]:
        """The concept's own terms, those of narrower concepts, and those that its themes lead to."""
        below = self.ontology.taxonomy.descendants(concept).tolist()
        found = [each for other in below for each in self._own(other, 1.0, "label" if other == concept else "narrower")]
        for kind in self.leads_to(concept):
            for other in self.ontology.taxonomy.descendants(kind).tolist():
                found += self._own(other, LIKELY, "theme")
        return found

    def leads_to(self, concept: int) -> Iterable[int]:
        """The kinds that satisfy a theme. A user's ontology has none, as its `skos:related` only means "see also"."""
        return ()

    def _own(self, concept: int, score: float, how: str) -> list[Accepted]:
        return [Accepted(term, score, how) for term in self.terms_of.get(concept, ())]


class TourismCoverage(Coverage):
    """The coverage of the bundled ontology, which also has themes, conditions on tags, and looser links to terms."""

    def __init__(self, lexicon: Lexicon, links: Sequence[Links], places: Places) -> None:
        super().__init__(lexicon.ontology, [each.own for each in links], places, lexicon.wordnet)
        self._lexicon, self._links, self._numbers = lexicon, links, places.vocabulary.numbers
        self.below, self.is_tag, self.catch_alls = lexicon.below, lexicon.is_tag, lexicon.catch_alls
        self.features, self.is_kind = lexicon.features, lexicon.is_kind
        self._listed_in = _inverted(each.listed for each in links)
        self._kinds_of = _inverted(each.broader for each in links)
        self.stops = {term for concept in self.below("Transport") for term in self.terms_of.get(concept, ())}

    def named(self, phrase: str) -> list[int]:
        return self._lexicon.named(phrase, typed=True)

    def unlinked(self) -> tuple[list[int], list[int]]:
        """The terms with no precise concept, which match by their words: free-form ones, and unusual OSM tags."""
        vague, terms = self.catch_alls | self.below("Theme"), self._places.vocabulary.terms
        rest = [term for term, concepts in enumerate(self.concepts_of) if vague.issuperset(concepts)]
        words = [term for term in rest if not self.is_tag(terms[term])]
        return words, [term for term in rest if self.concepts_of[term] and self.is_tag(terms[term])]

    def terms_below(self, concepts: Iterable[int]) -> set[int]:
        """The terms that are linked to any of the concepts, in any way."""
        tables = self.terms_of, self._listed_in, self._kinds_of
        return {term for concept in concepts for table in tables for term in table.get(concept, ())}

    def is_name_word(self, term: int) -> bool:
        """Whether the term's places have nothing but the words of their names for terms."""
        places = (self._places[row] for row in self._places.having(term).tolist())
        return all(word in (place.name or "").lower() for place in places for word in place.terms)

    def leads_to(self, concept: int) -> Iterable[int]:
        return self.ontology.related(concept)

    def _accepted(self, concept: int) -> list[Accepted]:
        found = super()._accepted(concept)
        # A related kind serves, but a loose link to one does not: "doctor" takes a clinic, not an "abortion clinic".
        is_theme = concept in self.below("Theme")
        return [each for each in found if is_theme or each.how != "theme" or each.score >= LIKELY]

    def _own(self, concept: int, score: float, how: str) -> list[Accepted]:
        found = super()._own(concept, score, how)
        # A "park and garden" serves for a park only if no category is "park" alone.
        if concept in self._listed_in and all(self.is_name_word(each.term) for each in found):
            found += [Accepted(term, score * LIKELY, how) for term in self._listed_in[concept]]
        narrower = "narrower" if how == "label" else how
        found += [Accepted(term, score * LIKELY, narrower) for term in self._kinds_of.get(concept, ())]
        if how != "label" or concept not in self.below("Cuisine"):
            found = [each for each in found if not (self._links[each.term].loose and self.is_name_word(each.term))]
        for tag, condition in self._lexicon.conditions.get(concept, ()):
            if tag in self._numbers and len(rows := self._meeting(self._places.having(self._numbers[tag]), condition)):
                if condition == CHRISTIAN and 0 < (is_church := are_churches(self._places, rows)).sum() < len(rows):
                    found.append(Accepted(self._numbers[tag], score * MEETING_ROOMS, how, rows[~is_church]))
                    rows = rows[is_church]
                found.append(Accepted(self._numbers[tag], score, how, rows))
        return found

    def _meeting(self, rows: NDArray[np.int32], condition: str) -> NDArray[np.int32]:
        """The rows that have a second tag, any name (`name=*`), or a word in a name (`name~art`)."""
        if not condition.startswith("name"):
            return (
                np.intersect1d(rows, self._places.having(self._numbers[condition]))
                if condition in self._numbers
                else rows[:0]
            )
        return self._places.named_with(condition.partition("~")[2], among=rows)


def _inverted(concepts_of: Iterable[Sequence[int]]) -> dict[int, list[int]]:
    terms_of: dict[int, list[int]] = {}
    for term, concepts in enumerate(concepts_of):
        for concept in concepts:
            terms_of.setdefault(concept, []).append(term)
    return terms_of
