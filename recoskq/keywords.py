"""From what the user typed to a checked list of distinct keywords."""

import functools
import re
from collections.abc import Callable, Iterable

from recoskq.errors import QueryError, quoted
from recoskq.limits import MAX_KEYWORD_LENGTH, MAX_KEYWORDS, MAX_SENTENCE_LENGTH
from recoskq.text import fold

_LONGEST_PHRASE = 6
_CLAUSE_END = re.compile(r"[,;!?\n]|\.(?:\s|$)")
_NEGATIONS = frozenset("no not without except dont never avoid".split())
_FILLER = frozenset(
    """& + a also an and any at can could find for from get go have i id im in is it like looking maybe me my near
    nearby need of on or our place please plus see some something somewhere the then to us visit want we wed where
    with would""".split()
)


def distinct_keywords(keywords: Iterable[str]) -> dict[str, str]:
    """The keywords by their folded form, in the order given. Those that fold alike count once."""
    if not isinstance(keywords, Iterable) or isinstance(keywords, bytes):
        raise QueryError(f"The keywords {quoted(keywords)} must be a list of strings, or one sentence.")
    distinct: dict[str, str] = {}
    for keyword in keywords:
        if not isinstance(keyword, str):
            raise QueryError(f"The keyword {quoted(keyword)} is not a string. Give words, such as 'museum'.")
        if folded := _folded(keyword):
            distinct.setdefault(folded, keyword.strip())
    if not distinct:
        raise QueryError("There are no keywords. Give at least one, such as 'museum'.")
    if len(distinct) > MAX_KEYWORDS:
        raise QueryError(f"There are {len(distinct)} keywords, past the limit of {MAX_KEYWORDS}. Drop some.")
    return distinct


@functools.lru_cache(maxsize=1 << 14)
def _folded(keyword: str) -> str:
    if len(keyword) > MAX_KEYWORD_LENGTH:
        raise QueryError(
            f"The keyword {quoted(keyword)} has {len(keyword)} characters, past the limit of "
            f"{MAX_KEYWORD_LENGTH}. Shorten it."
        )
    try:
        keyword.encode()
    except UnicodeEncodeError:
        raise QueryError(f"The keyword {quoted(keyword)} is not valid text. Send it as UTF-8.") from None
    return fold(keyword)


def split_sentence(sentence: str, is_term: Callable[[str], object]) -> list[str]:
    """A sentence's keywords: the longest phrases that are terms, and every other word that is not filler.

    What follows a negation is dropped, up to the end of its clause or a "but".
    """
    if len(sentence) > MAX_SENTENCE_LENGTH:
        raise QueryError(
            f"The sentence has {len(sentence)} characters, past the limit of {MAX_SENTENCE_LENGTH}. Shorten it."
        )
    if is_term(sentence):
        return [sentence]
    keywords = []
    for clause in _CLAUSE_END.split(sentence):
        words, wanted = [word.strip('"“”():') for word in clause.split()], True
        while words:
            lengths = range(min(len(words), _LONGEST_PHRASE), 1, -1)
            length = next((length for length in lengths if is_term(" ".join(words[:length]))), 1)
            phrase, words = " ".join(words[:length]), words[length:]
            folded = fold(phrase)
            if folded in _NEGATIONS or folded == "but":
                wanted = folded == "but"
            elif wanted and (folded not in _FILLER or _is_only_terms(clause, is_term)):
                keywords.append(phrase)
    if not keywords and sentence.strip():
        raise QueryError(f"{quoted(sentence)} asks for nothing. Give at least one keyword, such as 'museum'.")
    return keywords


def _is_only_terms(clause: str, is_term: Callable[[str], object]) -> bool:
    """A clause of nothing but terms is a list, in which a word like "a" is meant."""
    return all(is_term(word) for word in clause.split())
