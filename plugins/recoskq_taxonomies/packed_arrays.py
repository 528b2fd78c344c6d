"""Lists and texts in flat arrays, which load without making an object for each entry."""

import bisect
import io
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]
Stored = Mapping[str, NDArray[Any]]
Numbers = NDArray[np.int32]

_END = "\0"

# After this many binary searches a dictionary is made, since they have cost about as much as making one for WordNet.
_SEARCHES_BEFORE_HASHING = 2000


def read_arrays(path: Path) -> Stored:
    """The arrays of an `.npz` file. Each is unpacked when it is asked for."""
    archive: Stored = np.load(io.BytesIO(path.read_bytes()), allow_pickle=False)
    return archive


def pack_lists(name: str, lists: Sequence[Sequence[int]]) -> Arrays:
    lengths = np.array([len(items) for items in lists], np.int32)
    return {
        f"{name}.lengths": lengths.astype(np.min_scalar_type(lengths.max(initial=0))),
        f"{name}.items": np.fromiter(itertools.chain.from_iterable(lists), np.int32),
    }


def pack_texts(name: str, texts: Iterable[str]) -> Arrays:
    joined = "".join(text.replace(_END, "\1") + _END for text in texts)
    return {f"{name}.text": np.frombuffer(_encode(joined), np.uint8)}


def pack_directory(name: str, entries: Mapping[str, Sequence[int]]) -> Arrays:
    keys = sorted(key for key in entries if key and _END not in key)
    return pack_texts(name, keys) | pack_lists(name, [entries[key] for key in keys])


def _encode(text: str) -> bytes:
    # Turtle and JSON can spell half of a surrogate pair.
    return text.encode(errors="surrogatepass")


class Lists:
    """A list of numbers for each row."""

    def __init__(self, arrays: Stored, name: str) -> None:
        self.lengths, self.items = arrays[f"{name}.lengths"], arrays[f"{name}.items"]
        self.starts = np.concatenate(([0], np.cumsum(self.lengths, dtype=np.intp)))
        self.items.flags.writeable = False

    def __getitem__(self, row: int) -> Numbers:
        return self.items[self.starts[row] : self.starts[row + 1]]

    def owners(self) -> Numbers:
        """The row of each of `items`."""
        return np.repeat(np.arange(len(self.lengths), dtype=np.int32), self.lengths)


class Texts:
    """A string for each row."""

    def __init__(self, arrays: Stored, name: str) -> None:
        self._array = arrays[f"{name}.text"]
        self._bytes = self._array.tobytes()
        self._searches = 0

    @cached_property
    def _starts(self) -> memoryview:
        return np.concatenate(([0], np.flatnonzero(self._array == 0) + 1)).data

    def _raw(self, row: int) -> bytes:
        return self._bytes[self._starts[row] : self._starts[row + 1] - 1]

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, row: int) -> str:
        return self._raw(range(len(self))[row]).decode(errors="surrogatepass")

    def __iter__(self) -> Iterator[str]:
        return iter(self._bytes.decode(errors="surrogatepass").split(_END)[:-1])

    @cached_property
    def rows(self) -> dict[str, int]:
        return {text: row for row, text in enumerate(self)}

    def find(self, text: str) -> int | None:
        """The text's row, if the rows are sorted."""
        self._searches += 1
        if self._searches > _SEARCHES_BEFORE_HASHING:
            return self.rows.get(text)
        wanted = _encode(text)
        row = bisect.bisect_left(range(len(self)), wanted, key=self._raw)
        return row if row < len(self) and self._raw(row) == wanted else None

    def matching(self, pattern: str) -> list[int]:
        """The rows in which the pattern occurs. One search of all is far quicker than one of each."""
        text, ends = self._joined
        starts = [found.start() for found in re.finditer(pattern, text) if _END not in found[0]]
        return list(dict.fromkeys(ends.searchsorted(starts).tolist()))

    @cached_property
    def _joined(self) -> tuple[str, NDArray[np.intp]]:
        begins_character = (self._array & 0xC0) != 0x80
        return self._bytes.decode(errors="surrogatepass"), np.flatnonzero(self._array[begins_character] == 0)


class Directory:
    """A list of numbers for each of some strings."""

    def __init__(self, arrays: Stored, name: str) -> None:
        self.keys, self.lists = Texts(arrays, name), Lists(arrays, name)

    def __getitem__(self, key: str) -> list[int]:
        row = self._find(key)
        return [] if row is None else self.lists[row].tolist()

    def _find(self, key: str) -> int | None:
        return self.keys.find(key)


class HashedDirectory(Directory):
    """A directory that makes a dictionary of its keys at once, which suits many look-ups among few keys."""

    @cached_property
    def rows(self) -> dict[str, int]:
        return self.keys.rows

    def _find(self, key: str) -> int | None:
        return self.rows.get(key)
