"""The vectors of labels, cached, and the FAISS search among them."""

from collections.abc import Callable, Sequence
from typing import Protocol

import faiss
import numpy as np
from numpy.typing import NDArray

from recoskq_embeddings.vector_store import Vectors, VectorStore

_BATCH = 256


class Encoder(Protocol):
    """A model that turns texts into vectors.

    One that treats labels and keywords differently also has `encode_labels(texts)`, and `is_symmetric` as False.
    """

    @property
    def floor(self) -> float:
        """By default, a term matches if its cosine is above this."""

    @property
    def fingerprint(self) -> str | None:
        """A key for cached vectors, which changes with the model. None if encoding is too quick to be worth a cache."""

    def encode(self, texts: Sequence[str]) -> Vectors:
        """A vector of length 1 for each text, or of zeros if the model has nothing for it."""

    def knows(self, keyword: str) -> bool: ...


class VectorIndex:
    """An exact FAISS index of vectors of length 1, which finds their cosines with another."""

    def __init__(self, vectors: Vectors) -> None:
        self._index = faiss.IndexFlatIP(vectors.shape[1])
        self._index.add(vectors)

    def vector(self, row: int) -> Vectors:
        stored: Vectors = self._index.reconstruct(row)
        return stored

    def search(self, vector: Vectors, at_least: float) -> tuple[NDArray[np.int64], Vectors]:
        """The rows whose cosine with the vector is at least that, and those cosines."""
        # FAISS keeps what is strictly above the radius, in single precision.
        _, cosines, rows = self._index.range_search(vector[None], at_least - 1e-6)
        return rows, cosines

    def cosines(self, vector: Vectors) -> Vectors:
        """The cosine with every row, or 0 where it is negative."""
        rows, found = self.search(vector, 0.0)
        cosines = np.zeros(self._index.ntotal, np.float32)
        cosines[rows] = found
        return cosines


def label_vectors(encoder: Encoder, labels: Sequence[str], title: str) -> Vectors:
    """The labels' vectors, from the cache where it has them. `title` names them on the progress bar."""
    return cached_vectors(getattr(encoder, "encode_labels", encoder.encode), encoder.fingerprint, labels, title)


def cached_vectors(
    encode: Callable[[Sequence[str]], Vectors], fingerprint: str | None, labels: Sequence[str], title: str
) -> Vectors:
    # A single label comes from a user who compares two words, and users' words are never stored.
    if len(labels) == 1 or fingerprint is None:
        return encode(labels)
    store = VectorStore(fingerprint)
    vectors = store.load(set(labels))
    if missing := sorted(set(labels) - vectors.keys(), key=lambda label: (len(label), label)):
        from tqdm import tqdm

        with tqdm(total=len(missing), desc=f"Embedding {title}, once", unit=" terms", delay=1) as progress:
            for start in range(0, len(missing), _BATCH):
                batch = missing[start : start + _BATCH]
                encoded = dict(zip(batch, encode(batch), strict=True))
                store.save(encoded)
                vectors.update(encoded)
                progress.update(len(batch))
    return np.array([vectors[label] for label in labels], np.float32)
