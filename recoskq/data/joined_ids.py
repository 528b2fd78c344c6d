"""The further ids of a place that was joined from several records.

They are an attribute, so that they stay with the place through changes and in a saved index.
"""

from collections.abc import Iterable, Mapping

import numpy as np

from recoskq.data.columns import Array, Attributes, Texts

# The attribute that lists them, with semicolons between.
JOINED_IDS = "joined_ids"


def escaped(ids: Texts) -> Texts:
    """The ids as the attribute spells them."""
    return ids.edited(_escaped)


def list_joined_ids(attributes: Attributes | None) -> tuple[Array, Texts]:
    """The row of each further id's place, and the ids."""
    if not attributes:
        return np.empty(0, np.int32), Texts.blank(0)
    rows, lists = attributes.column(JOINED_IDS)
    indices, ids = lists.split(";")
    return rows[indices].astype(np.int32), ids.edited(_unescaped)


def ids_in(attributes: Mapping[str, str]) -> list[str]:
    """One place's further ids."""
    return [_unescaped(id_) for id_ in attributes.get(JOINED_IDS, "").split(";") if id_]


def as_attribute(ids: Iterable[str]) -> str:
    return ";".join(map(_escaped, ids))


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace(";", "%3B")


def _unescaped(text: str) -> str:
    return text.replace("%3B", ";").replace("%25", "%")
