"""A wish: a keyword, and what else the visitor asks of the places that serve it."""

import functools
import unicodedata
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from recoskq.errors import QueryError, quoted
from recoskq.limits import MAX_KEYWORD_LENGTH, MAX_KEYWORDS, MAX_QUALITIES, MAX_TRIP_DAYS
from recoskq.query.declaration import option, options_in, refuse_unknown
from recoskq.query.options import Filters, PlaceFilters
from recoskq.query.values import Choice, Number, Text, Texts, Whole
from recoskq.text import fold


@dataclass(frozen=True, repr=False)
class Wish(PlaceFilters):
    """A keyword with a count, filters of its own, a preference or a pinned place. It may stand wherever a keyword may.

    >>> Wish("museum", count=2, prefer="rating", where={"wheelchair": "yes"})
    """

    keyword: str
    _: KW_ONLY
    count: int = option(1, Whole(1, MAX_KEYWORDS), "How many different places are wanted.")
    prefer: str | None = option(
        None,
        Text("the name of a numeric attribute, such as rating, -price or fame"),
        "A numeric attribute of which more is better, such as rating; -price for less; or the built-in fame.",
    )
    qualities: Any = option(
        None, Texts(), "What the place should be like, such as quiet. Places whose descriptions show it are preferred."
    )
    or_described: Any = option(
        None, Texts(), "Words for `where`. A place that lacks its attributes passes if its description shows them."
    )
    place: str | None = option(None, Text("a place's id"), "The id of the place that must serve this wish.")
    after: Any = option(None, Texts(), "The keyword, or the keywords, of wishes that come first.")
    stay: float | None = option(
        None,
        Number(0, MAX_TRIP_DAYS * 24 * 60, f"a number of minutes, from 0 up to {MAX_TRIP_DAYS} days"),
        "The minutes spent there on a trip. By default, what suits the kind of place.",
    )
    meal: str | None = option(
        None,
        Choice(("breakfast", "lunch", "dinner", "none")),
        "On a trip with a departure time, keep to this meal's usual hours. By default, a meal that the keyword names.",
    )
    # Wishes with the same key count once: their keywords are equal after folding, and their fields are equal.
    key: str = field(init=False, compare=False)
    is_plain: bool = field(default=True, init=False, compare=False)  # whether every field has its default
    for_trips: tuple[str, ...] = field(default=(), init=False, compare=False)  # the fields given that only a trip uses

    def __post_init__(self) -> None:
        if not (folded := _folded(self.keyword)):
            raise QueryError(f"The wish {quoted(self.keyword)} has no keyword. Give a word, such as 'museum'.")
        vars(self)["keyword"] = _tidied(self.keyword)
        try:
            super().__post_init__()
        except QueryError as error:
            raise QueryError(f"In the wish {quoted(self.keyword)}: {error}") from None
        if self.place is not None and self.count > 1:
            raise QueryError(
                f"The wish {quoted(self.keyword)} has count={self.count}, but place={quoted(self.place)} is one place. "
                "Ask for the others in a second wish, which excludes this place."
            )
        for name, texts in (("qualities", self.qualities), ("or_described", self.or_described)):
            if texts and (len(texts) > MAX_QUALITIES or not all(map(_folded, texts))):
                raise QueryError(
                    f"The wish {quoted(self.keyword)} has {name}={quoted(texts)}. "
                    f"Give at most {MAX_QUALITIES}, and none that is blank."
                )
            vars(self)[name] = texts and tuple(map(_tidied, texts))
        fields = self.chosen()
        vars(self).update(key=f"{folded}\0{fields}" if fields else folded, is_plain=not fields)
        vars(self)["for_trips"] = tuple(name for name in ("after", "stay") if name in fields)

    @property
    def filters(self) -> Filters | None:
        """None if they hide nothing."""
        hiding = self.where, self.exclude, self.exclude_terms
        return Filters(*hiding) if any(hiding) else None

    def __hash__(self) -> int:
        return hash(self.keyword)

    def to_dict(self) -> dict[str, Any]:
        """The keyword, and the fields that differ from their defaults, as JSON values."""
        return {"keyword": self.keyword} if self.is_plain else {"keyword": self.keyword, **super().to_dict()}


def as_wish(given: object) -> Wish | None:
    """The wish that a keyword, a `Wish` or a dictionary of its fields stands for. None for a blank keyword."""
    if isinstance(given, str):
        return plain_wish(given)
    if isinstance(given, Wish):
        return given
    if not isinstance(given, Mapping):
        raise QueryError(f"The keyword {quoted(given)} is not a string or a wish. Give words, such as 'museum'.")
    if "keyword" not in given:
        raise QueryError(f"The wish {quoted(given)} has no keyword. Write it like {{'keyword': 'museum', 'count': 2}}.")
    refuse_unknown(given, ["keyword", *options_in(Wish)], "field of a wish called")
    return Wish(**{name: value for name, value in given.items() if value is not None or name == "keyword"})


_set = object.__setattr__


@functools.lru_cache(maxsize=1 << 14)
def plain_wish(keyword: str) -> Wish | None:
    """Most wishes are plain. Leaving their fields to the class's defaults saves microseconds for each new keyword."""
    if not (folded := _folded(keyword)):
        return None
    wish = object.__new__(Wish)
    _set(wish, "keyword", _tidied(keyword))
    _set(wish, "key", folded)
    return wish


def _tidied(text: str) -> str:
    """Some systems write an accent as a character of its own, which would end a word."""
    return unicodedata.normalize("NFC", text.strip())


def _folded(keyword: object) -> str:
    if not isinstance(keyword, str):
        raise QueryError(f"The keyword {quoted(keyword)} is not a string. Give words, such as 'museum'.")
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
