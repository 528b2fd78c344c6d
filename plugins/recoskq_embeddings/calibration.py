"""Tells a model's real matches from the cosines that it gives any two texts."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from recoskq_embeddings.probes import KINDS, UNRELATED, nonsense
from recoskq_embeddings.vector_search import Encoder, VectorIndex, cached_vectors, label_vectors
from recoskq_embeddings.vector_store import Vectors

# The floor of a table of word vectors that lacks the words to calibrate on.
_PLAIN_FLOOR = 0.5

# This share of the unrelated words have no kind above the floor. Each list needs that many known words.
_REFUSED, _FEWEST_WORDS = 0.95, 30

# A keyword may be nonsense unless its gap to a term is within this share of its gap to the closest of so many probes.
_CLEARLY_CLOSER, _NONSENSE_PROBES = 0.8, 500

_TITLE = "words to calibrate the model on"


def calibrated_floor(encoder: Encoder) -> float:
    """The cosine that a word seldom reaches with any of some 120 kinds of place, if it asks for none of them."""
    words, kinds = (
        vectors[vectors.any(axis=1)]
        for vectors in (_keyword_vectors(encoder, UNRELATED), label_vectors(encoder, KINDS, _TITLE))
    )
    if min(len(words), len(kinds)) < _FEWEST_WORDS:
        return _PLAIN_FLOOR
    floor = np.quantile((words @ kinds.T).max(axis=1), _REFUSED)
    # A keyword that spells a term scores 1, and must stay above the floor.
    return round(min(float(floor), 0.99), 2)


class NonsenseTest:
    """A transformer embeds any string, and often puts mashed keys close to short or rare labels.

    No floor parts those from real matches. But such a string is about as close to other mashed keys, and a word is not.
    """

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder

    def refuses(self, keyword: str, vector: Vectors, best: float) -> bool:
        """Whether the keyword is nonsense, given its vector and its greatest cosine with a term."""
        if self._encoder.knows(keyword):
            return False
        return 1.0 - best >= _CLEARLY_CLOSER * (1.0 - float(self._probes.cosines(vector).max()))

    @cached_property
    def _probes(self) -> VectorIndex:
        return VectorIndex(_keyword_vectors(self._encoder, nonsense(_NONSENSE_PROBES)))


def _keyword_vectors(encoder: Encoder, texts: Sequence[str]) -> Vectors:
    return cached_vectors(encoder.encode, encoder.fingerprint and f"{encoder.fingerprint}-probes", texts, _TITLE)
