"""A team's file of corrections."""

import pytest

import recoskq
from conftest import ids

PLACES = recoskq.Places(
    [(1, 0), (2, 0), (3, 0), (4, 0)],
    [["amenity=pub"], ["amenity=cafe"], ["shop=mall"], ["tourism=museum"]],
    ids=["pub", "cafe", "way/7", "museum"],
    names=["The Oak", "Bean", "Arcades", "Town Museum"],
    planar=True,
)


@pytest.fixture
def corrected(tmp_path):
    def make(text, encoding="utf-8"):
        (tmp_path / "mine.txt").write_bytes(text.encode(encoding))
        return recoskq.Engine(PLACES, similarity=f"hybrid:corrections={tmp_path / 'mine.txt'}")

    return make


@pytest.mark.parametrize(
    ("line", "found"),
    [
        ("beer: cafe", ["cafe"]),
        ("Béer:tourism=museum", ["museum"]),
        ("BEER\tway/7", ["way/7"]),
        ("beer: aquarium, Town Museum", ["museum"]),
        ("beer:", []),
        ("# beer: cafe", ["pub"]),
    ],
)
def test_one_line_decides_what_a_phrase_matches(corrected, line, found):
    assert ids(corrected(line).search(["beers"], x=0, y=0)) == found


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_corrected_phrase_is_found_in_a_sentence(corrected, encoding):
    answer = corrected("glögi: mall\r\n", encoding).search("we would like some glogi and a museum", x=0, y=0)
    assert [(match.place.id, match.how) for match in answer.matches] == [("way/7", "correction"), ("museum", "label")]


def test_a_target_that_finds_nothing_is_named(corrected):
    (warning,) = corrected("brunch: Arkaadit").search(["brunch"], x=0, y=0).warnings
    assert "mine.txt" in warning and "'Arkaadit'" in warning


def test_a_faulty_line_is_named(corrected):
    with pytest.raises(recoskq.DataError, match=r"line 2: 'beer cafe' is no correction"):
        corrected("tea: cafe\nbeer cafe")
