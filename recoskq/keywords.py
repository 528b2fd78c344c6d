"""From what the user typed to a checked list of distinct keywords."""

import functools
import re
from collections.abc import Callable, Iterable

from recoskq.errors import QueryError, listed, quoted
from recoskq.limits import MAX_KEYWORD_LENGTH, MAX_KEYWORDS, MAX_SENTENCE_LENGTH
from recoskq.text import fold

_LONGEST_PHRASE = 6
_CLAUSE_END = re.compile(r"[,;!?\n]|\.(?:\s|$)")
_NEGATIONS = frozenset("no not without except dont never avoid".split())
_FILLER = frozenset(
    """& + a also am an any at can could find for from get go have i id im in is it just like looking maybe me my near
    nearby need of on or our place please plus see some something somewhere the then to us visit want we wed where
    with would""".split()
)


def read_keywords(keywords: str | Iterable[str], is_term: Callable[[str], object]) -> tuple[dict[str, str], list[str]]:
    """The distinct keywords of a list or a sentence, and warnings about how they were read."""
    if isinstance(keywords, str):
        wanted, unwanted = split_sentence(keywords, is_term)
        return distinct_keywords(wanted), [f"Taken as not wanted, and ignored: {listed(unwanted)}."] if unwanted else []
    distinct = distinct_keywords(keywords)
    lists = [keyword for keyword in distinct.values() if ("," in keyword or ";" in keyword) and not is_term(keyword)]
    return distinct, [f'"{keyword}" is taken as one keyword. If it is several, give them apart.' for keyword in lists]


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


def split_sentence(sentence: str, is_term: Callable[[str], object]) -> tuple[list[str], list[str]]:
    """A sentence's keywords: the longest phrases that are terms, and every other word that is not filler.

    What follows a negation, up to an "and", a "but" or the end of its clause, is returned apart.
    """
    if len(sentence) > MAX_SENTENCE_LENGTH:
        raise QueryError(
            f"The sentence has {len(sentence)} characters, past the limit of {MAX_SENTENCE_LENGTH}. Shorten it."
        )
    if is_term(sentence):
        return [sentence], []
    keywords: list[str] = []
    unwanted: list[str] = []
    for clause in _CLAUSE_END.split(sentence):
        words, wanted = [word.strip('"“”():') for word in clause.split()], True
        while words:
            lengths = range(min(len(words), _LONGEST_PHRASE), 1, -1)
            length = next((length for length in lengths if is_term(" ".join(words[:length]))), 1)
            phrase, words = " ".join(words[:length]), words[length:]
            folded = fold(phrase)
            if folded in _NEGATIONS or folded in ("and", "but"):
                wanted = folded not in _NEGATIONS
            elif folded not in _FILLER or _is_only_terms(clause, is_term):
                (keywords if wanted else unwanted).append(phrase)
    if not keywords and sentence.strip():
        raise QueryError(f"{quoted(sentence)} asks for nothing. Give at least one keyword, such as 'museum'.")
    return keywords, unwanted


def _is_only_terms(clause: str, is_term: Callable[[str], object]) -> bool:
    """A clause of nothing but terms is a list, in which a word like "a" is meant."""
    return all(is_term(word) for word in clause.split())
