import recoskq
from recoskq.testing import DistanceKit


class TestConformance(DistanceKit):
    part = "starter"


def test_it_prefers_the_south() -> None:
    places = recoskq.Places([(0, 1), (0, -1.2)], [["cafe"], ["cafe"]], ids=["north", "south"], planar=True)
    answer = recoskq.Engine(places, similarity="exact", distance="starter").search(["cafe"], x=0, y=0)
    assert answer.matches[0].place.id == "south"
