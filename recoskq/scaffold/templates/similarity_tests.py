import recoskq
from recoskq.testing import SimilarityKit


class TestConformance(SimilarityKit):
    part = "starter"


def test_a_misspelt_keyword_matches() -> None:
    places = recoskq.Places([(0, 0), (1, 0)], [["park"], ["museum"]], planar=True)
    answer = recoskq.Engine(places, similarity="starter").search(["musem"], x=0, y=0)
    assert answer.matches[0].term == "museum"
