"""The bundled ontology as a dictionary, which finds the concepts that a phrase names. It is the same for all data."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator

from recoskq import fold
from recoskq_hybrid.word_forms import foreign_singulars, forms
from recoskq_taxonomies import HIDDEN, Ontology, WordNet


class Lexicon:
    """The bundled ontology's concepts, by their labels and by their OpenStreetMap tags.

    A concept's notation is a tag, or a tag and a further condition joined by `+`. The ontology's kinds.txt lists them.
    """

    def __init__(self, ontology: Ontology, wordnet: WordNet) -> None:
        self.ontology, self.wordnet = ontology, wordnet
        self.by_tag: dict[str, list[int]] = defaultdict(list)
        self.conditions: dict[int, list[list[str]]] = defaultdict(list)
        for concept in range(len(ontology.iris)):
            for notation in ontology.notations(concept):
                if "+" in notation:
                    self.conditions[concept].append(notation.split("+"))
                else:
                    self.by_tag[notation].append(concept)
        self.catch_alls = {concept for tag, each in self.by_tag.items() if tag.endswith("=*") for concept in each}
        conditions = (tag for each in self.conditions.values() for tags in each for tag in tags)
        self._keys = {tag.partition("=")[0] for tag in (*self.by_tag, *conditions)}
        self.below = functools.cache(self._below)
        # Splitting a sentence asks about the same few words many times.
        self.named = functools.lru_cache(maxsize=1 << 12)(self._named)

    def is_tag(self, term: str) -> bool:
        """Whether the term has one of OpenStreetMap's keys. Any other term is taken by its words."""
        return "=" in term and term.partition("=")[0] in self._keys

    def is_kind(self, concept: int) -> bool:
        """Whether the concept is a kind of place, not a theme, group, feature or sport. Table tennis is not tennis."""
        tagged = any(not tag.startswith("sport=") for tag in self.ontology.notations(concept))
        return (tagged and concept not in self.below("FeatureOfAPlace")) or concept in self.below("Accommodation")

    def _named(self, phrase: str, typed: bool = False) -> list[int]:
        """The concepts that have a form of the folded phrase as a label. A `typed` keyword is tried in more forms."""
        if not typed and not all(len(word) < 2 or self.may_be_word(word) for word in phrase.split()):
            return []
        return next(filter(None, self._readings(phrase, typed)), [])

    def _readings(self, phrase: str, typed: bool) -> Iterator[list[int]]:
        yield from map(self.labelled, forms(phrase, self.wordnet if typed else None))
        for form, language in foreign_singulars(phrase):
            if (concepts := self.labelled(form, language)) and not self.wordnet.is_phrase(phrase):
                yield concepts

    def features(self, phrase: str) -> set[int]:
        """The cuisines, diets and the like that the phrase names. Splitting a sentence asks this very often."""
        if phrase[:3] not in self._feature_starts:
            return set()
        return self.below("FeatureOfAPlace").intersection(self.named(phrase, typed=True))

    @functools.cached_property
    def _feature_starts(self) -> set[str]:
        labels = (label for concept in self.below("FeatureOfAPlace") for label in self.ontology.labels(concept))
        return {fold(text)[:3] for text, _, rank in labels if rank != HIDDEN}

    def labelled(self, text: str, *languages: str) -> list[int]:
        """The concepts with this visible label. English labels win.

        A common English word matches no foreign label, so "pain" does not find the French for bread.
        """
        if text not in self.ontology.spellings:
            return []
        labels = [(concept, language) for concept, language, rank in self.ontology.labelled(text) if rank != HIDDEN]
        if languages and not any(language in languages for _, language in labels):
            return []
        english = [concept for concept, language in labels if language == "en"]
        if english or not labels or not self._is_rare(text):
            return list(dict.fromkeys(english))
        return list(dict.fromkeys(concept for concept, _ in labels))

    def _is_rare(self, text: str) -> bool:
        """Whether the text is at most a rare English word, as the tree "kino" and the cloth "chino" are."""
        return len(self.wordnet.senses(text)) <= 2

    @functools.cached_property
    def visible(self) -> list[tuple[str, str]]:
        return self.ontology.visible_spellings()

    def may_be_word(self, word: str) -> bool:
        """A quick test of whether the word can be a form of a word in any label. It saves looking up all its forms."""
        return not self._stems.isdisjoint((word, word[:-1], word[:-2], word[:-3]))

    @functools.cached_property
    def _stems(self) -> set[str]:
        words = {word for text, _ in self.visible for word in (*text.split(), text.replace(" ", ""))}
        stems = {word[:-1] for word in words} | {word[:-2] for word in words if word.endswith(("um", "an"))}
        return {word for word in words | stems if len(word) > 1}

    def short_name(self, concept: int) -> str:
        """The English name, folded, without what only tells a mapper how to draw it: "school" for "school grounds"."""
        return re.sub(" (area|grounds|entrance)$", "", fold(self.ontology.name(concept)))

    def names(self, concept: int) -> set[str]:
        """The concept's preferred labels, folded."""
        return {fold(text) for text, _, rank in self.ontology.labels(concept) if rank == 0}

    def _below(self, local_name: str) -> set[int]:
        concept = next(number for number, iri in enumerate(self.ontology.iris) if iri.endswith(f"#{local_name}"))
        return set(self.ontology.taxonomy.descendants(concept).tolist())
