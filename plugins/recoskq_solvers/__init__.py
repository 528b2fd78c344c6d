"""The bundled solvers."""

import recoskq


def make_exact() -> "recoskq.Solver":
    """Branch and bound. Proves the optimum, by default within 2 s."""
    from recoskq_solvers.exact import Exact

    return Exact()


def make_brute_force() -> "recoskq.Solver":
    """Prices every assignment. For checking other solvers on small cases."""
    from recoskq_solvers.brute_force import BruteForce

    return BruteForce()


@recoskq.hookimpl
def recoskq_solvers() -> "recoskq.Factories":
    return {"exact": make_exact, "brute-force": make_brute_force}
