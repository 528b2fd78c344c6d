"""How alike texts are spelled: their shared runs of letters, each weighted by its rarity (TF-IDF)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

# Runs are numbered as polynomials in this prime. Those of up to four letters stay apart in all but the rarest scripts.
_BASE = 65_521


class NGrams:
    """An index of texts by their runs of `length` letters, which compares one text's spelling with all of them."""

    def __init__(self, texts: Sequence[str], length: int) -> None:
        self._count, self._length = len(texts), length
        self._runs, self._rows = _runs(texts, length)
        _, counts = np.unique(self._runs, return_counts=True)
        squares = np.repeat(self._rarity(counts) ** 2, counts)
        self._norms = np.sqrt(np.bincount(self._rows, squares, self._count)).clip(min=1e-9)

    def cosines(self, text: str) -> NDArray[np.float64]:
        """For each indexed text, its cosine with this text."""
        runs, _ = _runs([text], self._length)
        starts, stops = (np.searchsorted(self._runs, runs, side) for side in ("left", "right"))
        squares = self._rarity(stops - starts) ** 2
        rows = np.concatenate([self._rows[:0], *(self._rows[a:b] for a, b in zip(starts, stops, strict=True))])
        shared, whole = np.bincount(rows, np.repeat(squares, stops - starts), self._count), max(squares.sum(), 1e-9)
        cosines: NDArray[np.float64] = shared / (self._norms * np.sqrt(whole))
        return cosines

    def _rarity(self, counts: NDArray[np.intp]) -> NDArray[np.float64]:
        return np.log((1 + self._count) / (1 + counts)) + 1


def _runs(texts: Sequence[str], length: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each distinct run of each text, as a number, with the text's row. Sorted by run."""
    padded = "".join(f" {text} \0" for text in texts) + "\0" * (length - 1)
    letters = np.frombuffer(padded.encode("utf-32-le"), np.uint32).astype(np.int64)
    rows = np.repeat(np.arange(len(texts)), [len(text) + 3 for text in texts])
    runs, whole = np.zeros_like(rows), np.ones(len(rows), bool)
    for start in range(length):
        shifted = letters[start : start + len(rows)]
        runs, whole = runs * _BASE + shifted, whole & (shifted != 0)
    order = np.flatnonzero(whole)[np.argsort(runs[whole], kind="stable")]
    runs, rows = runs[order], rows[order]
    fresh = np.ones(len(rows), bool)
    fresh[1:] = (runs[1:] != runs[:-1]) | (rows[1:] != rows[:-1])
    return runs[fresh], rows[fresh]
