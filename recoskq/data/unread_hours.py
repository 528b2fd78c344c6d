"""Tells a load which opening hours cannot be read."""

import numpy as np

from recoskq.data.columns import Array
from recoskq.data.places import Places
from recoskq.errors import quoted
from recoskq.hours_syntax.rules import read

_EXAMPLES = 3


def unread_note(places: Places, rows: Array, texts: list[str], codes: Array) -> str | None:
    """A sentence with the count of the unreadable hours and a few examples, or None if all can be read.

    The place at `rows[i]` has the hours `texts[codes[i]]`.
    """
    is_unread = np.array([read(text) is None and bool(text.strip()) for text in texts], bool)
    if not (count := int(is_unread[codes].sum())):
        return None
    examples = "; ".join(
        f"{quoted(texts[code])} (id {quoted(places.ids[rows[np.argmax(codes == code)]])})"
        for code in np.flatnonzero(is_unread)[:_EXAMPLES]
    )
    return (
        f"the opening hours of {count:,} of {len(rows):,} places cannot be read, and count as unknown: {examples}. "
        "Write them like 'Mo-Fr 09:00-17:00; Sa 10:00-14:00'."
    )
