"""Columns of strings and of lists, as plain arrays that can be joined, saved and memory-mapped."""

import itertools
import zlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

# Strings become Python objects this many at a time, which bounds the memory.
_AT_ONCE = 1 << 16


def offsets_of(counts: Array | Sequence[int]) -> Array:
    """Where each list of these sizes begins, and where the last one ends."""
    offsets = np.zeros(len(counts) + 1, np.int32 if np.sum(counts, dtype=np.int64) < 2**31 else np.int64)
    np.cumsum(counts, out=offsets[1:])
    return offsets


def spans(starts: Array, stops: Array) -> tuple[Array, Array]:
    """Every index of these ranges, one range after another, and the offsets of the ranges among them."""
    counts = stops - starts
    offsets = offsets_of(counts)
    return np.repeat(starts - offsets[:-1], counts) + np.arange(offsets[-1]), offsets


def numbered(words: Iterable[str]) -> tuple[list[str], Array]:
    """The list of the distinct words, and for each word given, its index in that list."""
    numbering: dict[str, int] = defaultdict(itertools.count().__next__)
    numbers = np.fromiter(map(numbering.__getitem__, words), np.int32)
    return list(numbering), numbers


def _joined_offsets(parts: Iterable[Array]) -> Array:
    return offsets_of(np.concatenate([np.diff(offsets) for offsets in parts]))


def as_text(value: object) -> str:
    """The value as a string. A missing value, which in a data frame is NaN, becomes the empty string."""
    if isinstance(value, str):
        return value
    return "" if value is None or str(value) in ("nan", "<NA>", "NaT") else str(value)


