"""The forms that a folded phrase can take and still mean the same."""

import re
from collections.abc import Iterator

from recoskq_taxonomies import WordNet, singulars

# A last word that adds nothing to the words before it: "sushi place", "shoe store", "legal services".
_EMPTY_HEAD = re.compile(r" (place|spot|joint|venue|facility|facilities|service|services|shop|store|centre|center)s?$")

# Words that may stand between a kind and its feature: "cafe with wifi", "restaurante de sushi".
_LINK = re.compile(r"^(with|serving|con|del|de|du|avec|mit) ((a|an|una?|une) )?")
_LONGEST_HALF = 4

# An English word with this many senses says little by itself, as "club" and "station" do.
MANY_SENSES = 5

# Labels that often mean something else as the head of a phrase: a "poste de secours" is no post office.
LOOSE_HEADS = frozenset("building banco estacion fuente galeria plaza banque galerie poste garten platz".split())

# Plural endings of the other languages. Folding has already taken the umlaut off "Schlösser".
_SPANISH = re.compile(r"(?<=\w{2}[lnrd])es\b|(?<=\w{2}[aeiou])s\b")
_FRENCH = re.compile(r"(?<=\w{3})s\b|(?<=eau)x\b")
_GERMAN = {"een": "eum", "tren": "trum", "en": "", "er": "", "n": "", "e": ""}


def forms(phrase: str, wordnet: WordNet | None = None) -> list[str]:
    """The phrase, then its singulars and plurals. WordNet adds the irregular ones."""
    found = [phrase]
    if len(phrase) > 2:
        found += [singular for singular in singulars(phrase) if len(singular) > 2]
        stem = f"{phrase[:-1]}ie" if phrase[-1] == "y" and phrase[-2] not in "aeiou" else phrase
        found.append(stem + ("es" if phrase.endswith(("s", "x", "ch", "sh")) else "s"))
    # Most longer phrases are only a run of a sentence's words, and WordNet is slow to say so.
    if wordnet and (phrase.count(" ") < 2 or " of " in phrase):
        return list(dict.fromkeys(found + wordnet.lemmas(phrase)))
    return found


def foreign_singulars(phrase: str) -> Iterator[tuple[str, str]]:
    """What the phrase could be the plural of, and in which language. There, each of its words may be a plural."""
    if phrase.endswith(("e", "n", "er")):
        for ending, base in _GERMAN.items():
            stem = phrase.removesuffix(ending)
            if (
                stem != phrase
                and len(stem + base) > (3 if ending.endswith("n") else 4)
                and (ending != "n" or stem.endswith(("e", "er", "el")))
            ):
                yield stem + base, "de"
    if " " in phrase or phrase.endswith("es"):
        first, space, rest = phrase.partition(" ")
        for plural, language in ((_SPANISH, "es"), (_FRENCH, "fr")):
            yield plural.sub("", first) + space + rest, language
            yield re.sub(r"(?<!e)aux\b", "al", plural.sub("", phrase)), language


def endings(phrase: str) -> Iterator[str]:
    """The last words, which name what an English phrase is a kind of. Longest first."""
    words = phrase.split()
    for start in range(1, len(words)):
        # "Hall of fame" is no kind of fame.
        if words[start - 1] in ("of", "and", "&", "for", "or", "with", "in", "at", "und", "mit", "im", "am"):
            return
        yield " ".join(words[start:])


def halves(phrase: str) -> Iterator[tuple[str, str]]:
    """Each way to cut the phrase in two, in both orders."""
    words = phrase.split()
    for cut in range(1, min(len(words), _LONGEST_HALF + 1)):
        first, second = " ".join(words[:cut]), _LINK.sub("", " ".join(words[cut:]))
        yield from ((first, second), (second, first))


def without_empty_head(phrase: str) -> str | None:
    shorter = _EMPTY_HEAD.sub("", phrase)
    return shorter if shorter != phrase else None
