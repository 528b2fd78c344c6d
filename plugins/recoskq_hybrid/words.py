"""The forms that a folded phrase can take and still mean the same."""

import re

from recoskq_taxonomies.plurals import singulars
from recoskq_taxonomies.wordnet import WordNet

# A last word that adds nothing to the words before it: "sushi place", "shoe store", "legal services".
_EMPTY_HEAD = re.compile(r" (place|spot|joint|venue|facility|facilities|service|services|shop|store|centre|center)s?$")


def forms(phrase: str, wordnet: WordNet | None = None) -> list[str]:
    """The phrase, then its singulars and plurals. WordNet adds the irregular ones."""
    found = [phrase]
    if len(phrase) > 2:
        found += [singular for singular in singulars(phrase) if len(singular) > 2]
        found += [re.sub("(?<=[^aeiou])y$", "ie", phrase) + ("es" if re.search("(s|x|ch|sh)$", phrase) else "s")]
    if wordnet:
        found += wordnet.lemmas(phrase)
    return list(dict.fromkeys(found))


def without_empty_head(phrase: str) -> str | None:
    shorter = _EMPTY_HEAD.sub("", phrase)
    return shorter if shorter != phrase else None
