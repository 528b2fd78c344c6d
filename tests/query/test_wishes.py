"""Wishes through Python, with answers that are worked out by hand."""

import pytest

import recoskq
from conftest import ids
from recoskq import Person, Wish
from recoskq.query.wish_text import read_cell
from street import BAD_WISHES, WISHES, street_engine

HERE = {"x": 0, "y": 0}


@pytest.fixture(scope="module")
def street():
    return street_engine()


@pytest.mark.parametrize(("wishes", "text", "options", "expected"), WISHES)
def test_a_wish_gets_its_places_however_it_is_written(street, wishes, text, options, expected):
    objects = [Wish(**wish) if isinstance(wish, dict) else wish for wish in wishes]
    answer = street.search(objects, **HERE, **options)
    assert (answer.status, ids(answer), answer.unmatched) == ("optimal", expected, [])
    for same in (wishes, read_cell(f"{text};")):
        assert street.search(same, **HERE, **options) == answer
        assert street.parse(same, **options) == answer.query
    assert street.search(answer.query, **HERE) == answer
    assert street.search(**answer.query.to_dict(), **HERE) == answer


def test_a_merit_is_the_share_of_matches_that_a_place_equals_or_beats(street):
    answer = street.search([Wish("museum", count=3, prefer="rating")], **HERE)
    assert [match.merit for match in answer.matches] == pytest.approx([1 / 3, 2 / 3, 1])
    assert answer.parts == pytest.approx((3, 2, 1 / 3))
    assert answer.cost == pytest.approx((3 + 2 + 1 / 3) / 3)


def test_a_place_without_the_attribute_has_the_middle_merit(street):
    assert street.search([Wish("pharmacy", prefer="rating")], **HERE).matches[0].merit == 0.5


def test_fame_adds_up_a_places_own_signs():
    attributes = [
        {"brand:wikidata": "Q1", "heritage": "no"},
        {"wikidata": "Q2"},
        {"name:sv": "a", "name:en": "b"},
        {"wikipedia": "en:Four"},
        {"wikipedia": "en:Five", "heritage": "2"},
    ]
    places = recoskq.Places([(x, 0) for x in range(5)], [["church"]] * 5, attributes=attributes, planar=True)
    answer = recoskq.Engine(places, similarity="exact").search([Wish("church", count=5, prefer="fame")], **HERE)
    assert [match.merit for match in answer.matches] == pytest.approx([0.2, 0.4, 0.6, 0.8, 1.0])


def test_too_few_places_are_given_and_the_rest_is_reported(street):
    answer = street.search([Wish("museum", count=5)], **HERE)
    assert ids(answer) == ["m1", "m2", "m3"]
    assert [(each.keyword, each.reason, each.missing) for each in answer.unmatched] == [("museum", "too_few", 2)]
    assert "2 are missing" in repr(answer)


def test_one_stop_is_kept_and_another_changed(street):
    again = street.search(["museum", "cafe"], **HERE).query.to_dict()
    again["keywords"][0]["place"], again["keywords"][1]["exclude"] = "m1", ["c1"]
    assert ids(street.search(**again, **HERE)) == ["m1", "c2"]


@pytest.mark.parametrize("cost", ["type1", recoskq.monotone(lambda distances, between, gaps: distances.max())])
@pytest.mark.parametrize(("far", "expected"), [(10, "2"), (1.5, "1")])
def test_a_named_place_beats_an_unnamed_one_only_at_an_equal_cost(cost, far, expected):
    places = recoskq.Places(
        [(1, 0), (2, 0), (far, 0), (0.5, 0)],
        [["cafe"], ["cafe"], ["park"], ["zoo"]],
        names=[None, "Ekberg", "Park", "Zoo"],
        planar=True,
    )
    answer = recoskq.Engine(places, similarity="exact").search(["cafe", "park", "zoo"], **HERE, cost=cost)
    assert ids(answer)[0] == expected


def test_at_least_one_serves_the_person_whose_wishes_are_all_met(street):
    short = Person([Wish("pharmacy", count=2)], **HERE, name="Short")
    whole = Person([Wish("museum", count=3), "bar"], x=-50, y=0, name="Whole")
    answer = street.search_group([short, whole], at_least=1)
    assert [(person.name, person.served) for person in answer.people] == [("Short", False), ("Whole", True)]
    assert ids(answer) == ["m1", "m2", "m3", "c1"]


def test_the_query_of_several_people_can_be_asked_again(street):
    people = [Person([Wish("museum", count=2)], **HERE), Person([Wish("cafe", where={"dogs": "yes"})], **HERE)]
    answer = street.search_group(people, cost="type2")
    assert [ids(person) for person in answer.people] == [["m1", "m2"], ["c2"]]
    assert street.search(**answer.query.to_dict(), **HERE).cost == answer.cost == pytest.approx(2.5 / 3)


@pytest.mark.parametrize(("wish", "text", "message"), BAD_WISHES)
def test_a_bad_wish_is_named_with_its_fix(street, wish, text, message):
    with pytest.raises(recoskq.QueryError, match=message):
        street.search([wish], **HERE)


def test_counts_add_up_against_the_limit(street):
    with pytest.raises(recoskq.QueryError, match=r"33 keywords, counting each place.*limit of 32"):
        street.search([Wish("museum", count=32), "cafe"], **HERE)


def test_a_querys_dictionary_must_be_unpacked(street):
    with pytest.raises(recoskq.QueryError, match=r"Put \*\* before it"):
        street.search(street.parse(["cafe"]).to_dict(), **HERE)


@pytest.mark.parametrize("keywords", ["cafe:price<5", ["cafe:price<5"], "park; cafe: price<5"])
def test_a_condition_is_no_keyword(street, keywords):
    with pytest.raises(recoskq.QueryError, match=r"'cafe:where=price<5'.*field where='price<5'"):
        street.search(keywords, **HERE)


def test_a_term_that_looks_like_a_condition_stays_a_keyword():
    terms = [["diet:vegan=yes"], ["age>18"], ["diet:vegan=no"]]
    places = recoskq.Places([(1, 0), (2, 0), (3, 0)], terms, attributes=[{"vegan": "no"}] * 3, planar=True)
    keywords = read_cell("diet:vegan=yes; age>18; diet:vegan=only; diet:halal=yes")
    answer = recoskq.Engine(places, similarity="exact").search(keywords, **HERE)
    assert (ids(answer), len(answer.unmatched)) == (["1", "2"], 2)


@pytest.mark.parametrize("keywords", ["museum:count=2", ["cafe", "museum:prefer=rating"]])
def test_the_command_lines_syntax_is_refused_in_python_with_the_fix(street, keywords):
    with pytest.raises(recoskq.QueryError, match="write a wish like"):
        street.search(keywords, **HERE)
