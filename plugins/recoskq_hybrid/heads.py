"""The kind of place that a longer term is a sort of: "catholic church", "Pfarrkirche", "iglesia parroquial"."""

import functools
from collections.abc import Iterator

from recoskq_hybrid.lexicon import Lexicon
from recoskq_hybrid.words import LOOSE_HEADS, MANY_SENSES, endings, forms
from recoskq_taxonomies.outline import HIDDEN
from recoskq_taxonomies.phrases import is_nearby, is_negated

# A shorter end of a word is too often chance, as in "Hamburg".
_SHORTEST_HEAD, _SHORTEST_MODIFIER = 5, 3

# These mark a phrase as Spanish or French.
_OF = frozenset(("de", "del", "du", "des"))


class Heads:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, self._ontology, self._wordnet = lexicon, lexicon.ontology, lexicon.wordnet

    def kinds(self, phrase: str) -> list[int]:
        if " " not in phrase:
            return self._of_compound(phrase)
        kinds = next(filter(None, self._readings(phrase)), [])
        return kinds if kinds and not (is_negated(phrase) or is_nearby(phrase)) else []

    def _readings(self, phrase: str) -> Iterator[list[int]]:
        """Longest head first. Spanish and French put the kind first, and English and German put it last."""
        words = phrase.split()
        has_of = not _OF.isdisjoint(words)
        for end in range(min(len(words) - 1, 4), 0, -1):
            kinds = self._kinds(" ".join(words[:end]), {"es", "fr"})
            if kinds and (has_of or not all(len(word) < 4 or self._wordnet.is_word(word) for word in words)):
                yield kinds
        if not has_of:
            yield from (self._kinds(ending, {"en", "de"}) for ending in endings(phrase))

    def _of_compound(self, word: str) -> list[int]:
        """German writes a kind and what qualifies it as one word."""
        for head in self._german.get(word[-_SHORTEST_HEAD:], ()):
            if word.endswith(head) and len(word) - len(head) >= _SHORTEST_MODIFIER:
                return [] if self._wordnet.is_phrase(word) else self._kinds(head, {"de"})
        return []

    def _kinds(self, head: str, languages: set[str]) -> list[int]:
        if not (concepts := list(filter(self._is_kind, self._lexicon.named(head)))):
            return []
        labels = (label for form in forms(head) for label in self._ontology.labelled(form))
        spoken = {language for concept, language, rank in labels if concept in concepts and rank != HIDDEN}
        if (spoken and spoken.isdisjoint(languages)) or not LOOSE_HEADS.isdisjoint(forms(head)):
            return []
        return [concept for concept in concepts if "en" not in spoken or self._is_sure(head, concept)]

    def _is_sure(self, head: str, concept: int) -> bool:
        """A "radio station" is no train station, and a "sightseeing boat" no boat shop."""
        senses = len(self._wordnet.senses(head))
        if self._lexicon.short_name(concept).split()[-1] in forms(head):
            return senses < MANY_SENSES
        return senses < 3 and (" " in head or concept not in self._lexicon.below("Shopping"))

    def _is_kind(self, concept: int) -> bool:
        """No theme, group, feature or sport: "table tennis" is no tennis."""
        below = self._lexicon.below
        tagged = any(not tag.startswith("sport=") for tag in self._ontology.notations(concept))
        return (tagged and concept not in below("FeatureOfAPlace")) or concept in below("Accommodation")

    @functools.cached_property
    def _german(self) -> dict[str, list[str]]:
        """German labels and their plurals in -n, by their last letters, longest first."""
        words = {text for text, language in self._lexicon.visible if language == "de" and len(text) >= _SHORTEST_HEAD}
        heads: dict[str, list[str]] = {}
        for head in sorted(words | {f"{word}n" for word in words if word.endswith("e")}, key=len, reverse=True):
            heads.setdefault(head[-_SHORTEST_HEAD:], []).append(head)
        return heads
