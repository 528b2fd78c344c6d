"""Which wishes come before which, by their field `after`."""

from collections.abc import Sequence

from recoskq.errors import QueryError, listed, quoted
from recoskq.query.wish import Wish
from recoskq.text import fold


def earlier_wishes(wishes: Sequence[Wish]) -> list[set[int]]:
    """For each wish, the numbers of all that come before it, also by way of others."""
    earlier = [
        {other for keyword in wish.after or () for other in _named(wishes, number, keyword)}
        for number, wish in enumerate(wishes)
    ]
    for between in range(len(wishes)):
        for own in earlier:
            if between in own:
                own |= earlier[between]
    if circle := [quoted(wish.keyword) for number, wish in enumerate(wishes) if number in earlier[number]]:
        raise QueryError(
            f"`after` goes in a circle through {listed(circle)}, so none can come first. Drop one `after`."
        )
    return earlier


def _named(wishes: Sequence[Wish], number: int, keyword: str) -> list[int]:
    """Of several wishes with the keyword, it means those listed before this one, or else the next."""
    folded = fold(keyword)
    named = [other for other, wish in enumerate(wishes) if wish.key.partition("\0")[0] == folded]
    if not named:
        raise QueryError(
            f"The wish {quoted(wishes[number].keyword)} has after={quoted(keyword)}, but no wish has that keyword. "
            f"Choose from: {listed(dict.fromkeys(quoted(wish.keyword) for wish in wishes))}."
        )
    return [other for other in named if other < number] or [other for other in named if other > number][:1] or named
