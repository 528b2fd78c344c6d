"""Reads a phrase as a label in other words: shortened, reordered, as a synonym, or with a typo corrected."""

import functools
import itertools
import re

from recoskq import fold, is_filler
from recoskq_hybrid.by_label import ByLabel
from recoskq_hybrid.data_knowledge import Knowledge
from recoskq_hybrid.match_scores import LIKELY
from recoskq_hybrid.reading import Reading, both
from recoskq_hybrid.word_forms import MANY_SENSES, forms, goods_of, without_empty_head
from recoskq_taxonomies import HIDDEN

_HEAD_FIRST = re.compile(r"(\w+) (?:for|of) (?:the |my |our )?(\w+)")
_SERVICE = re.compile(r"(rent|hire|fix|mend|repair|broken) (?:(?:an?|some|the|my|our|broken) )*(\w+)")
_HIRED = re.compile(
    r"(?:rent|hire|louer|location|alquilar|alquiler) (?:(?:an?|un[ae]?|des?) )?(\w+)"
    r"|(\w{3,}?) ?(?:rentals?|hire|mieten|verleih)"
)
_STAGE_PLAY = re.compile(r"(?:(?:see|watch|catch|go to) )?a play")
_FAULT = r"(?:broken|flat(?: t[iy]re)?|puncture|pinchazo|rot[oa]|(?:pneu )?creve|cassee?|en panne|platten|kaputt)"
_FAULTY = re.compile(
    rf"(\w+) (?:(?:is|has|got|with|a|esta|tiene|est|un|ist|hat|einen) )+{_FAULT}|{_FAULT} on (?:my|our|the) (\w+)"
)

# First letters that are misspelt because they sound like others, as in "farmacy".
_INITIALS = {"f": "ph", "k": "c", "s": "c"}

# Goods that shops sell: WordNet's word for each, and the ontology's. A kind of these goods scores _GENERALISED.
_GOODS = {
    **{goods: goods for goods in "bread candy cheese clothing cookware fabric flower footwear furniture".split()},
    **{goods: goods for goods in "jewelry liquor meat medication produce tool toy".split()},
    **{goods: goods for goods in ("household appliance", "musical instrument", "sports equipment")},
    "sports implement": "sports equipment",
}
_GENERALISED = 0.7


class ByRewording:
    """The steps that reword a folded phrase until it is a label."""

    def __init__(self, knowledge: Knowledge, labels: ByLabel) -> None:
        self._knowledge, self._labelled, self._known = knowledge, labels.labelled, labels.known

    def trimmed(self, phrase: str) -> Reading | None:
        """The phrase with "shop" and "store" exchanged, or without a last word such as "place" that adds nothing."""
        if not (goods := goods_of(phrase)):
            return self._known(shorter) if (shorter := without_empty_head(phrase)) else None
        others = (f"{form} {head}" for form in forms(goods) for head in ("shop", "store"))
        if reading := next(filter(None, map(self._labelled, others)), None):
            return reading
        # The goods alone must lead to a shop, or "zoo shop" would find a zoo.
        reading = self._known(goods)
        return reading if reading and self.sells(reading) else None

    def sells(self, reading: Reading) -> bool:
        tourism = self._knowledge.tourism
        sellers = tourism.below("Shopping") | tourism.below("Food")
        concepts = (concept for coverage, concept in reading.concepts if coverage is tourism)
        return all(sellers.issuperset(tourism.ontology.related(concept) or [concept]) for concept in concepts)

    def turned(self, phrase: str) -> Reading | None:
        """The phrase with its kind put last: "clothes for kids" as "kids clothes", "fix my watch" as "watch repair"."""
        if found := _HEAD_FIRST.fullmatch(phrase):
            kind, subject = found.groups()
        elif found := _SERVICE.fullmatch(phrase):
            kind, subject = "rental" if found[1] in ("rent", "hire") else "repair", found[2]
        elif found := _FAULTY.fullmatch(phrase):
            kind, subject = "repair", found[1] or found[2]
        else:
            # With an article, "play" means a play on stage.
            return self._labelled("drama") if _STAGE_PLAY.fullmatch(phrase) else None
        subjects = (*forms(subject), *(self._in_english(subject) if kind == "repair" else ()))
        return next(filter(None, (self._labelled(f"{form} {kind}") for form in subjects)), None)

    def _in_english(self, word: str) -> list[str]:
        tourism = self._knowledge.tourism
        labels = (label for concept in tourism.named(word) for label in tourism.ontology.labels(concept))
        return [fold(text) for text, language, rank in labels if language == "en" and rank != HIDDEN]

    def hired(self, phrase: str) -> Reading | None:
        """The places that have a thing and are rentals, for data that says each with a term of its own."""
        if not (found := _HIRED.fullmatch(phrase)) or not (rentals := self._labelled("rental")):
            return None
        subject = found[1] or found[2]
        thing = self._labelled(subject) or Reading(self._knowledge.free.narrower(subject))
        accepted = both(thing, rentals, self._knowledge.places).accepted
        return Reading(accepted) if accepted else None

    def after_filler(self, phrase: str) -> Reading | None:
        """The phrase without its opening filler. The model would take "something for the kids" for kids' clothes."""
        rest = " ".join(itertools.dropwhile(is_filler, phrase.split()))
        return self._known(rest) or self.trimmed(rest) if rest and rest != phrase else None

    def synonym(self, phrase: str) -> Reading | None:
        """A label whose commonest sense in WordNet is also the phrase's commonest sense."""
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
        if phrase[0] in _INITIALS and (reading := self._labelled(_INITIALS[phrase[0]] + phrase[1:])):
            return reading.through("spelling", LIKELY)
        # Other first letters are rarely mistyped. Requiring the same one also keeps nonsense from matching a label.
        choices = knowledge.likeness.by_initial.get(phrase[0], [])
        found = process.extract(
            phrase, choices, scorer=OSA.distance, score_cutoff=1 if len(phrase) < 9 else 2, limit=20
        )
        readings = (self._labelled(spelling) for spelling, _, _ in found if len(spelling) > 3)
        reading = next(filter(None, readings), None)
        return reading and reading.through("spelling", LIKELY)
