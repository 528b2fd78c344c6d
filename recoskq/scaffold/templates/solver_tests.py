import recoskq
from recoskq.testing import SolverKit


class TestConformance(SolverKit):
    part = "starter"
    exact = False  # remove this once the solver proves its answers


def test_it_keeps_the_group_together() -> None:
    places = recoskq.Places([(-1, 0), (2, 0), (3, 0)], [["cafe"], ["cafe"], ["park"]], planar=True)
    answer = recoskq.Engine(places, similarity="exact", solver="starter").search(["cafe", "park"], x=0, y=0)
    assert [match.place.x for match in answer.matches] == [2, 3]
