"""Words that say nothing about a place, for picking terms out of the names and labels in a data set."""

import functools
import re

_NEGATIONS = frozenset(
    "no not nor without except excluding never sin ni salvo sans pas sauf ohne kein keine keinen nicht ausser".split()
)

# These are no fillers, since some are words of their own elsewhere: "Ei" is an egg in German.
_FURTHER_NEGATIONS = frozenset(
    """
    cannot neither keinem keiner keines aucun aucune ningún ninguna senza non nessun nessuna sem não nem zonder geen
    niet ilman ei eivät eikä bez nie без не нет
    """.split()
)

# English, Spanish, French and German.
_FILLERS = _NEGATIONS | frozenset(
    """
    - & + a about after all also an and any are around at be before beside but by can do for from has have here how i in
    is it its me my near next of on one or other our place some than that the then there this to too two us very we what
    where which who will with you
    al algo con de del después donde el en es está la las los lugar más mi mis muy o para pero por que un una unas
    unos y
    à au aux avec des du est et il je le les ma mais mes mon ne nous ou où pour près puis qui une
    aber das dem den der die ein eine einem einen einer für ich im ins ist mein meine mit oder und vom von wir wo zu
    zum zur
    """.split()
)


def is_filler(word: str) -> bool:
    """Whether the word only holds other words together, as "the" and "de" do."""
    return _plain(word) in _FILLERS


def is_negation(word: str) -> bool:
    """Whether the word denies what follows it, as in the label "no dogs"."""
    plain = _plain(word)
    return plain in _NEGATIONS or plain in _FURTHER_NEGATIONS or word.casefold().endswith(("n't", "n’t"))


@functools.lru_cache(maxsize=1 << 12)
def _plain(word: str) -> str:
    # Accents stay, so that "thé" is not "the".
    return re.sub("['’]", "", word.casefold())
