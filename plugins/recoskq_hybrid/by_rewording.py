"""Reads a phrase as a label in other words: without what adds nothing, as a synonym, or with a typo mended."""

import functools
import itertools
import re

from recoskq import is_filler
from recoskq_hybrid.by_label import ByLabel
from recoskq_hybrid.knowledge import Knowledge
from recoskq_hybrid.reading import LIKELY, Reading
from recoskq_hybrid.words import MANY_SENSES, forms, goods_of, without_empty_head

_HEAD_FIRST = re.compile(r"(\w+) (?:for|of) (?:the |my |our )?(\w+)")
_SERVICE = re.compile(r"(rent|hire|fix|mend|repair|broken) (?:(?:an?|some|the|my|our|broken) )*(\w+)")

# What shops sell, as WordNet and as the ontology call it, and the score of what WordNet has below it.
_GOODS = {
    **{goods: goods for goods in "bread candy cheese clothing cookware fabric flower footwear furniture".split()},
    **{goods: goods for goods in "jewelry liquor meat medication produce tool toy".split()},
    **{goods: goods for goods in ("household appliance", "musical instrument", "sports equipment")},
    "sports implement": "sports equipment",
}
_GENERALISED = 0.7


class ByRewording:
    def __init__(self, knowledge: Knowledge, labels: ByLabel) -> None:
        self._knowledge, self._labelled, self._known = knowledge, labels.labelled, labels.known

    def trimmed(self, phrase: str) -> Reading | None:
        """The phrase with another word for a shop, or with no such word."""
        if not (goods := goods_of(phrase)):
            return self._known(shorter) if (shorter := without_empty_head(phrase)) else None
        others = (f"{form} {head}" for form in forms(goods) for head in ("shop", "store"))
        if reading := next(filter(None, map(self._labelled, others)), None):
            return reading
        # A "zoo shop" is no zoo.
        reading = self._known(goods)
        return reading if reading and self.sells(reading) else None

    def sells(self, reading: Reading) -> bool:
        tourism = self._knowledge.tourism
        sellers = tourism.below("Shopping") | tourism.below("Food")
        concepts = (concept for coverage, concept in reading.concepts if coverage is tourism)
        return all(sellers.issuperset(tourism.ontology.related(concept) or [concept]) for concept in concepts)

    def turned(self, phrase: str) -> Reading | None:
        """With the kind last: "clothes for kids" as "kids clothes", and "fix my watch" as "watch repair"."""
        if found := _HEAD_FIRST.fullmatch(phrase):
            kind, subject = found.groups()
        elif found := _SERVICE.fullmatch(phrase):
            kind, subject = "rental" if found[1] in ("rent", "hire") else "repair", found[2]
        else:
            return None
        return next(filter(None, (self._labelled(f"{form} {kind}") for form in forms(subject))), None)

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

    def generalised(self, phrase: str) -> Reading | None:
        """A thing as the goods that a shop is known by: a "cardigan" is clothing, and "ricotta" is cheese."""
        wordnet = self._knowledge.wordnet
        if not 0 < len(senses := wordnet.senses(phrase)) < MANY_SENSES:
            return None
        goods = (self._goods[each] for each in wordnet.taxonomy.climb(senses[0]) if each in self._goods)
        reading = next(map(self._labelled, goods), None)
        return reading and reading.through("synonym", _GENERALISED)

    @functools.cached_property
    def _goods(self) -> dict[int, str]:
        return {self._knowledge.wordnet.senses(goods)[0]: label for goods, label in _GOODS.items()}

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
