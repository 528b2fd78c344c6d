"""What the engine asks of a solver."""

from typing import Protocol

from recoskq.search.problem import Problem, Solution


class Solver(Protocol):
    """A part that chooses a place for each keyword.

    Optional attributes:

    - `time_limit`: the seconds after which `problem.is_late()` is true unless the user says otherwise.
    - `is_quick`: once late, it returns a good group within about a millisecond, however many candidates there are.
      Under a slow distance the engine then asks it first with the straight line, to narrow the search.
    - `solve_batch(view, batch, unnamed, cost, time_limit)`: answers plain queries in one compiled call, as
      `kernels/batch.py` lays them out. It is tried first, and `solve` gets the queries that it leaves.
    """

    def solve(self, problem: Problem) -> Solution:
        """The `problem.top` cheapest distinct groups. The engine prices them and applies the tie rule."""


def solves_batches(solver: Solver) -> bool:
    """Whether it has a `solve_batch` of its own. An inherited one would bypass a subclass's `solve`."""
    for owner in (solver, *type(solver).__mro__):
        if own := {"solve", "solve_batch"}.intersection(getattr(owner, "__dict__", ())):
            return "solve_batch" in own
    return False
