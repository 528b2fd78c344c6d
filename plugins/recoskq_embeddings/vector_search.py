"""The FAISS search that turns any encoder of texts into a similarity."""

from collections.abc import Sequence
from typing import Protocol

import faiss
import numpy as np
from numpy.typing import ArrayLike, NDArray

from recoskq import Places, Vocabulary
from recoskq_embeddings.vector_store import Vectors, VectorStore

_BATCH = 256


class Encoder(Protocol):
    """A model that turns texts into vectors. By default, a term matches if its cosine is above `floor`."""

    floor: float

    @property
    def fingerprint(self) -> str | None:
        """A key for cached vectors, which changes with the model. None if encoding is too quick to be worth a cache."""

    def encode(self, texts: Sequence[str]) -> Vectors:
        """A vector of length 1 for each text, or of zeros if the model has nothing for it."""

    def knows(self, keyword: str) -> bool: ...


class VectorSimilarity:
    """A similarity that scores a keyword and a label by the cosine of their vectors."""

    def __init__(self, encoder: Encoder) -> None:
        self.encoder, self.knows = encoder, encoder.knows

    def prepare(self, places: Places) -> "VectorScorer":
        return VectorScorer(self.encoder, places.vocabulary)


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


class VectorScorer:
    """Scores keywords against the vectors of one vocabulary's labels."""

    terms_only = True

    def __init__(self, encoder: Encoder, vocabulary: Vocabulary) -> None:
        self._encoder, self._vocabulary = encoder, vocabulary
        self.floor, self.knows = encoder.floor, encoder.knows
        self._index = term_index(encoder, vocabulary)

    def score(self, keyword: str, at_least: float) -> tuple[ArrayLike, ArrayLike]:
        """The terms and their cosines. A keyword that spells a term takes its vector, and scores exactly 1 with it."""
        spelled = self._vocabulary.spelled(keyword)
        vector = self._index.vector(spelled[0]) if spelled else self._encoder.encode([keyword])[0]
        terms, cosines = self._index.search(vector, at_least)
        others = ~np.isin(terms, spelled)
        return [*spelled, *terms[others]], np.concatenate((np.ones(len(spelled)), cosines[others]))


def term_index(encoder: Encoder, vocabulary: Vocabulary) -> VectorIndex:
    return VectorIndex(label_vectors(encoder, [str(label) for label in vocabulary.labels], "the data's terms"))


def label_vectors(encoder: Encoder, labels: Sequence[str], title: str) -> Vectors:
    """The labels' vectors, from the cache where it has them. `title` names them on the progress bar."""
    # A single label comes from a user who compares two words, and users' words are never stored.
    if len(labels) == 1 or (fingerprint := encoder.fingerprint) is None:
        return encoder.encode(labels)
    store = VectorStore(fingerprint)
    vectors = store.load(set(labels))
    if missing := sorted(set(labels) - vectors.keys(), key=lambda label: (len(label), label)):
        from tqdm import tqdm

        with tqdm(total=len(missing), desc=f"Embedding {title}, once", unit=" terms", delay=1) as progress:
            for start in range(0, len(missing), _BATCH):
                batch = missing[start : start + _BATCH]
                encoded = dict(zip(batch, encoder.encode(batch), strict=True))
                store.save(encoded)
                vectors.update(encoded)
                progress.update(len(batch))
    return np.array([vectors[label] for label in labels], np.float32)
