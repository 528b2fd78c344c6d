"""A FAISS search over vectors that are rounded to bytes. They take a quarter of the room, and of the time to scan."""

import faiss
import numpy as np
from numpy.typing import NDArray

from recoskq_embeddings.vector_store import Vectors

# Hardly any component of a sentence's vector of length 1 passes 127 / _SCALE.
_SCALE, _ZERO = 400, 128


def as_bytes(vectors: Vectors) -> NDArray[np.uint8]:
    codes: NDArray[np.uint8] = (np.rint(vectors * _SCALE).clip(-127, 127) + _ZERO).astype(np.uint8)
    return codes


class ByteIndex:
    """Finds the cosine of a vector with each of many, which are given as `as_bytes` makes them."""

    def __init__(self, codes: NDArray[np.uint8]) -> None:
        size, self._codes = codes.shape[1], codes
        centre = faiss.IndexFlatIP(size)
        centre.add(np.zeros((1, size), np.float32))
        # One inverted list is an exact search. Its scan stays in integers, which makes it 25 times the flat index's.
        kind, metric = faiss.ScalarQuantizer.QT_8bit_direct_signed, faiss.METRIC_INNER_PRODUCT
        self._index = faiss.IndexIVFScalarQuantizer(centre, size, 1, kind, metric, False)
        self._index.is_trained = True
        self._index.add_sa_codes(np.ascontiguousarray(codes))

    def cosines(self, vector: Vectors) -> Vectors:
        _, products, rows = self._index.range_search(_signed(as_bytes(vector))[None], -np.inf)
        cosines = np.empty(len(self._codes), np.float32)
        cosines[rows] = products / _SCALE**2
        return cosines

    def cosines_at(self, vector: Vectors, rows: slice) -> Vectors:
        cosines: Vectors = _signed(self._codes[rows]) @ _signed(as_bytes(vector)) / _SCALE**2
        return cosines


def _signed(codes: NDArray[np.uint8]) -> Vectors:
    return codes.astype(np.float32) - _ZERO
