"""A solver for recoskq."""

import recoskq


class Swaps:
    """Moves one keyword at a time to another place, for as long as that lowers the cost."""

    time_limit = 2.0  # seconds, unless the user says otherwise

    def solve(self, problem: "recoskq.Problem") -> "recoskq.Solution":
        choices = [problem.candidates(keyword) for keyword in range(problem.keywords)]
        group = problem.any_group()
        cost, improved = problem.price(group), True
        while improved:
            improved = False
            for keyword, rows in enumerate(choices):
                for row in rows:
                    if problem.is_late():
                        break
                    other = [*group[:keyword], row, *group[keyword + 1 :]]
                    if (price := problem.price(other)) < cost:
                        group, cost, improved = other, price, True
        return recoskq.Solution([group], optimal=False, lower_bound=0.0)


@recoskq.hookimpl
def recoskq_solvers() -> recoskq.Factories:
    return {"starter": Swaps}
