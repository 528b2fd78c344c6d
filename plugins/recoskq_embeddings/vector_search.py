"""The FAISS search that turns any encoder of texts into a similarity."""

from collections.abc import Sequence
from typing import Protocol

import faiss
import numpy as np
from numpy.typing import ArrayLike

from recoskq import Places, Vocabulary
from recoskq_embeddings.vector_store import Vectors, VectorStore

_BATCH = 256


class Encoder(Protocol):
    floor: float

    @property
    def fingerprint(self) -> str | None:
        """Changes whenever the vectors would. None if encoding is too quick to be worth a cache."""

    def encode(self, texts: Sequence[str]) -> Vectors:
        """A vector of length 1 for each text, or of zeros if the model has nothing for it."""

    def knows(self, keyword: str) -> bool: ...


class VectorSimilarity:
    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder

    def prepare(self, places: Places) -> "VectorScorer":
        return VectorScorer(self.encoder, places.vocabulary)


class VectorScorer:
    def __init__(self, encoder: Encoder, vocabulary: Vocabulary) -> None:
        self._encoder, self._vocabulary = encoder, vocabulary
        self.floor, self.knows = encoder.floor, encoder.knows
        vectors = _label_vectors(encoder, [str(label) for label in vocabulary.labels])
        self._index = faiss.IndexFlatIP(vectors.shape[1])
        self._index.add(vectors)

    def score(self, keyword: str, at_least: float) -> tuple[ArrayLike, ArrayLike]:
        """Cosines. A keyword that spells a term stands for that term's label, and scores exactly 1 with it."""
        spelled = self._vocabulary.spelled(keyword)
        vector = self._index.reconstruct(spelled[0])[None] if spelled else self._encoder.encode([keyword])
        # FAISS keeps what is strictly above the radius, in single precision.
        _, cosines, terms = self._index.range_search(vector, at_least - 1e-6)
        others = ~np.isin(terms, spelled)
        return [*spelled, *terms[others]], np.concatenate((np.ones(len(spelled)), cosines[others]))


def _label_vectors(encoder: Encoder, labels: list[str]) -> Vectors:
    if (fingerprint := encoder.fingerprint) is None:
        return encoder.encode(labels)
    store = VectorStore(fingerprint)
    vectors = store.load(set(labels))
    if missing := sorted(set(labels) - vectors.keys(), key=lambda label: (len(label), label)):
        from tqdm import tqdm

        with tqdm(total=len(missing), desc="Embedding the data's terms, once", unit=" terms", delay=1) as progress:
            for start in range(0, len(missing), _BATCH):
                batch = missing[start : start + _BATCH]
                encoded = dict(zip(batch, encoder.encode(batch), strict=True))
                store.save(encoded)
                vectors.update(encoded)
                progress.update(len(batch))
    return np.array([vectors[label] for label in labels], np.float32)
