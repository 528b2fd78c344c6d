"""What the engine asks of each kind of part. Optional capabilities are plain attributes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from recoskq.data.places import Places
    from recoskq.kernels import Array
    from recoskq.search.problem import Problem, Solution

Point = tuple[float, float, float]


class Index(Protocol):
    def build(self, places: Places) -> Lookup:
        """Index `places.space`. The places of a term are `places.having(term)`."""


class Lookup(Protocol):
    """A built index. It knows only straight lines in `Places.space`, and may be called from many threads.

    Optional: `block`, a `recoskq.kernels.Block` whose tree `i` holds the places of term `i`. The solver
    then reads it in place.
    """

    def nearest(self, term: int, point: Point, count: int) -> ArrayLike:
        """The rows of the `count` places with this term that are nearest to the point, or all if fewer."""

    def within(self, term: int, point: Point, radius: float) -> ArrayLike:
        """The rows of all places with this term at most `radius` from the point. It may be infinite."""


class Distance(Protocol):
    """Optional attributes, each of which lets the search do less:

    - `lower_bound`: no distance is below this times the straight line in `Places.space`. Default 0.
    - `symmetric`: the way back is as long as the way there. Default False.
    - `straight`: `"chord"` if the distance is that straight line, `"arc"` if it is the great circle.
    - `prepare(places)`: returns the distance to use on these places, or raises `PartError`.
    - `table(origins, targets)`: the distances from each origin to each target, and those back, as two arrays
      with a row for each origin. The search then calls this instead.
    - `legs(origins, targets)`: for each pair, its length, its seconds or None, and its geometry, an array of
      positions from the origin to the target.
    - `obstacle(position)`: why nothing may be reachable from there, as the end of a sentence about it, or None.
    - `changed(changes)`: a new distance with these `StreetChange`s made. This one stays as it is.
    - `annexes`: what a saved index must hold, in place of the places' annexes of the same kinds, to give
      this distance again, with no option `file`.
    """

    def __call__(self, origins: Array, targets: Array, /) -> ArrayLike:
        """The distance from each origin to the target in the same row; infinity if there is no way.

        Both arrays have the shape `(n, 2)`. On geographic data a row is `(lat, lon)` in degrees, and
        distances are metres. On planar data it is `(x, y)`, and distances are in the same unit.
        """


class Similarity(Protocol):
    def prepare(self, places: Places) -> Scorer:
        """Get ready to score keywords against `places.vocabulary`."""


class Scorer(Protocol):
    """A prepared similarity. The engine remembers its results, and may call it from many threads.

    Optional:

    - `floor`: the score that a term must exceed by default. Default 0.5.
    - `terms_only`: its results depend on the vocabulary alone, so it outlasts changes that keep the same terms.
    - `knows(keyword)`: tells an `absent` keyword from an `unknown` one.
    - `resolve(keyword, min_similarity)`: returns the keyword's `Meaning`, in place of the engine's rule
      for accepting terms, or None to leave this keyword to that rule.
    - `is_phrase(text)`: whether these words belong together as one keyword of a sentence.
    - `keywords_of(words)`: the keywords in one stretch of a sentence that has several words besides filler.
    """

    def score(self, keyword: str, at_least: float) -> tuple[ArrayLike, ArrayLike]:
        """Term numbers and their scores, from 0 to 1. Terms that score 0 or below `at_least` may be left out."""


class Solver(Protocol):
    """Optional attributes:

    - `time_limit`: the seconds after which `problem.is_late()` is true unless the user says otherwise.
    - `is_quick`: once late, it returns a good group within about a millisecond, however many candidates there are.
      Under a slow distance the engine then asks it first with the straight line, to narrow the search.
    """

    def solve(self, problem: Problem) -> Solution:
        """The `problem.top` cheapest distinct groups. The engine prices them and applies the tie rule."""


class Reader(Protocol):
    """Optional attributes:

    - `fallback`: the engine tries this reader only after all others.
    - `prepared`: its places were loaded before, so their reports are not shown again.
    """

    def accepts(self, source: object) -> bool:
        """Whether this reader is the one for the source: a string, a path or any other object."""

    def read(self, source: object, planar: bool) -> Places:
        """The places, or `DataError`. `planar` is what the user declared."""
