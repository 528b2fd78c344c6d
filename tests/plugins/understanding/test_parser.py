"""What the bundled parser does with each role, with the real model. What counts as right is model-labelled."""

import datetime
import json
import unicodedata

import pytest

import recoskq
from conftest import ids
from recoskq.testing import ParserKit

# The name, the terms and the attributes of each place, from the nearest on.
TOWN = [
    ("McDonald's", "amenity=fast_food cuisine=burger", {"brand": "McDonald's", "price": "6"}),
    ("Grill 9", "amenity=restaurant cuisine=burger", {"price": "20", "rating": "3.1"}),
    ("Starbucks", "amenity=cafe", {"brand": "Starbucks", "wheelchair": "no", "opening_hours": "Mo-Sa 08:00-18:00"}),
    ("Bean", "amenity=cafe", {"wheelchair": "yes", "opening_hours": "Mo-Su 08:00-22:00"}),
    ("Town Museum", "tourism=museum", {"rating": "3.0"}),
    ("Car Museum", "tourism=museum", {"rating": "4.0"}),
    ("Glass House", "tourism=museum", {"rating": "4.9"}),
    ("Roma", "amenity=restaurant cuisine=pizza", {"price": "9", "rating": "4.0"}),
    ("Edo", "amenity=restaurant cuisine=sushi", {"price": "30", "rating": "4.5"}),
    ("Cross", "amenity=pharmacy", {}),
    ("Vintner", "shop=wine", {}),
    ("Central", "railway=station", {}),
]


class TestModelParser(ParserKit):
    part = "model"


@pytest.fixture(scope="module")
def town():
    names, terms, attributes = zip(*TOWN, strict=True)
    positions = [(48 + step / 1e5, 11) for step in range(1, len(TOWN) + 1)]
    places = recoskq.Places(positions, [each.split() for each in terms], ids=names, names=names, attributes=attributes)
    return recoskq.Engine(places)


def search(town, sentence, **options):
    return town.search(sentence, lat=48, lon=11, **options)


@pytest.mark.parametrize(
    ("sentence", "names"),
    [
        ("burger but not McDonald's", "Grill 9"),
        ("a burger, but not mcdonalds", "Grill 9"),
        ("ein Café, aber nicht Starbucks", "Bean"),
        ("coffee, no chains", "Bean"),
        ("a restaurant, anything but burgers", "Roma"),
        ("two museums", "Town Museum|Car Museum"),
        ("quiero ver tres museos", "Town Museum|Car Museum|Glass House"),
        ("coffee for two", "Starbucks"),
        ("a wheelchair accessible cafe", "Bean"),
        ("a cafe open on Sunday at 20:00", "Bean"),
        ("a cheap restaurant", "Roma"),
        ("the best museum", "Glass House"),
        ("sushi or pizza", "Roma"),
        ("car museum", "Car Museum"),
        ("wine museum", "Town Museum"),
        ("I can't locate a pharmacy", "Cross"),
        ("un petit musée", "Town Museum"),
        ("аптека", "Cross"),
        ("pizza and wine", "Roma|Vintner"),
        ("we saw the museum yesterday, now I need a pharmacy", "Cross"),
    ],
)
def test_a_sentence_gives_these_stops(town, sentence, names):
    answer = search(town, sentence)
    assert (ids(answer), answer.unmatched) == (names.split("|"), [])


def test_a_refused_place_serves_no_wish_and_no_alternative(town):
    answer = search(town, "a burger and something to eat, but not McDonald's", top=50, exclude=["Edo"])
    assert {place.id for group in (answer, *answer.alternatives) for place in group.places}.isdisjoint(
        {"McDonald's", "Edo"}
    )


def test_a_refused_brand_that_the_data_lacks_refuses_nothing_else(town):
    assert ids(search(town, "a cafe but not Costa")) == ["Starbucks"]


def test_a_refusal_that_excludes_nothing_is_named(town):
    assert "Costa" in search(town, "a cafe but not Costa").warnings[0]


def test_the_best_is_worth_a_walk():
    positions, ratings = [(48.001, 11), (48.002, 11), (48.005, 11)], [{"rating": each} for each in ("4.3", "3", "4.7")]
    engine = recoskq.Engine(recoskq.Places(positions, [["museum"]] * 3, attributes=ratings))
    assert ids(search(engine, "the best museum")) == ["3"]


def test_a_rating_is_no_time(town):
    options = town.parse("a museum rated at least 4.3").options
    assert (options.open_at, options.until) == (None, None)


def test_a_condition_holds_for_its_own_wish(town):
    cafe, pharmacy = town.parse("a wheelchair accessible cafe and a pharmacy").wishes
    assert "yes" in dict(cafe.where)["wheelchair"] and not pharmacy.where


def test_a_condition_that_the_data_cannot_check_is_named(town):
    answer = search(town, "a museum with free wifi")
    assert ids(answer) == ["Town Museum"]
    assert any("unchecked" in warning and "wifi" in warning for warning in answer.warnings)


@pytest.mark.parametrize(
    ("words", "metres"), [("within ten minutes' walk", 833), ("within 500 m", 500), ("less than 1.5 km away", 1500)]
)
def test_a_distance_is_a_radius(town, words, metres):
    assert town.parse(f"a pharmacy {words}").options.radius == metres


def test_a_weekday_is_the_next_one(town):
    moment = town.parse("a cafe on Sunday at 8pm").options.open_at
    assert (moment.weekday(), moment.hour) == (6, 20) and 0 <= (moment.date() - datetime.date.today()).days < 7


def test_order_an_end_and_a_deadline(town):
    query = town.parse("a museum, then coffee, and back to the station by six")
    assert [(wish.keyword, list(wish.after or ())) for wish in query.wishes] == [("museum", []), ("coffee", ["museum"])]
    assert query.options.end and query.options.until.hour == 18


def test_meals_keep_the_order_of_the_day_and_each_has_its_own_place(town):
    query = town.parse("dinner, a museum and lunch")
    assert list(query.wishes[0].after) == ["lunch"] and query.options.distinct


@pytest.mark.parametrize("sentence", ["thanks a lot, see you tomorrow", "anything but sushi"])
def test_a_sentence_with_no_wish_is_refused(town, sentence):
    with pytest.raises(recoskq.QueryError, match="asks for nothing"):
        search(town, sentence)


def test_the_answer_shows_what_was_understood_and_can_be_sent_back(town):
    answer = search(town, "two museums and a burger but not McDonald's")
    assert "museums (2 places); burger; not McDonald's" in str(answer)
    assert ids(town.search(**json.loads(json.dumps(answer.query.to_dict())), lat=48, lon=11)) == ids(answer)


def test_an_accent_that_is_a_character_of_its_own_splits_no_word():
    engine, sentence = recoskq.Engine("helsinki"), "Frühstück und zwei Bücherläden"
    assert engine.parse(unicodedata.normalize("NFD", sentence)) == engine.parse(sentence)
