"""What a keyword means in a data set: the terms that it accepts, or why it accepts none."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recoskq.data.places import Places


class Accepted(NamedTuple):
    """A term that a keyword matches, by its number, with the score and a word for how it was found.

    `only` narrows the match to these rows among the term's places: those that also have another term,
    for example, or those with a certain name.
    """

    term: int
    score: float
    how: str
    only: NDArray[np.int32] | None = None

    def rows(self, places: Places) -> NDArray[np.int32]:
        """The rows of the places that this match holds for."""
        return places.having(self.term) if self.only is None else self.only


class Meaning(NamedTuple):
    """A keyword's accepted terms. If it has none: `unknown` or `absent`, and keywords to try instead.

    `is_particular` says that the keyword asks for more than a kind of place, so that descriptions choose among them.
    """

    accepted: tuple[Accepted, ...]
    reason: str = ""
    suggestions: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    is_particular: bool = False


def any_of(meanings: Sequence[Meaning], most_suggestions: int) -> Meaning:
    """The meaning that accepts whatever one of these does, best term first."""
    accepted: dict[tuple[int, int], Accepted] = {}
    for each in sorted((each for one in meanings for each in one.accepted), key=lambda each: (-each.score, each.term)):
        accepted.setdefault((each.term, id(each.only)), each)
    warnings = tuple(dict.fromkeys(warning for each in meanings for warning in each.warnings))
    if accepted:
        is_particular = all(each.is_particular for each in meanings if each.accepted)
        return Meaning(tuple(accepted.values()), warnings=warnings, is_particular=is_particular)
    reason = "absent" if any(each.reason == "absent" for each in meanings) else "unknown"
    suggestions = tuple(dict.fromkeys(suggestion for each in meanings for suggestion in each.suggestions))
    return Meaning((), reason, suggestions[:most_suggestions], warnings)
