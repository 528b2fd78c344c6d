"""Refuses a condition that stands in a keyword, as in `cafe:rating>=4`, where it would filter nothing."""

import re

from recoskq.errors import QueryError, quoted
from recoskq.filters.columns import missing_attribute
from recoskq.live.layers import Stack
from recoskq.query.declaration import options_in
from recoskq.query.where import SIGN
from recoskq.query.wish import Wish

# A text with a space after its colon, or with no colon, is a sentence if more words follow the condition.
_STRAY = re.compile(
    r"(?:(?P<keyword>[^:=<>]+):(?P<tight>(?=\S))?)?\s*"
    rf"(?P<condition>(?P<key>[^\W\d][\w:-]*) ?(?P<sign>{SIGN})(?(tight).*| ?\S*))"
)


def refuse_stray_condition(text: str, stack: Stack) -> None:
    """A term such as `diet:vegan=yes` has the same shape, so a plain `=` counts only after an attribute of the data."""
    if not ("=" in text or "<" in text or ">" in text):
        return
    for part in map(str.strip, text.split(";")):
        if not (found := _STRAY.fullmatch(part)) or stack.places.vocabulary.spelled(part):
            continue
        keyword, condition, key = found.group("keyword", "condition", "key")
        if keyword and found["sign"] == "=" and key in options_in(Wish):
            raise QueryError(
                f"{quoted(part)} gives a wish's field as a command line or a table would. In Python and JSON, write a "
                'wish like {"keyword": "museum", "count": 2}.'
            )
        if found["sign"] == "=" and not (
            keyword and missing_attribute(stack, f"{keyword}:{key}") and not missing_attribute(stack, key)
        ):
            continue
        if keyword:
            fix = f"{quoted(f'{keyword}:where={condition}')}, or in Python and JSON give the wish the field where"
        else:
            fix = f"--where {quoted(condition)}, or in Python and JSON give the option where"
        raise QueryError(f"{quoted(part)} holds a condition, which is no keyword. Write {fix}={quoted(condition)}.")
