"""Finds the words of a sentence that could be wishes but play another role, such as a verb or a description.

The functions take the words in lower case, and return their positions.
"""

import itertools

from recoskq import fold, is_filler
from recoskq.toolkit import is_determiner
from recoskq_hybrid.data_knowledge import Knowledge
from recoskq_hybrid.reading import Reading

_VERBS = frozenset("watch play book".split())
_CONSUMING = frozenset("eat drink comer beber manger boire essen trinken".split())
_WISHING = frozenset("need needs want wants are".split())
_SEEKING = _WISHING | {"looking"}
_SERVICES = frozenset("fix mend repair rent hire arreglar reparar alquilar réparer louer reparieren mieten".split())
_MEASURES = frozenset("glass cup bottle bowl plate bag box copa vaso taza verre tasse glas flasche".split())
_DESCRIBING = frozenset("for of with para de del con pour du à avec für mit".split())
_ONE = frozenset("a an un una une".split())


def no_wishes(words: list[str], content: list[int]) -> set[int]:
    """The positions of verbs, as in "watch a film", and of measures, as in "a glass of wine"."""
    found = set()
    for at in content[:-1]:
        is_noun = at > 0 and is_determiner(words[at - 1])
        takes_object = is_determiner(words[at + 1]) and words[at + 1] not in _DESCRIBING
        is_verb = not is_noun and (takes_object or (words[at] in _VERBS and len(content) == 2))
        if is_verb or (words[at] in _MEASURES and (is_noun or words[at + 1] in ("of", "de"))):
            found.add(at)
    return found


def is_stage_play(words: list[str], at: int) -> bool:
    """Whether the word is the noun "play", and describes no other, as it does in "a play room"."""
    return words[at] == "play" and words[at - 1 : at] == ["a"] and all(map(is_filler, words[at + 1 : at + 2]))


def asks_for_service(words: list[str]) -> bool:
    """Whether a thing is to be mended or hired, so that its shop is no answer."""
    return not _SERVICES.isdisjoint(words)


def trailing(words: list[str], wish: int) -> set[int]:
    """The positions from a word such as "for" or "with" to the end, which only say more about the wish."""
    start = next((at for at in range(wish, len(words)) if words[at] in _DESCRIBING), len(words))
    return set(range(start, len(words)))


def descriptions(words: list[str], known: dict[int, Reading], knowledge: Knowledge) -> set[int]:
    """The known words that say more about a neighbour, and are no stop of their own."""

    def kinds(at: int) -> set[int]:
        concepts = (concept for coverage, concept in known[at].concepts if coverage is knowledge.tourism)
        return {kind for concept in concepts for kind in knowledge.tourism.kinds(concept)}

    found = set()
    for first, second in itertools.pairwise(known):
        after = words[first + 1]
        if after in _DESCRIBING and _SEEKING.isdisjoint(words[first:second]):
            # The wish is the first word in "a gift for my daughter", but the narrower second in "shopping for shoes".
            found.add(first if _narrows(kinds(second), kinds(first)) else second)
        elif after in _WISHING or words[first].endswith(" friendly"):
            # The first word says who the place is for: "the kids need a toilet", "a family friendly hotel".
            found.add(first)
        elif second == first + 1 and first > 0 and words[first - 1] in _ONE and second + 1 not in known:
            # Two words after one article are one thing. English names it last ("a wine museum"), and French first.
            found.add(first if knowledge.is_english(fold(words[second])) else second)
        elif len(known) == 2 and (words[first] in _CONSUMING) != (words[second] in _CONSUMING):
            # A verb of eating or drinking is no wish beside the food: "Kaffee trinken" does not also ask for a bar.
            verb, other = (first, second) if words[first] in _CONSUMING else (second, first)
            if kinds(other) & knowledge.tourism.below("FoodAndDrink"):
                found.add(verb)
    return found


def _narrows(few: set[int], many: set[int]) -> bool:
    """Whether the first set is the smaller, and most of it lies within the second."""
    return len(few) < len(many) and 2 * len(few & many) > len(few)
