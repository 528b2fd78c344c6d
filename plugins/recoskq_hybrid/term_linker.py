"""Links a term of any data to the bundled ontology's concepts, in English, Spanish, French and German."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from recoskq import Label, fold
from recoskq_hybrid.broader_kinds import BroaderKinds
from recoskq_hybrid.tourism_lexicon import Lexicon
from recoskq_hybrid.word_forms import LOOSE_HEADS, MANY_SENSES, forms, without_empty_head
from recoskq_taxonomies import HIDDEN, shorter_names

# The values of these keys name kinds of place. Other keys' values only qualify one, as `clothes=children` does.
_KIND_KEYS = {"amenity", "tourism", "shop", "leisure", "historic", "craft", "healthcare"}

# A label of up to this many letters, with a plural ending, is as likely to be an unrelated word.
_CLIPPED = 3


class Links(NamedTuple):
    """The concepts that one term is linked to, by the kind of link."""

    own: Sequence[int] = ()  # the term is a label or a tag of these
    listed: Sequence[int] = ()  # the term only lists or rewords these: a "park and garden" may be either
    broader: Sequence[int] = ()  # the term is a kind of these, as a "Pfarrkirche" is of church
    loose: bool = False  # whether the links hold only if the term is a category, and not a word of a name


_NONE = Links()


class Linker:
    """Links terms to concepts. It remembers the last vocabulary's links, so after a change only new terms cost time."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, self._wordnet, self._below = lexicon, lexicon.wordnet, lexicon.below
        self._broader = BroaderKinds(lexicon)
        self._links: dict[str, Links] = {}

    def link(self, labels: Sequence[Label]) -> list[Links]:
        known = self._links
        links = [known.get(label.term) or self._link(label) for label in labels]
        self._links = {label.term: each for label, each in zip(labels, links, strict=True)}
        return links

    def _link(self, label: Label) -> Links:
        if self._lexicon.is_tag(label.term):
            return Links(self._of_tag(label))
        phrase = fold(label)
        if own := self._of_words(phrase):
            return Links(
                own, loose=" " not in phrase and (self._is_loose(phrase, own[0]) or self._is_chance(label, own[0]))
            )
        # What is left of a label now has too many senses to be sure of, so it counts only as a category.
        named = [] if " " in phrase or phrase in LOOSE_HEADS else self._lexicon.named(phrase)
        if own := [concept for concept in named if self._is_tag_value(phrase, concept)]:
            return Links(own, loose=True)
        names = [*shorter_names(label), *self._synonyms(phrase)]
        listed = list(dict.fromkeys(concept for name in names for concept in self._of_words(name)))
        # The words that readers take from names and texts are in lower case, so a capital marks a category.
        listed = listed or [each for each in named if label.term[:1].isupper() or self._shares_a_sense(phrase, each)]
        broader = self._broader.kinds(phrase)
        # A German word in -en may be a town, such as "Neuenkirchen", so its link is loose.
        return Links((), listed, broader, bool(listed) or phrase.endswith("en")) if listed or broader else _NONE

    def _of_tag(self, label: Label) -> list[int]:
        by_tag, named = self._lexicon.by_tag, self._lexicon.named
        key, _, value = label.term.partition("=")
        if concepts := by_tag.get(f"{key}={fold(value).replace(' ', '_')}") or by_tag.get(label.term):
            return concepts
        if fold(value) == "no":
            return []
        others = by_tag.get(f"{key}=*", [])
        if key not in _KIND_KEYS or value == "yes":
            return others
        if key != "shop":
            return named(fold(label)) or others
        # An unusual value of `shop` says what is sold, so it must lead to a shop: `shop=boat` is not a boat.
        return named(f"{fold(label)} shop") or list(filter(self._is_shop, named(fold(label)))) or others

    def _is_shop(self, concept: int) -> bool:
        return any(tag.startswith("shop=") for tag in self._lexicon.ontology.notations(concept))

    def _of_words(self, phrase: str) -> list[int]:
        """A free-form term's concepts: by its label, less an empty last word, or as a feature and a kind."""
        if " " not in phrase:
            return self._of_label(self._closed.get(phrase, phrase))
        for words in filter(None, (phrase, without_empty_head(phrase))):
            if self._lexicon.named(words):
                return self._of_label(words)
        first, _, rest = phrase.partition(" ")
        kinds = self._lexicon.named(rest)
        features = self._below("FeatureOfAPlace").intersection(self._lexicon.named(first)) if kinds else set()
        return [*features, *kinds] if features else []

    def _of_label(self, words: str) -> list[int]:
        if not (concepts := self._lexicon.named(words)):
            return []
        concepts = [concept for concept in concepts if self._is_plain(words, concept)]
        # A "steakhouse" is a restaurant too. A "juice bar" is not, and "mexican" may describe anything.
        cuisines = self._below("Cuisine").intersection(concepts)
        serves = any(self._lexicon.names(each).isdisjoint(forms(words)) for each in cuisines)
        if serves and not words.endswith((" bar", " shop")):
            return concepts + self._lexicon.by_tag["amenity=restaurant"]
        return concepts

    def _is_plain(self, term: str, concept: int) -> bool:
        """Whether a term with this label clearly means the concept.

        The keyword "mass" asks for a church, but a place with the term "mass" may be anything.
        """
        name = self._lexicon.short_name(concept)
        if name in forms(term):
            return True
        if concept in self._below("Theme"):
            # "Paintings" are art, but "painting" is also a trade.
            return not term.endswith("ing") or bool(self._lexicon.labelled(term))
        # A word that ends the name, as "church" does "christian church", may have one sense more.
        ends_name = name.split()[-1] in set(forms(term)) - LOOSE_HEADS
        return len(self._wordnet.senses(term)) < MANY_SENSES - (not ends_name)

    def _is_tag_value(self, word: str, concept: int) -> bool:
        """Whether OpenStreetMap calls the kind so, as in `shop=toys`. Spreadsheets name their categories alike."""
        tags = (tag.partition("=") for tag in self._lexicon.ontology.notations(concept))
        return any(key in _KIND_KEYS and value in forms(word) for key, _, value in tags)

    def _shares_a_sense(self, word: str, concept: int) -> bool:
        """Whether the word can mean such a place itself, as "market" can a marketplace, and "mass" cannot a church."""
        own_senses = set(self._wordnet.senses(self._lexicon.short_name(concept)))
        return self._lexicon.is_kind(concept) and not own_senses.isdisjoint(self._wordnet.senses(word))

    def _is_loose(self, word: str, concept: int) -> bool:
        """Whether the word suggests the concept only as a category. In a name, "Baker" does not mean a bakery."""
        if concept in self._below("Cuisine"):
            senses = self._wordnet.senses(self._lexicon.short_name(concept))
            is_dish = not self._food.isdisjoint(self._wordnet.taxonomy.ancestors(*senses).tolist())
            return not is_dish and not self._lexicon.names(concept).isdisjoint(forms(word))
        by_association = concept in self._below("Theme") or concept in self._below("Shopping")
        return by_association and self._lexicon.names(concept).isdisjoint(forms(word))

    def _is_chance(self, word: str, concept: int) -> bool:
        """Whether it is a label only once folded or inflected: "Montana" is no mountain, and "Unis" no university."""
        folded = fold(word)
        ontology = self._lexicon.ontology
        labels = [(text.lower(), language) for text, language, rank in ontology.labels(concept) if rank != HIDDEN]
        if not (alike := [each for each in labels if fold(each[0]) in forms(folded)]) or word.lower() in dict(alike):
            return False
        if any(fold(text) == folded for text, _ in alike):
            return word.isascii() and self._wordnet.is_noun(folded)
        return all(len(text) <= _CLIPPED for text, _ in alike) and not self._wordnet.is_word(folded)

    @functools.cached_property
    def _food(self) -> set[int]:
        return set(self._wordnet.senses("food"))

    def _synonyms(self, phrase: str) -> list[str]:
        """The labels that are synonyms of a phrase with only one sense: "horseback riding" for "equitation"."""
        if not (self._wordnet.is_noun(phrase) or (phrase[-1:] == "s" and self._wordnet.is_noun(phrase[:-1]))):
            return []
        senses = self._wordnet.senses(phrase)
        words = self._wordnet.words(senses[0]) if len(senses) == 1 else []
        labels = (word for word in words if word != phrase and word in self._lexicon.ontology.spellings)
        return [word for word in labels if self._wordnet.senses(word)[:1] == senses[:1]]

    @functools.cached_property
    def _closed(self) -> dict[str, str]:
        """Labels of several words, as a tag or a slug writes them: "icecream"."""
        words = {text for text, _ in self._lexicon.visible}
        return {closed: text for text in sorted(words) if (closed := text.replace(" ", "")) not in words}
