"""From what the user typed to a checked list of distinct keywords."""

import functools
from collections.abc import Iterable

from recoskq.errors import QueryError, quoted
from recoskq.limits import MAX_KEYWORD_LENGTH, MAX_KEYWORDS
from recoskq.text import fold

# Keywords, repeated ones included, are read only this far.
_COUNTED = 1_000


def distinct_keywords(keywords: Iterable[str]) -> dict[str, str]:
    """The keywords by their folded form, in the order given. Those that fold alike count once."""
    if not hasattr(keywords, "__iter__") or isinstance(keywords, bytes):
        raise QueryError(f"The keywords {quoted(keywords)} must be a list of strings, or one sentence.")
    distinct: dict[str, str] = {}
    for count, keyword in enumerate(keywords):
        if not isinstance(keyword, str):
            raise QueryError(f"The keyword {quoted(keyword)} is not a string. Give words, such as 'museum'.")
        if count == _COUNTED:
            raise QueryError(f"There are over {_COUNTED:,} keywords, past the limit of {MAX_KEYWORDS}. Drop some.")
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
    if "\0" in keyword:
        raise QueryError(f"The keyword {quoted(keyword)} holds a NUL character. Remove it.")
    return fold(keyword)
