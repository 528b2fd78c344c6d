"""Reads a phrase as a label in other words: without what adds nothing, as a synonym, or with a typo mended."""

import itertools

from recoskq import is_filler
from recoskq_hybrid.by_label import ByLabel
from recoskq_hybrid.knowledge import Knowledge
from recoskq_hybrid.reading import LIKELY, Reading
from recoskq_hybrid.words import forms, without_empty_head


class ByRewording:
    def __init__(self, knowledge: Knowledge, labels: ByLabel) -> None:
        self._knowledge, self._labelled, self._known = knowledge, labels.labelled, labels.known

    def trimmed(self, phrase: str) -> Reading | None:
        """The phrase with another word for a shop, or with no such word."""
        if not (shorter := without_empty_head(phrase)):
            return None
        if phrase.removesuffix("s").endswith((" shop", " store")):
            others = (f"{form} {head}" for form in forms(shorter) for head in ("shop", "store"))
            if reading := next(filter(None, map(self._labelled, others)), None):
                return reading
            # A "zoo shop" is no zoo.
            reading = self._known(shorter)
            return reading if reading and self._sells(reading) else None
        return self._known(shorter)

    def _sells(self, reading: Reading) -> bool:
        tourism = self._knowledge.tourism
        sellers = tourism.below("Shopping") | tourism.below("Food")
        return all(coverage is not tourism or concept in sellers for coverage, concept in reading.concepts)

    def after_filler(self, phrase: str) -> Reading | None:
        """The wish in "something for the kids". To the model, that is much like children's clothes."""
        rest = " ".join(itertools.dropwhile(is_filler, phrase.split()))
        return self._known(rest) or self.trimmed(rest) if rest and rest != phrase else None

    def synonym(self, phrase: str) -> Reading | None:
        """Another word for the same thing: the commonest sense of both."""
        wordnet = self._knowledge.wordnet
        for lemma in wordnet.lemmas(phrase):
            for sense in wordnet.senses(lemma)[:1]:
                for word in wordnet.words(sense):
                    if wordnet.senses(word)[:1] == [sense] and (reading := self._labelled(word)):
                        return reading.through("synonym", LIKELY)
        return None

    def misspelt(self, phrase: str) -> Reading | None:
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        knowledge = self._knowledge
        if len(phrase) < 4 or knowledge.is_english(phrase) or knowledge.is_search_term(phrase):
            return None
        # People rarely get the first letter wrong, and nonsense comes close to fewer words this way.
        choices = knowledge.likeness.by_initial.get(phrase[0], [])
        found = process.extract(
            phrase, choices, scorer=OSA.distance, score_cutoff=1 if len(phrase) < 9 else 2, limit=20
        )
        readings = (self._labelled(spelling) for spelling, _, _ in found if len(spelling) > 3)
        reading = next(filter(None, readings), None)
        return reading and reading.through("spelling", LIKELY)
