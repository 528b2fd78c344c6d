"""What the engine asks of a solver."""

from typing import Protocol

from recoskq.search.problem import Problem, Solution


class Solver(Protocol):
    """A part that chooses a place for each keyword.

    Optional attributes:

    - `time_limit`: the seconds after which `problem.is_late()` is true unless the user says otherwise.
    - `is_quick`: once late, it returns a good group within about a millisecond, however many candidates there are.
      Under a slow distance the engine then asks it first with the straight line, to narrow the search.
    """

    def solve(self, problem: Problem) -> Solution:
        """The `problem.top` cheapest distinct groups. The engine prices them and applies the tie rule."""
