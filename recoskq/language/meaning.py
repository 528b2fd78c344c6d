"""What a keyword means in a data set: the terms that it accepts, or why it accepts none."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Accepted(NamedTuple):
    """A term that a keyword matches, by its number, with the score and a word for how it was found.

    `only` narrows the match to these rows among the term's places: those that also have another term,
    for example, or those with a certain name.
    """

    term: int
    score: float
    how: str
    only: NDArray[np.int32] | None = None


class Meaning(NamedTuple):
    """A keyword's accepted terms. If it has none: `unknown` or `absent`, and keywords to try instead."""

    accepted: tuple[Accepted, ...]
    reason: str = ""
    suggestions: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
