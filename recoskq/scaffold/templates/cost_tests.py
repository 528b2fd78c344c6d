import recoskq
from recoskq.testing import CostKit


class TestConformance(CostKit):
    part = "starter"


def test_it_keeps_the_group_together() -> None:
    places = recoskq.Places([(-1, 0), (2, 0), (3, 0)], [["cafe"], ["cafe"], ["park"]], planar=True)
    answer = recoskq.Engine(places, similarity="exact").search(["cafe", "park"], x=0, y=0, cost="starter")
    assert ([match.place.x for match in answer.matches], answer.cost) == ([2, 3], 4)
