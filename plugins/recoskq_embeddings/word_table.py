"""Word vectors in a table that is mapped into memory and searched in place, so that opening it takes no time.

A row holds the hash of a spelling and a vector of length 1. Rows are in the order of their hashes.
"""

import hashlib
import logging
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recoskq import DataError, fold
from recoskq.toolkit import cache_folder, drafted
from recoskq_embeddings.fingerprints import digest, fingerprint_of
from recoskq_embeddings.vector_store import Vectors
from recoskq_embeddings.word_files import read_vectors, unreadable

_VERSION = 1
_BLOCK = 1 << 14
_LARGE_BYTES = 20_000_000

# ConceptNet's prefix for English, and the part-of-speech tags of RusVectores and NLPL.
_MARKUP = re.compile(r"^/c/en/|_(NOUN|PROPN|VERB|ADJ|ADV)$")


class DamagedTableError(Exception):
    """A cached table holds a vector whose length is not 1, so it must be made again."""


class WordTable:
    """Word vectors by the hash of their spelling."""

    def __init__(self, rows: NDArray[np.void]) -> None:
        self._hashes, self._vectors = rows["hash"], rows["vector"]
        self.width: int = self._vectors.shape[1]

    def find(self, text: str) -> Vectors | None:
        """The text's vector, if it has one. The spelling with accents is tried first, since "año" is not "ano"."""
        for wanted in map(_hash, dict.fromkeys((_lowered(text), fold(text)))):
            # NumPy's own search would first copy the column, and so read the whole file.
            row = bisect_left(self._hashes, wanted)
            # A checksum would read it all too, so only the two rows that decide this look-up are checked for damage.
            for vector in self._vectors[max(row - 1, 0) : row + 1].astype(np.float64):
                if not abs(vector @ vector - 1) < 1e-5:
                    raise DamagedTableError
            if row < len(self._hashes) and self._hashes[row] == wanted:
                return np.asarray(self._vectors[row], np.float32)
        return None


def open_table(path: Path, allow_pickle: bool, afresh: bool = False) -> WordTable:
    """The file's table from the cache. It is converted if it is new, has changed, or its table is damaged."""
    try:
        size = path.stat().st_size
        # gensim keeps a pickle's large arrays beside it.
        arrays = sorted(path.parent.glob("*.npy")) if allow_pickle else []
        state = fingerprint_of([path, *(file for file in arrays if file.name.startswith(f"{path.name}."))])
    except (OSError, ValueError) as error:
        raise unreadable(repr(str(path)), error) from None
    cache = cache_folder("words")
    copy = cache and cache / f"{digest(path.resolve())}-{digest((state, allow_pickle, _VERSION))}.npy"
    if copy and not afresh:
        # NumPy raises several kinds of error for a damaged header.
        with suppress(Exception):
            return _mapped(copy)
    if size > _LARGE_BYTES:
        logging.getLogger("recoskq").warning("Converting %s.%s", path, " Later runs skip this." if copy else "")
    words, vectors = read_vectors(path, allow_pickle)
    hashes, rows = _index(words, vectors, path)
    if copy:
        with suppress(OSError):
            _save(_blocks(hashes, rows, vectors), len(rows), _layout(vectors), copy)
            return _mapped(copy)
    return WordTable(np.concatenate(list(_blocks(hashes, rows, vectors))))


def _mapped(copy: Path) -> WordTable:
    return WordTable(np.asarray(np.load(copy, mmap_mode="r")))


def _lowered(word: str) -> str:
    return unicodedata.normalize("NFC", word).lower().replace("_", " ")


def _hash(spelling: str) -> int:
    """A hash of 64 bits. Among millions of words, about one look-up in 10¹² finds another word's vector."""
    return int.from_bytes(hashlib.blake2b(spelling.encode(errors="surrogatepass"), digest_size=8).digest(), signed=True)


def _index(words: Sequence[str], vectors: Vectors, path: Path) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
    """The sorted hashes of all spellings, and the row of `vectors` for each."""
    # Unlike `isfinite` on the whole, this makes no array of the same shape. NaN passes through both.
    largest = np.maximum(vectors.max(axis=1, initial=0), -vectors.min(axis=1, initial=0))[: len(words)]
    usable = np.flatnonzero(np.isfinite(largest) & (largest > 0))
    if not len(usable):
        raise DataError(f"{str(path)!r} has no word with a usable vector. Check that the file is whole.")
    if len(broken := np.flatnonzero(~np.isfinite(largest))):
        logging.getLogger("recoskq").warning(
            "%s: left out %d of its words, such as %r, for NaN or infinity.", path, len(broken), words[broken[0]]
        )
    words = [_MARKUP.sub("", word) for word in words]
    # The first claim to a spelling wins: "bar" before "Bar", and otherwise the earlier, more frequent word.
    order = sorted(usable.tolist(), key=lambda row: words[row] != words[row].lower())
    claims = np.fromiter((_hash(spell(words[row])) for spell in (_lowered, fold) for row in order), np.int64)
    hashes, first = np.unique(claims, return_index=True)
    return hashes, np.array(order)[first % len(order)]


def _layout(vectors: Vectors) -> np.dtype[Any]:
    return np.dtype([("hash", np.int64), ("vector", np.float32, vectors.shape[1:])])


def _blocks(hashes: NDArray[np.int64], rows: NDArray[np.intp], vectors: Vectors) -> Iterator[NDArray[np.void]]:
    """The table in pieces, so that gigabytes of vectors are not in memory twice."""
    for start in range(0, len(rows), _BLOCK):
        chosen = vectors[rows[start : start + _BLOCK]].astype(np.float64)
        block = np.empty(len(chosen), _layout(vectors))
        block["hash"] = hashes[start : start + _BLOCK]
        block["vector"] = chosen / np.linalg.norm(chosen, axis=1, keepdims=True)
        yield block


def _save(blocks: Iterator[NDArray[np.void]], count: int, layout: np.dtype[Any], copy: Path) -> None:
    # Tables of the file's earlier states would fill the disk.
    for outdated in copy.parent.glob(f"{copy.name.partition('-')[0]}-*.npy"):
        outdated.unlink(missing_ok=True)
    with drafted(copy) as draft, draft.open("wb") as file:
        header = {"descr": layout.descr, "fortran_order": False, "shape": (count,)}
        np.lib.format.write_array_header_1_0(file, header)
        file.writelines(block.tobytes() for block in blocks)
