"""How well each of a wish's places suits it, going by what their descriptions say."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from recoskq.data.columns import Array


class Relevance(NamedTuple):
    """A score from 0 to 1 for each of `rows`, which multiplies the similarity of that place's term. 0 hides the place.

    `quotes` gives, for a row, each thing asked for that its description shows, with the sentence that does.
    `is_shown` tells for each row whether it shows them all. Without it, no description stands in for an attribute.
    """

    rows: Array
    scores: Array
    quotes: Callable[[int], Mapping[str, str]]
    is_shown: Array | None = None

    def score_of(self, row: int) -> float:
        return float(self.scores[(self.rows == row).argmax()])
