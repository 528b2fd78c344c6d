"""Finds the broader kind of a longer term: "catholic church", "Pfarrkirche" and "iglesia parroquial" are churches.

The word that names the kind is called the head of the term, and the rest is its modifier.
"""

import functools
from collections.abc import Iterator

from recoskq_hybrid.tourism_lexicon import Lexicon
from recoskq_hybrid.word_forms import LOOSE_HEADS, MANY_SENSES, endings, forms
from recoskq_taxonomies import HIDDEN, is_nearby, is_negated

# A shorter ending is too often a label by chance, as "burg" is in "Hamburg".
_SHORTEST_HEAD, _SHORTEST_MODIFIER = 5, 3

# These mark a phrase as Spanish or French.
_OF = frozenset(("de", "del", "du", "des"))


class BroaderKinds:
    """Finds the concepts that a term is a kind of, by looking its head up in the bundled ontology."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, self._ontology, self._wordnet = lexicon, lexicon.ontology, lexicon.wordnet

    def kinds(self, phrase: str) -> list[int]:
        if " " not in phrase:
            return self._of_compound(phrase)
        kinds = next(filter(None, self._readings(phrase)), [])
        return kinds if kinds and not (is_negated(phrase) or is_nearby(phrase)) else []

    def _readings(self, phrase: str) -> Iterator[list[int]]:
        """The kinds of each possible head, longest first. It comes first in Spanish and French, and otherwise last."""
        words = phrase.split()
        has_of = not _OF.isdisjoint(words)
        for end in range(min(len(words) - 1, 4), 0, -1):
            kinds = self._kinds(" ".join(words[:end]), {"es", "fr"})
            if kinds and (has_of or not all(len(word) < 4 or self._wordnet.is_word(word) for word in words)):
                yield kinds
        if not has_of:
            yield from (self._kinds(ending, {"en", "de"}) for ending in endings(phrase))

    def _of_compound(self, word: str) -> list[int]:
        """The kinds of a German compound, which joins the modifier and the head into one word."""
        for head in self._german.get(word[-_SHORTEST_HEAD:], ()):
            if word.endswith(head) and len(word) - len(head) >= _SHORTEST_MODIFIER:
                return [] if self._wordnet.is_phrase(word) else self._kinds(head, {"de"})
        return []

    def _kinds(self, head: str, languages: set[str]) -> list[int]:
        if not (concepts := list(filter(self._lexicon.is_kind, self._lexicon.named(head)))):
            return []
        labels = (label for form in forms(head) for label in self._ontology.labelled(form))
        spoken = {language for concept, language, rank in labels if concept in concepts and rank != HIDDEN}
        if (spoken and spoken.isdisjoint(languages)) or not LOOSE_HEADS.isdisjoint(forms(head)):
            return []
        return [concept for concept in concepts if "en" not in spoken or self._is_sure(head, concept)]

    def _is_sure(self, head: str, concept: int) -> bool:
        """Whether an English head has few enough senses to trust. A "radio station" is not a train station."""
        senses = len(self._wordnet.senses(head))
        if self._lexicon.short_name(concept).split()[-1] in forms(head):
            return senses < MANY_SENSES
        return senses < 3 and (" " in head or concept not in self._lexicon.below("Shopping"))

    @functools.cached_property
    def _german(self) -> dict[str, list[str]]:
        """German labels and their plurals in -n, by their last letters, longest first."""
        words = {text for text, language in self._lexicon.visible if language == "de" and len(text) >= _SHORTEST_HEAD}
        heads: dict[str, list[str]] = {}
        for head in sorted(words | {f"{word}n" for word in words if word.endswith("e")}, key=len, reverse=True):
            heads.setdefault(head[-_SHORTEST_HEAD:], []).append(head)
        return heads