class Texts(Sequence[str]):
    """Strings in UTF-8, each followed by a NUL."""

    def __init__(self, data: Array, offsets: Array) -> None:
        self.data, self.offsets = data, offsets
        self._bytes, self._starts = data.data, offsets.data

    @classmethod
    def of(cls, values: Iterable[Any]) -> "Texts":
        if isinstance(values, Texts):
            return values
        strings = [*values, ""]
        try:
            text = "\0".join(strings)
        except TypeError:
            text = "\0".join(map(as_text, strings))
        if text.count("\0") >= len(strings):
            text = "\0".join(as_text(value).replace("\0", "\ufffd") for value in strings)
        return cls.terminated(text)

    @classmethod
    def terminated(cls, text: str) -> "Texts":
        """The strings in a text that has a NUL after each."""
        data = np.frombuffer(text.encode(errors="replace"), np.uint8)
        return cls(data, offsets_of(np.diff(np.flatnonzero(data == 0), prepend=-1)))

    @classmethod
    def blank(cls, count: int) -> "Texts":
        return cls(np.zeros(count, np.uint8), offsets_of(np.ones(count, np.uint8)))

    @classmethod
    def joined(cls, parts: Sequence["Texts"]) -> "Texts":
        if len(parts) < 2:
            return parts[0] if parts else cls.blank(0)
        return cls(np.concatenate([part.data for part in parts]), _joined_offsets(part.offsets for part in parts))

    def __reduce__(self) -> tuple[Any, ...]:
        return Texts, (self.data, self.offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> str:  # type: ignore[override]
        if index < 0:
            index = range(len(self))[index]
        return self.between(index, index + 1)

    def between(self, first: int, stop: int) -> str:
        """The strings from index `first` up to `stop` as one text, with a NUL between each two."""
        return self._bytes[self._starts[first] : self._starts[stop] - 1].tobytes().decode("utf-8", "replace")

    def chunks(self) -> Iterator[str]:
        return (self.between(first, min(first + _AT_ONCE, len(self))) for first in range(0, len(self), _AT_ONCE))

    def __iter__(self) -> Iterator[str]:
        return itertools.chain.from_iterable(chunk.split("\0") for chunk in self.chunks())

    def __repr__(self) -> str:
        return f"<{len(self):,} texts: {', '.join(repr(self[index]) for index in range(min(5, len(self))))}…>"

    def take(self, indices: Array) -> "Texts":
        parts = []
        for first in range(0, len(indices), _AT_ONCE):
            some = indices[first : first + _AT_ONCE]
            where, offsets = spans(self.offsets[some], self.offsets[some + 1])
            parts.append(Texts(self.data[where], offsets))
        return Texts.joined(parts)

    def edited(self, edit: Callable[[str], str]) -> "Texts":
        """The strings after an edit, which is given many at once, with a NUL between each two."""
        return Texts.joined([Texts.terminated(edit(chunk) + "\0") for chunk in self.chunks()])

    def split(self, mark: str) -> tuple[Array, "Texts"]:
        """The parts of the strings between an ASCII mark, and before them, the index of each part's string."""
        data = np.where(self.data == ord(mark), 0, self.data)
        ends = np.flatnonzero(data == 0)
        is_last = self.data[ends] == 0
        return is_last.cumsum() - is_last, Texts(data, offsets_of(np.diff(ends, prepend=-1)))

    @cached_property
    def by_hash(self) -> Array:
        """A sorted table for finding strings. An entry's high bits are a string's CRC-32, and the rest its index."""
        strings = itertools.chain.from_iterable(chunk.encode().split(b"\0") for chunk in self.chunks())
        keys = np.fromiter(map(zlib.crc32, strings), np.uint64, len(self)) << np.uint64(32)
        keys |= np.arange(len(self), dtype=np.uint64)
        keys.sort()
        return keys

    def find(self, text: str) -> list[int]:
        """The indices of the strings that equal this one."""
        keys, lowest = self.by_hash.data, zlib.crc32(text.encode(errors="replace")) << 32
        at, found = bisect_left(keys, lowest), []
        while at < len(keys) and (index := keys[at] - lowest) < 2**32:
            if self.between(index, index + 1) == text:
                found.append(index)
            at += 1
        return found

    def repeats(self) -> dict[str, list[int]]:
        """The indices of each string that is here more than once."""
        hashes = self.by_hash >> np.uint64(32)
        twice = np.flatnonzero(hashes[1:] == hashes[:-1])
        suspects = np.sort(self.by_hash[np.union1d(twice, twice + 1)].astype(np.uint32)).astype(np.intp)
        indices = defaultdict(list)
        for index, text in zip(suspects.tolist(), self.take(suspects), strict=True):
            indices[text].append(index)
        return {text: found for text, found in indices.items() if len(found) > 1}


class Lists(NamedTuple):
    """A list of words for each row. The words recur, so the lists hold their numbers."""

    words: Sequence[str]
    offsets: Array
    numbers: Array

    @classmethod
    def of(cls, rows: Sequence[Any]) -> "Lists":
        """Words are numbered as they first appear, and count once in a row."""
        counts = np.fromiter(map(len, rows), np.int64, len(rows))
        words, numbers = numbered(itertools.chain.from_iterable(rows))
        pairs = np.sort(np.repeat(np.arange(len(rows)) << 32, counts) | numbers)
        if (pairs[1:] == pairs[:-1]).any():
            return cls.of([dict.fromkeys(row) for row in rows])
        return cls(words, offsets_of(counts), numbers)

    @classmethod
    def joined(cls, parts: Sequence["Lists"]) -> "Lists":
        words, renumbered = numbered(itertools.chain.from_iterable(part.words for part in parts))
        starts = offsets_of([len(part.words) for part in parts])
        numbers = [renumbered[start:][part.numbers] for start, part in zip(starts, parts, strict=False)]
        return cls(words, _joined_offsets(part.offsets for part in parts), np.concatenate(numbers))

    def take(self, rows: Array) -> "Lists":
        """The lists of these rows. Words that none of them has are dropped."""
        where, offsets = spans(self.offsets[rows], self.offsets[rows + 1])
        numbers = self.numbers[where]
        used = np.bincount(numbers, minlength=len(self.words)) > 0
        return Lists(list(itertools.compress(self.words, used)), offsets, (used.cumsum(dtype=np.int32) - 1)[numbers])


class Attributes(Sequence[dict[str, str]]):
    """A dictionary for each row: its keys as a list, and a value for each entry of those lists."""

    def __init__(self, keys: Lists, values: Texts) -> None:
        self.keys, self.values = keys, values
        self._starts, self._numbers = keys.offsets.data, keys.numbers.data

    @classmethod
    def of(cls, rows: Iterable[Mapping[Any, object]]) -> "Attributes":
        kept: list[Any] = list(rows)
        values = list(itertools.chain.from_iterable(row.values() for row in kept))
        if not ({str}.issuperset(map(type, itertools.chain(values, *kept))) and all(values)):
            kept = [{str(key): text for key, value in row.items() if (text := as_text(value))} for row in kept]
            values = [value for row in kept for value in row.values()]
        return cls(Lists.of(kept), Texts.of(values))

    @classmethod
    def of_columns(cls, columns: Mapping[str, Sequence[str]], count: int) -> "Attributes":
        """Attributes from a list of `count` strings for each key. An empty string means that the row has no value."""
        cells = list(itertools.chain.from_iterable(zip(*columns.values(), strict=True)))
        filled = np.fromiter(map(bool, cells), bool, len(cells)).reshape(count, len(columns))
        keys = Lists(list(columns), offsets_of(filled.sum(axis=1)), filled.nonzero()[1].astype(np.int32))
        return cls(keys, Texts.of(filter(None, cells)))

    @classmethod
    def joined(cls, parts: Sequence["Attributes"]) -> "Attributes":
        return cls(Lists.joined([part.keys for part in parts]), Texts.joined([part.values for part in parts]))

    def __reduce__(self) -> tuple[Any, ...]:
        return Attributes, (self.keys, self.values)

    def __len__(self) -> int:
        return len(self.keys.offsets) - 1

    def __getitem__(self, row: int) -> dict[str, str]:  # type: ignore[override]
        if row < 0:
            row = range(len(self))[row]
        first, stop = self._starts[row], self._starts[row + 1]
        if first == stop:
            return {}
        keys = map(self.keys.words.__getitem__, self._numbers[first:stop])
        return dict(zip(keys, self.values.between(first, stop).split("\0"), strict=False))

    def take(self, rows: Array) -> "Attributes":
        entries, _ = spans(self.keys.offsets[rows], self.keys.offsets[rows + 1])
        return Attributes(self.keys.take(rows), self.values.take(entries))

    def column(self, *keys: str) -> tuple[Array, Texts]:
        """The row and the value of every entry with one of these keys, by row."""
        wanted = np.array([key in keys for key in self.keys.words], bool)
        entries = np.flatnonzero(wanted[self.keys.numbers]) if wanted.any() else np.empty(0, np.intp)
        rows = self.keys.offsets.searchsorted(entries.astype(self.keys.offsets.dtype), side="right") - 1
        return rows, self.values.take(entries)
