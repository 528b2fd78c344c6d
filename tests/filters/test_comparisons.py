"""Comparisons in `where`, and which numbers are equal."""

import pytest

import recoskq
from recoskq import Wish

PRICES = ["5", "10", "20", "25", "free", None]
CUISINES = ["pizza", "burger;thai", "thai", None]


def search(key, values, where, terms=None):
    places = recoskq.Places(
        [(x, 0) for x in range(len(values))],
        terms or [["shop"]] * len(values),
        attributes=[{key: value} if value else {} for value in values],
        planar=True,
    )
    engine = recoskq.Engine(places, similarity="exact")
    answer = engine.search([Wish("shop", count=len(values))], x=0, y=0, where=where)
    assert answer.matches == engine.search([Wish("shop", count=len(values), where=where)], x=0, y=0).matches
    return answer


def kept(key, values, where):
    return [match.place.attributes[key] for match in search(key, values, where).matches]


@pytest.mark.parametrize(
    ("key", "values", "text", "wanted", "expected"),
    [
        ("rating", ["4.4", "4.5", "4.50", "10", None], "rating>=4.5", ">=4.5", ["4.5", "4.50", "10"]),
        ("price", PRICES, "price>=10,<=20", [">=10", "<=20"], ["10", "20"]),
        ("price", PRICES, "price>10,<25", [">10", "<25"], ["20"]),
        ("price", PRICES, "price=free,<=20", ["free", "<=20"], ["5", "10", "20", "free"]),
        ("price", PRICES, "price<=20,!=10", ["<=20", "!=10"], ["5", "20"]),
        ("cuisine", CUISINES, "cuisine!=pizza,burger", ["!=pizza", "!=burger"], ["thai"]),
        ("zip", ["100", "00100"], "zip=100", 100, ["100"]),
        ("zip", ["100", "00100"], "zip=00100", "00100", ["00100"]),
        ("room", ["1.1", "1.10"], "room=1.1", 1.1, ["1.1"]),
        ("room", ["1.1", "1.10"], "room=1.10", "1.10", ["1.10"]),
        ("stars", ["4", "4.0", "40"], "stars=4", 4.0, ["4", "4.0"]),
    ],
)
def test_a_condition_keeps_these_places_in_both_forms(key, values, text, wanted, expected):
    assert kept(key, values, text) == kept(key, values, {key: wanted}) == expected


@pytest.mark.parametrize(
    ("value", "number"),
    [("4,5", 4.5), ("1 200", 1200), ("€12", 12), ("12 EUR", 12), ("80%", 80), ("4 stars", 4), ("4.5/5", 4.5)],
)
def test_these_values_are_numbers(value, number):
    assert kept("size", [value, "2"], {"size": [f">={number}", f"<={number}"]}) == [value]


@pytest.mark.parametrize("value", ["10-15", "2 km"])
def test_other_values_fail_with_a_warning(value):
    answer = search("size", [value, "2", "3"], "size>0")
    assert [match.place.id for match in answer.matches] == ["2", "3"]
    assert answer.warnings == [
        f"1 of the 3 values of 'size' are not numbers, such as '{value}'. Those places fail the comparison."
    ]


def test_one_of_a_places_several_numbers_must_pass_all_comparisons():
    terms = [["shop", "floor=1", "floor=9"], ["shop", "floor=5", "floor=9"], ["shop"]]
    answer = search("floor", [None, None, "4"], "floor>3,<6", terms)
    assert [match.place.id for match in answer.matches] == ["2", "3"]


def test_text_cannot_be_compared_with_a_number():
    with pytest.raises(recoskq.QueryError, match=r"not numbers, such as 'pizza'.*Give the values"):
        search("cuisine", CUISINES, "cuisine>3")
