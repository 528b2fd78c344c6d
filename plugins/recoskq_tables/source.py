"""What every format gives: batches of titled columns."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from recoskq import DataError
from recoskq.toolkit import quoted
from recoskq_tables.sparse import columns_of

# Enough rows to make the work on each column pay, and few enough to stay in the processor's cache.
BATCH = 1 << 11

# Elements of XML, and the lists and objects of JSON, may be nested this deep.
MAX_NESTING = 100


class Batch(NamedTuple):
    """Some rows' numbers, and a list or an array for each title. `faults` are rows that do not fit the header."""

    lines: Sequence[int]
    columns: dict[str, Any]
    faults: Mapping[int, str] = {}


@dataclass
class Source:
    """`geometry` is the column that the format itself declares to hold positions, and `crs` what it declares of them.

    `shapes` holds the columns whose type is a shape, each with its own system or None. `system_of` gives the system
    that a shape's SRID stands for. `notes` are read once the batches have ended. `if_empty` says what is wrong
    if there are no rows. `lost_keys` is given for a query or a view: the primary keys of its database's tables.
    """

    name: str
    unit: str
    batches: Iterable[Batch]
    crs: object = None
    geometry: str | None = None
    notes: list[str] = field(default_factory=list)
    shapes: dict[str, object] = field(default_factory=dict)
    system_of: Callable[[int], object] = int
    primary_key: list[str] = field(default_factory=list)
    lost_keys: list[str] | None = None
    if_empty: str | None = None


def sliced(columns: Mapping[str, Any], count: int, first_line: int = 1) -> Iterator[Batch]:
    for start in range(0, count, BATCH):
        lines = range(first_line + start, first_line + min(start + BATCH, count))
        yield Batch(lines, {title: column[start : start + BATCH] for title, column in columns.items()})


def batched(records: Sequence[Mapping[Any, Any]]) -> Iterator[Batch]:
    """Each batch has columns only for the keys of its own records."""
    return (Batch(lines, columns_of(some[""])) for lines, some, _ in sliced({"": records}, len(records)))


def too_deep(name: str) -> DataError:
    return DataError(f"{quoted(name)} is nested deeper than the limit of {MAX_NESTING} levels. Export it flatter.")


def distinct(titles: Iterable[object]) -> list[str]:
    """The titles, with a name for each blank one and a count after each repeat."""
    seen: Counter[str] = Counter()
    named = []
    for number, title in zip(itertools.count(1), titles):
        text = " ".join(str(title).split()) or f"column {number}"
        seen[text] += 1
        named.append(text if seen[text] == 1 else f"{text} ({seen[text]})")
    return named
