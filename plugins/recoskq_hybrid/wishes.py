"""Finds the keywords in one stretch of a sentence, such as "somewhere to leave my luggage".

Guessing at each word would send that visitor to a takeaway and a bag shop. So a stretch is either one
keyword as a whole, or its known words alone, less those that only describe another.
"""

import itertools

from recoskq import fold, is_determiner, is_filler
from recoskq_hybrid.interpreter import Interpreter
from recoskq_hybrid.reading import Reading

# How sure a guess at the whole must be to overrule a known word in it: one that is the object of a verb, as in
# "leave my luggage", or one that other words only describe, as in "dog friendly cafe".
_OVERRULES_OBJECT, _OVERRULES_HEAD = 0.6, 0.75

# Wishes by themselves, but verbs beside one other word: "watch football", "Kaffee trinken".
_VERBS = frozenset("watch play book eat drink comer beber manger boire essen trinken".split())

# What follows one of these describes the wish before it: "a gift for my daughter", "bar à tapas".
_DESCRIBING = frozenset("for of with para de del con pour du à avec für mit".split())

# What stands before one of these is who wishes: "the kids need a toilet".
_WISHING = frozenset("need needs want wants are".split())

# Before another word, these are only how much of it: "a glass of wine" is no wish for glasses.
_MEASURES = frozenset("glass cup bottle bowl plate bag box copa vaso taza verre tasse".split())

# With one of these, the thing is not to be bought, so its shop is no answer.
_SERVICES = frozenset(
    "fix mend repair rent hire arreglar reparar alquilar réparer louer reparieren mieten leihen ausleihen".split()
)


def keywords_of(words: list[str], interpreter: Interpreter) -> list[str]:
    content = [at for at, word in enumerate(words) if not is_filler(word)]
    inner = words[content[0] : content[-1] + 1]
    whole, is_list = " ".join(inner), len(inner) == len(content)
    nouns = sorted(set(content) - _verbs(words, content) - _measures(words, content))
    known = {at: reading for at in nouns if (reading := interpreter.sure(fold(words[at]), is_list))}
    if not known or (len(known) == 1 and not _SERVICES.isdisjoint(map(str.lower, inner))):
        return [whole]
    wished = known.keys() - _descriptions(words, known, interpreter)
    if len(known) == 1 and (guesses := interpreter.guesses.concepts(fold(whole), 1)):
        ((at, reading),) = known.items()
        is_head = at == (content[-1] if is_list else content[0])
        floor = _OVERRULES_HEAD if is_head else _OVERRULES_OBJECT
        if guesses[0].score >= floor and guesses[0][:2] not in reading.concepts:
            return [whole]
    # A word that means nothing at all stays, so that the answer reports it as unmatched.
    meaningless = {at for at in nouns if at not in known and not interpreter.has_meaning(fold(words[at]))}
    return [words[at] for at in sorted(wished | meaningless)]


def _verbs(words: list[str], content: list[int]) -> set[int]:
    plain = [at for at in content if words[at].lower() in _VERBS]
    if len(content) == 2 and len(plain) == 1:
        return set(plain)
    return {at for at in content[:-1] if is_determiner(words[at + 1]) and words[at + 1].lower() not in _DESCRIBING}


def _measures(words: list[str], content: list[int]) -> set[int]:
    return {at for at in content[:-1] if words[at].lower() in _MEASURES and words[at + 1].lower() in ("of", "de")}


def _descriptions(words: list[str], known: dict[int, Reading], interpreter: Interpreter) -> set[int]:
    """The known words that say more about a neighbour, and are no stop of their own."""
    found = set()
    for first, second in itertools.pairwise(known):
        between = [word.lower() for word in words[first + 1 : second]]
        if between and between[0] in _DESCRIBING:
            found.add(first if _narrows(known[second], known[first]) else second)
        elif between and between[0] in _WISHING:
            found.add(first)
        elif not between and first and is_determiner(words[first - 1]) and second + 1 not in known:
            # One article, one thing. English names it last ("a wine museum"), Spanish and French first.
            found.add(first if interpreter.knowledge.is_english(fold(words[second])) else second)
    return found


def _narrows(one: Reading, other: Reading) -> bool:
    """Whether the one picks from what the other covers, as in "shopping for shoes" and "fun for the kids"."""
    few, many = (
        {kind for each, concept in reading.concepts for kind in each.kinds(concept)} for reading in (one, other)
    )
    return len(few) < len(many) and 2 * len(few & many) > len(few)
