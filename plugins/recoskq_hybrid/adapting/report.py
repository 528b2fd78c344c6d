"""How the held-out texts were read before and after adapting."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]


class Shares(NamedTuple):
    """The first three are shares of the held-out texts that have a class."""

    top_1: float  # the likeliest class is right
    right: float  # it is right, and likely enough to match
    wrong: float  # it is wrong, and likely enough to match
    unwanted: float  # of the texts that ask for no class, those that match one

    @staticmethod
    def of(is_right: Flags, matches: Flags, has_class: Flags) -> "Shares":
        shares = (each[has_class] for each in (is_right, is_right & matches, ~is_right & matches))
        return Shares(*(float(each.mean()) for each in (*shares, matches[~has_class])))


class Report(NamedTuple):
    """What `adapt` measured. `margin` is half the width of a 95% interval for the gain in top-1."""

    classes: int
    labels: int
    examples: int
    held_out: int
    before: Shares
    after: Shares
    margin: float

    def __str__(self) -> str:
        titles = "Likeliest class is right (top-1)", "Matched rightly", "Matched wrongly", "Unrelated text matched"
        rows = zip(titles, self.before, self.after, strict=True)
        gain = self.after.top_1 - self.before.top_1
        doubt = "" if gain > self.margin else " That is no clear gain: more examples would tell."
        return "\n".join(
            [
                f"{self.classes:,} classes, {self.labels:,} labels and {self.examples:,} examples",
                "",
                f"{f'On {self.held_out:,} held-out texts':<32}  Before   After",
                *(f"{title:<32}  {before:6.1%}  {after:6.1%}" for title, before, after in rows),
                "",
                f"Top-1 changes by {100 * gain:+.1f} ± {100 * self.margin:.1f} points (95% interval).{doubt}",
            ]
        )
