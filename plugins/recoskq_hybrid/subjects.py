"""What a wish or a sentence is about, and whether it is a denial, from the bundled model's two vectors for a text."""

import functools
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from recoskq import is_filler
from recoskq_hybrid.negation import marked_words
from recoskq_understanding import VisitorModel

Floats = NDArray[np.float32]

# The vector for kinds of place knows far more dishes and goods than the one for meaning, so it is added by this much.
_OF_KINDS = 0.8

# The model turns every denial the same way, whatever its subject and language. These sentences show which way.
_DENIALS = (
    "It is not available.",
    "This is not allowed here.",
    "It has closed for good.",
    "There is none here.",
    "We no longer offer that.",
    "It is elsewhere, not here.",
)

# A sentence with at least this cosine with that direction is a denial.
_DENIES = 0.84


class Subjects:
    """Gives each text a vector of length 1 for its subject. The direction of denials is taken out of it."""

    def __init__(self, model: VisitorModel) -> None:
        self.model = model
        self.of = functools.lru_cache(maxsize=1024)(lambda text: self._read(text)[0])

    def of_many(self, sentences: Sequence[str]) -> tuple[Floats, NDArray[np.bool_]]:
        """The sentences' subjects, and whether each is a denial. It uses all cores."""
        from loky import cpu_count

        # Asking for this first loads the network once, and not in each thread.
        size = self._denial.shape[1]
        with ThreadPoolExecutor(cpu_count()) as pool:
            read = list(pool.map(self._of_sentence, sentences))
        subjects = np.array([subject for subject, _ in read], np.float32).reshape(-1, size)
        return subjects, np.array([denies for _, denies in read], bool)

    def _of_sentence(self, sentence: str) -> tuple[Floats, bool]:
        """Little of the subject is left in a denial's vector, so that is read from a bare list of its words."""
        subject, denies = self._read(sentence)
        words = [word for word, _ in marked_words(sentence) if len(word) > 2 and not is_filler(word)] if denies else []
        return self._read(", ".join(words))[0] if words else subject, denies

    def _read(self, text: str) -> tuple[Floats, bool]:
        meaning, kinds = self.model.both_vectors(text)
        return without(meaning + _OF_KINDS * kinds, *self._denial), bool(meaning @ self._denial[0] >= _DENIES)

    @functools.cached_property
    def _denial(self) -> Floats:
        """Its direction among meanings, and what its direction among kinds adds to that."""
        meaning, kinds = np.sum([self.model.both_vectors(text) for text in _DENIALS], axis=0)
        return np.stack([without(meaning), without(kinds, without(meaning))])


def without(vector: Floats, *directions: Floats) -> Floats:
    """The vector less its part along each of the directions, scaled to length 1."""
    for direction in directions:
        vector = vector - (vector @ direction) * direction
    return vector / np.float32(max(float(np.linalg.norm(vector)), 1e-6))
