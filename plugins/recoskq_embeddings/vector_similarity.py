"""Turns any encoder of texts into a similarity."""

import functools

import numpy as np
from numpy.typing import ArrayLike

from recoskq import Meaning, Places, Vocabulary, is_filler
from recoskq_embeddings.calibration import NonsenseTest
from recoskq_embeddings.vector_search import Encoder, VectorIndex, label_vectors
from recoskq_embeddings.vector_store import Vectors
from recoskq_embeddings.whole_words import is_english

# Terms match within 0.15 of the best, or within this share of the room above a high floor, where cosines crowd.
_WINDOW, _SHARE_OF_ROOM = 0.15, 0.3

_SUGGESTIONS = 3


class VectorSimilarity:
    """A similarity that scores a keyword and a label by the cosine of their vectors."""

    def __init__(self, encoder: Encoder) -> None:
        self.encoder, self.knows, self._nonsense = encoder, encoder.knows, NonsenseTest(encoder)

    def prepare(self, places: Places) -> "VectorScorer":
        return VectorScorer(self.encoder, self._nonsense, places.vocabulary)


class VectorScorer:
    """Scores keywords against the vectors of one vocabulary's labels."""

    terms_only = True

    def __init__(self, encoder: Encoder, nonsense: NonsenseTest, vocabulary: Vocabulary) -> None:
        self._encoder, self._nonsense, self._vocabulary = encoder, nonsense, vocabulary
        self.floor = encoder.floor
        self.window = min(_WINDOW, _SHARE_OF_ROOM * (1.0 - self.floor))
        labels = [str(label) for label in vocabulary.labels]
        self._index = VectorIndex(label_vectors(encoder, labels, "the data's terms"))
        self._vector = functools.lru_cache(maxsize=64)(self._vector_of)

    def _vector_of(self, keyword: str) -> Vectors:
        """A keyword that spells a term takes that term's vector, unless the two have different prompts."""
        spelled = self._vocabulary.spelled(keyword)
        if spelled and getattr(self._encoder, "is_symmetric", True):
            return self._index.vector(spelled[0])
        vector: Vectors = self._encoder.encode([str(self._vocabulary.labels[spelled[0]]) if spelled else keyword])[0]
        return vector

    def knows(self, keyword: str) -> bool:
        """A transformer reads many ordinary words in pieces, so a dictionary is asked too."""
        return self._encoder.knows(keyword) or (bool(self._vector(keyword).any()) and is_english(keyword))

    def score(self, keyword: str, at_least: float) -> tuple[ArrayLike, ArrayLike]:
        """The terms and their cosines. A keyword scores exactly 1 with a term that it spells."""
        spelled = self._vocabulary.spelled(keyword)
        terms, cosines = self._index.search(self._vector(keyword), at_least)
        others = ~np.isin(terms, spelled)
        return [*spelled, *terms[others]], np.concatenate((np.ones(len(spelled)), cosines[others]))

    def resolve(self, keyword: str, min_similarity: float | None) -> Meaning | None:
        """Refuses words such as "the", and what is no closer to a term than to nonsense. The engine does the rest."""
        if min_similarity is not None or self._vocabulary.spelled(keyword):
            return None
        if all(map(is_filler, keyword.split())):
            return Meaning((), "unknown")
        vector = self._vector(keyword)
        _, cosines = self._index.search(vector, self.floor)
        if len(cosines) and self._nonsense.refuses(keyword, vector, float(cosines.max())):
            reason = "absent" if self.knows(keyword) else "unknown"
            return Meaning((), reason, tuple(self._vocabulary.look_alikes(keyword, _SUGGESTIONS)))
        return None
