"""Splits a sentence into keywords. It knows the small words of English, Spanish, French and German."""

import re
from collections.abc import Callable

from recoskq.errors import QueryError, quoted
from recoskq.limits import MAX_SENTENCE_LENGTH

_LONGEST_PHRASE = 6
_CLAUSE_END = re.compile(r"[,;!?¿¡\n]|\.(?:\s|$)")
_ELISION = re.compile(r"^(?:[dlj]|qu)['’](?=\w)", re.IGNORECASE)

_NEGATIONS = frozenset(
    """no not nor without except excluding dont never avoid skip hate
    sin sans pas ohne kein keine keinen nicht""".split()
)
_CONJUNCTIONS = frozenset("and but just only instead y pero et mais und aber sondern".split())
_FILLER = frozenset(
    """& + - a about after afterwards also am an any anything are around at be best buy by can cheap close could day
    decent do find finally first for from get go going good grab great have hello here hi i id ill im in is it its later
    lets like look looking love maybe me my near nearby nearest need nice of on or our perhaps place places please plus
    really see show so some something somewhere spot take thanks that the then there to today tonight too try us visit
    want we wed where which with would you
    al algo busco con de del el en la las los o para por quiero un una
    au aux avec chose cherche des du je le les ou pour quelque une veux voudrais
    das der die ein eine einen etwas für ich mit möchte oder suche""".split()
)


def is_filler(word: str) -> bool:
    """Whether the word only holds a sentence together."""
    plain = _plain(word)
    return plain in _FILLER or plain in _CONJUNCTIONS or plain in _NEGATIONS


def _plain(word: str) -> str:
    # Accents stay, so that "thé" is not "the".
    return re.sub("['’]", "", word.casefold())


def split_sentence(sentence: str, is_phrase: Callable[[str], object]) -> tuple[list[str], list[str]]:
    """A sentence's keywords: the longest known phrases, and every other word that is not filler.

    What follows a negation, up to an "and", a "but" or the end of its clause, is returned apart.
    """
    if len(sentence) > MAX_SENTENCE_LENGTH:
        raise QueryError(
            f"The sentence has {len(sentence)} characters, past the limit of {MAX_SENTENCE_LENGTH}. Shorten it."
        )
    if is_phrase(sentence):
        return [sentence], []
    wanted: list[str] = []
    unwanted: list[str] = []
    for clause in _CLAUSE_END.split(sentence):
        words = [_ELISION.sub("", word.strip('"“”«»():')) for word in clause.split()]
        # A clause of nothing but terms is a list, in which a word like "a" is meant.
        is_list, side = all(map(is_phrase, words)), wanted
        while words:
            lengths = range(min(len(words), _LONGEST_PHRASE), 1, -1)
            length = next((length for length in lengths if is_phrase(" ".join(words[:length]))), 1)
            phrase, words = " ".join(words[:length]), words[length:]
            plain = _plain(phrase)
            if plain in _NEGATIONS or plain in _CONJUNCTIONS:
                side = unwanted if plain in _NEGATIONS else wanted
            elif phrase and (is_list or plain not in _FILLER):
                side.append(phrase)
    if not wanted and sentence.strip():
        raise QueryError(f"{quoted(sentence)} asks for nothing. Give at least one keyword, such as 'museum'.")
    return wanted, unwanted
