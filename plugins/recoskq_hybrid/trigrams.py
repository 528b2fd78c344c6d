"""How alike texts are spelled: the cosine of their letter triples, weighted by rarity (TF-IDF)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def _triples(texts: Sequence[str]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each distinct triple of each text, as a number, with the text's row. Sorted by triple."""
    letters = np.frombuffer("".join(f" {text} \0" for text in texts).encode("utf-32-le"), np.uint32).astype(np.int64)
    rows = np.repeat(np.arange(len(texts)), [len(text) + 3 for text in texts])[:-2]
    whole = (letters[:-2] != 0) & (letters[1:-1] != 0) & (letters[2:] != 0)
    triples, rows = ((letters[:-2] << 42) | (letters[1:-1] << 21) | letters[2:])[whole], rows[whole]
    order = np.argsort(triples, kind="stable")
    triples, rows = triples[order], rows[order]
    fresh = np.ones(len(rows), bool)
    fresh[1:] = (triples[1:] != triples[:-1]) | (rows[1:] != rows[:-1])
    return triples[fresh], rows[fresh]


class Trigrams:
    def __init__(self, texts: Sequence[str]) -> None:
        self._triples, self._rows = _triples(texts)
        self._count = len(texts)
        _, counts = np.unique(self._triples, return_counts=True)
        squares = np.repeat(self._rarity(counts) ** 2, counts)
        self._lengths = np.sqrt(np.bincount(self._rows, squares, self._count)).clip(min=1e-9)

    def _rarity(self, counts: NDArray[np.intp]) -> NDArray[np.float64]:
        return np.log((1 + self._count) / (1 + counts)) + 1

    def cosines(self, text: str) -> NDArray[np.float64]:
        triples, _ = _triples([text])
        starts, stops = (np.searchsorted(self._triples, triples, side) for side in ("left", "right"))
        squares = self._rarity(stops - starts) ** 2
        rows = np.concatenate([self._rows[start:stop] for start, stop in zip(starts, stops, strict=True)])
        shared = np.bincount(rows, np.repeat(squares, stops - starts), self._count)
        cosines: NDArray[np.float64] = shared / (self._lengths * np.sqrt(squares.sum()))
        return cosines
