"""The bundled solvers."""

import recoskq


def make_exact() -> "recoskq.Solver":
    """Branch and bound. Proves the optimum, by default within 2 s."""
    from recoskq_solvers.search import Exact

    return Exact()


def make_greedy() -> "recoskq.Solver":
    """The same search without the branching. Near the optimum, with a lower bound."""
    from recoskq_solvers.search import Greedy

    return Greedy()


def make_milp() -> "recoskq.Solver":
    """An integer programme on HiGHS. An independent check, for a few thousand candidates at most."""
    from recoskq_solvers.milp import Milp

    return Milp()


def make_brute_force() -> "recoskq.Solver":
    """Prices every assignment. For checking other solvers on small cases."""
    from recoskq_solvers.brute_force import BruteForce

    return BruteForce()


@recoskq.hookimpl
def recoskq_solvers() -> "recoskq.Factories":
    return {"exact": make_exact, "greedy": make_greedy, "milp": make_milp, "brute-force": make_brute_force}
