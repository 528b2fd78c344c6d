"""The query, and how every way of asking becomes one."""

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, TypeAlias

from recoskq.errors import QueryError, quoted
from recoskq.limits import MAX_KEYWORDS
from recoskq.query.options import Options
from recoskq.query.order import earlier_wishes
from recoskq.query.values import TimeOrClock
from recoskq.query.wish import Wish, as_wish, plain_wish

Keywords: TypeAlias = str | Iterable[str | Wish | Mapping[str, Any]]

# Keywords, repeated ones included, are read only this far.
_MOST_READ = 1_000

_after = attrgetter("after")


@dataclass(frozen=True, slots=True)
class Query:
    """All that a search is asked, apart from the position: the distinct wishes in the order given, and the options.

    If it was read from a `sentence`, `warnings` name the words of that which were not used.
    """

    wishes: tuple[Wish, ...]
    options: Options
    warnings: tuple[str, ...] = field(default=(), compare=False)
    sentence: str | None = field(default=None, compare=False)

    def options_with(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Its options, with those given in their place. A sentence's "by five" is on the day of a departure given."""
        combined, until = self.options.combined(given), self.options.until
        if (
            self.sentence
            and isinstance(until, datetime.datetime)
            and given.get("depart") is not None
            and "until" not in given
        ):
            depart = TimeOrClock().check("depart", given["depart"])
            if isinstance(depart, datetime.time):
                combined["until"] = until if until.tzinfo else until.time()
            elif not (depart.tzinfo or until.tzinfo):
                combined["until"] = depart + (until - depart) % datetime.timedelta(days=1)
        return combined

    def to_dict(self) -> dict[str, Any]:
        """Arguments that ask it again, as JSON values: `engine.search(**query.to_dict(), at=…)`.

        Options and fields that have their defaults are left out. A cost that was given as an object stays one.
        """
        return {"keywords": [wish.to_dict() for wish in self.wishes], **self.options.to_dict()}


def make_query(keywords: object, options: Options) -> Query:
    """The query for a list of wishes, or for the wishes of another query."""
    if isinstance(keywords, Query):
        query = Query(distinct_wishes(keywords.wishes), options, keywords.warnings, keywords.sentence)
    else:
        query = Query(distinct_wishes(keywords), options)
    for wish in query.wishes if options.semantic == "pairwise" else ():
        if given := wish.prefer or wish.qualities:
            name = "prefer" if wish.prefer else "qualities"
            raise QueryError(
                f"{name}={quoted(given)} would have no effect with semantic='pairwise', which scores terms "
                "and not places. Use the semantic part mean or max."
            )
    if any(map(_after, query.wishes)):
        earlier_wishes(query.wishes)
    return query


def distinct_wishes(keywords: Any) -> tuple[Wish, ...]:
    """The wishes of a list in the order given, each once."""
    if type(keywords) is not list:
        if isinstance(keywords, Mapping) and "keywords" in keywords:
            raise QueryError(
                f"{quoted(keywords)} is a whole query's dictionary, given in place of its keywords. Put ** before it, "
                "as in engine.search(**query.to_dict(), at=…), or give the query itself."
            )
        if isinstance(keywords, Wish | Mapping):
            keywords = [keywords]
        elif not hasattr(keywords, "__iter__") or isinstance(keywords, bytes):
            raise QueryError(f"The keywords {quoted(keywords)} must be a list of strings or wishes, or one sentence.")
    distinct: dict[str, Wish] = {}
    places = 0
    for number, keyword in enumerate(keywords):
        if number == _MOST_READ:
            raise QueryError(f"There are over {_MOST_READ:,} keywords, past the limit of {MAX_KEYWORDS}. Drop some.")
        wish = plain_wish(keyword) if type(keyword) is str else as_wish(keyword)
        if wish is not None and wish.key not in distinct:
            distinct[wish.key] = wish
            places += wish.count
    if not distinct:
        raise QueryError("There are no keywords. Give at least one, such as 'museum'.")
    if places > MAX_KEYWORDS:
        counted = ", counting each place of a wish for several" if places > len(distinct) else ""
        raise QueryError(f"There are {places} keywords{counted}, past the limit of {MAX_KEYWORDS}. Drop some.")
    return tuple(distinct.values())
