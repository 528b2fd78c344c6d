"""An ontology laid over a data set: which of the data's terms and places each concept covers."""

import copy
import functools
from collections import defaultdict
from collections.abc import Iterable
from typing import Self

import numpy as np
from numpy.typing import NDArray

from recoskq import Accepted, Places, fold
from recoskq_hybrid.words import forms, without_empty_head
from recoskq_taxonomies.ontology import Ontology
from recoskq_taxonomies.outline import HIDDEN
from recoskq_taxonomies.phrases import shorter_names
from recoskq_taxonomies.wordnet import WordNet

# A theme's kinds score below a label, since each is only one way to satisfy it.
THEME_SCORE = 0.9

# For a term that only lists or rewords the concept: a "park and garden" may be either. It counts if no term is its own.
_LISTED_SCORE = 0.9

# The values of these keys name kinds of place. Other keys' values only qualify one, as `clothes=children` does.
_KIND_KEYS = {"amenity", "tourism", "shop", "leisure", "historic", "craft", "healthcare"}

_MANY_SENSES = 4


class Coverage:
    """For a team's own ontology, whose terms are found as the `ontology` similarity finds them."""

    def __init__(self, ontology: Ontology, places: Places, wordnet: WordNet) -> None:
        self.ontology, self._places, self._wordnet = ontology, places, wordnet
        self.terms_of: dict[int, list[int]] = defaultdict(list)
        self.concepts_of = [
            self._link(term, label)
            for term, label in zip(places.vocabulary.terms, places.vocabulary.labels, strict=True)
        ]
        for term, concepts in enumerate(self.concepts_of):
            for concept in concepts:
                self.terms_of[concept].append(term)
        self.accepted = functools.lru_cache(maxsize=1 << 12)(self._accepted)

    def with_places(self, places: Places) -> Self:
        """The coverage of other places that have the same vocabulary."""
        other = copy.copy(self)
        other._places, other.accepted = places, functools.lru_cache(maxsize=1 << 12)(other._accepted)
        return other

    def _link(self, term: str, label: str) -> list[int]:
        return self.ontology.of_term(term)

    def named(self, phrase: str, irregular: bool = True) -> list[int]:
        """The concepts that have a form of the folded phrase as a label."""
        for form in forms(phrase, self._wordnet if irregular else None):
            if (labels := self.ontology.labelled(form)) and (concepts := self._choose(form, labels)):
                return list(dict.fromkeys(concepts))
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

    def _choose(self, form: str, labels: list[tuple[int, str, int]]) -> list[int]:
        best = min(rank for _, _, rank in labels)
        return [concept for concept, _, rank in labels if rank == best]

    def _accepted(self, concept: int) -> list[Accepted]:
        """The concept's own terms, those of narrower concepts, and those that its themes lead to."""
        below = self.ontology.taxonomy.descendants(concept).tolist()
        found = [each for other in below for each in self._own(other, 1.0, "label" if other == concept else "narrower")]
        for kind in self._leads_to(concept):
            for other in self.ontology.taxonomy.descendants(kind).tolist():
                found += self._own(other, THEME_SCORE, "theme")
        return found

    def _leads_to(self, concept: int) -> Iterable[int]:
        """In a thesaurus, `skos:related` means "see also", which is no answer."""
        return ()

    def _own(self, concept: int, score: float, how: str) -> list[Accepted]:
        return [Accepted(term, score, how) for term in self.terms_of.get(concept, ())]


