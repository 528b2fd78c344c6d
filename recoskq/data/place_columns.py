"""What a source says about its places, checked and packed into columns."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from recoskq.data.columns import Array, Attributes, Lists, Texts
from recoskq.errors import DataError, quoted


class Columns(NamedTuple):
    """All the data of some places, as columns. Ids, names and attributes are None if the source has none."""

    positions: Array
    terms: Lists
    ids: Texts | None
    names: Texts | None
    attributes: Attributes | None

    @classmethod
    def of(cls, positions: ArrayLike, terms: Iterable[Any], ids: Any, names: Any, attributes: Any) -> "Columns":
        pairs, lists = _as_positions(positions), _as_terms(terms)
        ids, names = (None if texts is None else Texts.of(texts) for texts in (ids, names))
        columns: dict[str, Sized | None] = {"terms": lists.offsets[1:], "ids": ids, "names": names}
        if isinstance(attributes, Mapping):
            columns |= {f"values of {quoted(key)}": values for key, values in attributes.items()}
        elif attributes is not None:
            attributes = columns["attributes"] = Attributes.of(map(_as_mapping, attributes))
        for name, column in columns.items():
            if column is not None and len(column) != len(pairs):
                raise DataError(f"There are {len(pairs)} positions but {len(column)} {name}. Give one for each place.")
        if isinstance(attributes, Mapping):
            attributes = Attributes.of_columns(attributes, len(pairs))
        has_names, has_attributes = names and len(names.data) > len(names), attributes and attributes.values
        return cls(pairs, lists, ids, names if has_names else None, attributes if has_attributes else None)

    @classmethod
    def joined(cls, parts: Sequence["Columns"]) -> "Columns":
        if len(parts) == 1:
            return parts[0]
        positions, terms, ids, names, attributes = zip(*parts, strict=True)

        def filled(columns: Sequence[Any], blank: Callable[[int], Any]) -> list[Any]:
            return [column or blank(len(pairs)) for column, pairs in zip(columns, positions, strict=True)]

        return cls(
            np.concatenate(positions),
            Lists.joined(terms),
            Texts.joined(ids) if all(ids) else None,
            Texts.joined(filled(names, Texts.blank)) if any(names) else None,
            Attributes.joined(filled(attributes, lambda n: Attributes.of_columns({}, n))) if any(attributes) else None,
        )

    def take(self, rows: Array) -> "Columns":
        ids, names, attributes = (column and column.take(rows) for column in self[2:])
        return Columns(self.positions[rows], self.terms.take(rows), ids, names, attributes)  # type: ignore[arg-type]


def _as_mapping(row: object) -> Mapping[Any, object]:
    if not isinstance(row, Mapping):
        raise DataError(f"A place's attributes must be a dictionary, not {quoted(row)}.")
    return row


def _as_positions(positions: ArrayLike) -> NDArray[np.float64]:
    try:
        array = np.array(positions, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise DataError(f"Positions must be pairs of numbers: {error}") from None
    if not array.size:
        raise DataError("The data has no places. Give it at least one, with a position and a keyword.")
    if array.ndim != 2 or array.shape[1] != 2:
        raise DataError(f"The positions have the shape {array.shape}. Give one pair of numbers for each place.")
    return array


def _as_terms(terms: Iterable[Any]) -> Lists:
    rows = list(terms)
    if not {list, tuple}.issuperset(map(type, rows)):
        for row in rows:
            if isinstance(row, str | bytes) or not isinstance(row, Iterable):
                raise DataError(f"A place's terms must be a list, such as ['cafe', 'park'] or [], not {quoted(row)}.")
        rows = [list(row) for row in rows]
    try:
        lists = Lists.of(rows)
    except TypeError as error:
        raise DataError(f"Terms must be strings: {error}.") from None
    if {str}.issuperset(map(type, lists.words)) and all(map(str.strip, lists.words)):
        return lists
    for term in lists.words:
        if not isinstance(term, str) or not term.strip():
            raise DataError(f"The term {quoted(term)} is not a word. Terms must be strings that are not blank.")
    return lists._replace(words=[str(term) for term in lists.words])
