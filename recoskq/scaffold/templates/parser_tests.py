import recoskq
from recoskq.testing import ParserKit


class TestConformance(ParserKit):
    part = "starter"


def test_it_reads_counts_and_refusals() -> None:
    places = recoskq.Places([(1, 0), (2, 0), (3, 0)], [["cafe"]] * 3, names=["A", "B", "C"], planar=True)
    answer = recoskq.Engine(places, similarity="exact", parser="starter").search("2 cafe, -A", x=0, y=0)
    assert [match.place.name for match in answer.matches] == ["B", "C"]
