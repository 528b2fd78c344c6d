"""The kit for solvers."""

from collections.abc import Iterator
from typing import Any, ClassVar

from recoskq.answer import Answer
from recoskq.testing.kit import Kit, costs, require, same_costs, sample_places, sample_queries


class SolverKit(Kit):
    """Set `exact` to False for a heuristic, which may answer `approximate`."""

    kind = "solver"
    exact: ClassVar[bool] = True

    def _answers(self, **options: Any) -> Iterator[tuple[dict[str, Any], Answer, list[float]]]:
        """Each query with the solver's answer and the true costs. The engine raises on a malformed group."""
        for seed, distance in enumerate(("euclidean", "haversine", "manhattan")):
            places = sample_places(seed, 16, planar=distance != "haversine")
            engine = self.engine(places, distance=distance)
            reference = self.engine(places, distance=distance, solver="brute-force")
            for query in sample_queries(places, seed):
                yield query, engine.search(**query, **options), costs(reference.search(**query))

    @staticmethod
    def _check_claims(query: dict[str, Any], answer: Answer, truth: list[float]) -> None:
        require(answer.matches, f"It found no group for {query}.")
        if answer.status == "optimal":
            require(
                same_costs(costs(answer), truth),
                f"It calls {costs(answer)} optimal, not {truth}, for {query}.",
            )
        bound = answer.lower_bound or 0.0
        require(
            bound <= truth[0] * (1 + 1e-9) + 1e-12,
            f"Its lower bound {bound} is above {truth[0]} for {query}.",
        )

    def test_its_claims_are_true(self) -> None:
        for query, answer, truth in self._answers():
            self._check_claims(query, answer, truth)
            require(answer.status == "optimal" or not self.exact, f"It did not prove the optimum of {query}.")

    def test_it_answers_truthfully_with_no_time(self) -> None:
        for query, answer, truth in self._answers(time_limit=0):
            self._check_claims(query, answer, truth)

    def test_it_repeats_its_answers(self) -> None:
        for (query, first, _), (_, second, _) in zip(self._answers(), self._answers(), strict=True):
            require(first == second, f"It gave two different answers to {query}.")
