"""Comparisons in `where`, and which numbers are equal."""

import pytest

import recoskq
from recoskq import Wish

PRICES = ["5", "10", "20", "25", "varies", None]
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
        ("price", PRICES, "price=varies,<=20", ["varies", "<=20"], ["5", "10", "20", "varies"]),
        ("price", PRICES, "price<=20,!=10", ["<=20", "!=10"], ["5", "20"]),
        ("cuisine", CUISINES, "cuisine!=pizza,burger", ["!=pizza", "!=burger"], ["thai"]),
        ("price", ["Free", "gratis", "freely", "€5"], "price<5", "<5", ["Free", "gratis"]),
        (
            "kind",
            ["Art > Zoo", "Food > Bar", "x"],
            "kind=Art > Zoo,Food > Bar",
            ["Art > Zoo", "Food > Bar"],
            ["Art > Zoo", "Food > Bar"],
        ),
        ("site", ["http://b?x=1&y=2", "c"], "site=a,http://b?x=1&y=2", "http://b?x=1&y=2", ["http://b?x=1&y=2"]),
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


YES, NO = ["Y", "1", "true", "TRUE", "Yes", "1.0", "t"], ["N", "0", "false", "FALSE", "No", "0.0", "f"]


@pytest.mark.parametrize(
    ("values", "wanted", "expected"),
    [
        *((YES + NO, wanted, YES) for wanted in ("yes", "true", True, "Y", "!=no", ["yes", "leashed", "unleashed"])),
        *((YES + NO, wanted, NO) for wanted in ("no", "false", False, "!=yes")),
        (["Y", "no", "terrace only", "1"], "yes", ["Y", "1"]),
        (["1", "yes", "0"], 1, ["1"]),
        (["1", "2", "yes"], "yes", ["yes"]),
        (["N", "S", "no"], "no", ["no"]),
        (["N", "S", "no"], "N", ["N"]),
    ],
)
def test_yes_and_no_are_found_as_sheets_write_them(values, wanted, expected):
    assert kept("dogs", values, {"dogs": wanted}) == expected


def test_an_added_place_is_read_like_the_others():
    attributes = [{"floors": "yes"}] + [{"floors": "2"}] * 20
    places = recoskq.Places([(x, 1) for x in range(21)], [["shop"]] * 21, attributes=attributes, planar=True)
    engine = recoskq.Engine(places, similarity="exact")
    with engine.changes() as changes:
        changes.add("new", ["shop"], x=0, y=0, attributes={"floors": "1"})
    assert engine.search(["shop"], x=0, y=0, where="floors=yes").places[0].id == "1"


def test_free_is_the_lowest_price():
    attributes = [{"price": price} for price in ("€20", "free", "€22")]
    places = recoskq.Places([(x, 0) for x in range(3)], [["museum"]] * 3, attributes=attributes, planar=True)
    answer = recoskq.Engine(places, similarity="exact").search([Wish("museum", count=3, prefer="-price")], x=0, y=0)
    assert ([match.merit for match in answer.matches], answer.warnings) == (pytest.approx([2 / 3, 1, 1 / 3]), [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("dogs=yes,rating>=4", {"dogs": "yes", "rating": ">=4"}),
        ("dogs=yes,leashed, diet:vegan=yes", {"dogs": ["leashed", "yes"], "diet:vegan": "yes"}),
        ("rating>4,5,price>=10,<20", {"rating": ">4,5", "price": [">=10", "<20"]}),
        ("cuisine!=pizza,burger,entry fee<5", {"cuisine": ["!=pizza", "!=burger"], "entry fee": "<5"}),
        ("price=varies,<20,price!=5", ["price=varies,<20", "price!=5"]),
    ],
)
def test_a_comma_before_another_attribute_begins_a_condition(text, expected):
    wish = Wish("cafe", where=text)
    assert wish == Wish("cafe", where=expected) == Wish(**wish.to_dict())


@pytest.mark.parametrize("between", [" ", " and ", ";", "&"])
def test_conditions_with_anything_else_between_them_are_refused(between):
    with pytest.raises(recoskq.QueryError, match="Put a comma between them"):
        Wish("cafe", where=f"cuisine!=pizza{between}rating>=4")


def test_a_condition_is_shown_as_it_is_meant():
    conditions = Wish("cafe", where="price=varies,>5,<9,rating>=4,dogs=yes,leashed").where
    assert list(map(str, conditions)) == ["dogs=leashed/yes", "price=varies or price<9 and price>5", "rating>=4"]
