"""What adapting learns on top of the bundled model's vectors: a linear map, and a vector for each class."""

from typing import NamedTuple

import numpy as np

from recoskq_models.probabilities import Floats
from recoskq_models.visitor_text import SHARPNESS

# A class with this cosine is as likely as none at all.
_NO_CLASS = 0.5


class TeamHead(NamedTuple):
    """All its vectors are of length 1, in the space that the map leads to."""

    centre: Floats
    linear_map: Floats
    classes: Floats
    refusals: Floats  # of texts that ask for none of the classes

    def mapped(self, vectors: Floats) -> Floats:
        return normalised((vectors - self.centre) @ self.linear_map)

    def scores(self, vectors: Floats) -> Floats:
        """Each phrase's score for each class. The last stands for none."""
        mapped = self.mapped(vectors)
        none = (mapped @ self.refusals.T).max(axis=1, keepdims=True, initial=_NO_CLASS)
        return np.float32(SHARPNESS) * np.hstack([mapped @ self.classes.T, none])


def normalised(vectors: Floats) -> Floats:
    units: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
    return units
