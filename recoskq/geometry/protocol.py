"""What the engine asks of a distance."""

from typing import Protocol

from numpy.typing import ArrayLike

from recoskq.data.columns import Array


class Distance(Protocol):
    """A part that measures the way from one position to another.

    Optional attributes, each of which lets the search do less:

    - `lower_bound`: no distance is below this times the straight line in `Places.space`. Default 0.
    - `symmetric`: the way back is as long as the way there. Default False.
    - `triangle`: going by way of a third position is never shorter. Default False. Trips need it for large searches.
    - `straight`: `"chord"` if the distance is that straight line, `"arc"` if it is the great circle.
    - `prepare(places)`: returns the distance to use on these places, or raises `PartError`.
    - `table(origins, targets)`: the distances from each origin to each target, and those back, as two arrays
      with a row for each origin. The search then calls this instead.
    - `legs(origins, targets)`: for each pair, its length, its seconds or None, and its geometry, an array of
      positions from the origin to the target.
    - `speeds`: the least and the greatest speed on any of those legs, in metres a minute.
    - `quickest()`: a distance in minutes that no leg's time is below, and under which no detour is a short cut.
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