class TourismCoverage(Coverage):
    """For the bundled ontology, whose notations are tags or conditions on a place: see its kinds.txt."""

    def __init__(self, ontology: Ontology, places: Places, wordnet: WordNet) -> None:
        self._by_tag: dict[str, list[int]] = defaultdict(list)
        self._conditions: dict[int, list[list[str]]] = defaultdict(list)
        for concept in range(len(ontology.iris)):
            for notation in ontology.notations(concept):
                if "+" in notation:
                    self._conditions[concept].append(notation.split("+"))
                else:
                    self._by_tag[notation].append(concept)
        self._numbers = {term: number for number, term in enumerate(places.vocabulary.terms)}
        self.catch_alls = {
            concept for tag, concepts in self._by_tag.items() if tag.endswith("=*") for concept in concepts
        }
        conditions = (tag for each in self._conditions.values() for tags in each for tag in tags)
        self._keys = {tag.partition("=")[0] for tag in (*self._by_tag, *conditions)}
        self.below = functools.cache(self._below)
        self._listed_in: dict[int, list[int]] = defaultdict(list)
        super().__init__(ontology, places, wordnet)
        for term, label in enumerate(places.vocabulary.labels):
            if not self.concepts_of[term] and not self.is_tag(label.term):
                names = [*shorter_names(label), *self._synonyms(fold(label))]
                for concept in {concept for name in names for concept in self._link_words(name)}:
                    self._listed_in[concept].append(term)

    def _synonyms(self, phrase: str) -> list[str]:
        """Other words for it, if it can mean only one thing: "horseback riding" for "equitation"."""
        senses = self._wordnet.senses(phrase)
        words = self._wordnet.words(senses[0]) if len(senses) == 1 else []
        return [word for word in words if self._wordnet.senses(word)[:1] == senses[:1]]

    def _listing(self, phrase: str) -> list[int]:
        """This ontology has a label for each thing that it means."""
        return []

    def _below(self, local_name: str) -> set[int]:
        concept = next(number for number, iri in enumerate(self.ontology.iris) if iri.endswith(f"#{local_name}"))
        return set(self.ontology.taxonomy.descendants(concept).tolist())

    def is_tag(self, term: str) -> bool:
        """Whether the term has one of OpenStreetMap's keys. Any other term is taken by its words."""
        return "=" in term and term.partition("=")[0] in self._keys

    def _link(self, term: str, label: str) -> list[int]:
        key, _, value = term.partition("=")
        if not self.is_tag(term):
            return self._link_words(fold(label))
        if concepts := self._by_tag.get(f"{key}={fold(value).replace(' ', '_')}") or self._by_tag.get(term):
            return concepts
        if fold(value) == "no":
            return []
        others = self._by_tag.get(f"{key}=*", [])
        if key not in _KIND_KEYS or value == "yes":
            return others
        # A mapper's own value, such as `shop=hats`. A shop is never what its bare value names.
        phrase = f"{fold(label)} shop" if key == "shop" else fold(label)
        return self.named(phrase, irregular=False) or self._shops(key, fold(label)) or others

    def _link_words(self, phrase: str) -> list[int]:
        """A free-form term's concepts: by its label, less an empty last word, or as a feature and a kind."""
        for words in filter(None, (phrase, without_empty_head(phrase))):
            if concepts := self.named(words, irregular=False):
                concepts = [concept for concept in concepts if self._is_plain(words, concept)]
                # A "steakhouse" is a restaurant too. A "juice bar" is not, and "mexican" may describe anything.
                serves = any(
                    each in self.below("Cuisine") and words != fold(self.ontology.name(each)) for each in concepts
                )
                return concepts + (
                    self._by_tag["amenity=restaurant"] if serves and not words.endswith((" bar", " shop")) else []
                )
        first, _, rest = phrase.partition(" ")
        kinds = self.named(rest, irregular=False) if rest else []
        features = self.below("FeatureOfAPlace").intersection(self.named(first, irregular=False)) if kinds else set()
        return [*features, *kinds] if features else []

    def _is_plain(self, term: str, concept: int) -> bool:
        """A visitor who asks for "mass" wants a church, but a place that this word describes may be anything."""
        if concept in self.below("Theme") or fold(self.ontology.name(concept)) in forms(term):
            return True
        return len(self._wordnet.senses(term)) < _MANY_SENSES

    def _shops(self, key: str, phrase: str) -> list[int]:
        concepts = self.named(phrase, irregular=False) if key == "shop" else []
        return [
            concept for concept in concepts if any(tag.startswith("shop=") for tag in self.ontology.notations(concept))
        ]

    def _choose(self, form: str, labels: list[tuple[int, str, int]]) -> list[int]:
        """No loose search terms. English first, and nothing else for an English word: "pain" is no bread."""
        labels = [label for label in labels if label[2] != HIDDEN]
        if english := [concept for concept, language, _ in labels if language == "en"]:
            return english
        return [] if not labels or self._is_everyday(form) else [concept for concept, _, _ in labels]

    def _is_everyday(self, word: str) -> bool:
        """WordNet also has rare words, such as the tree "kino" and the verb "geld"."""
        return len(self._wordnet.senses(word)) > 2

    def _leads_to(self, concept: int) -> Iterable[int]:
        return self.ontology.related(concept)

    def _own(self, concept: int, score: float, how: str) -> list[Accepted]:
        found = super()._own(concept, score, how) or [
            Accepted(term, score * _LISTED_SCORE, how) for term in self._listed_in.get(concept, ())
        ]
        for tag, condition in self._conditions.get(concept, ()):
            if tag in self._numbers and len(rows := self._meeting(self._places.having(self._numbers[tag]), condition)):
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
