"""Readers mark the terms that they take from a name, and those never beat a category."""

import json

import pytest

import recoskq


def rows(*places):
    """Records of a name and a category, each a little farther from 48,11 than the one before."""
    return [
        {"id": name, "name": name, "category": category, "lat": 48 + step / 1000, "lon": 11}
        for step, (name, category) in enumerate(places, 1)
    ]


def found(data, keyword):
    engine = data if isinstance(data, recoskq.Engine) else recoskq.Engine(data, similarity="exact")
    return engine.search([keyword], lat=48, lon=11).matches[0].place.name


def test_a_name_of_one_word_is_no_category():
    assert found(rows(("Museum", ""), ("Ateneum", "museum")), "museum") == "Ateneum"


def test_categories_that_spell_the_name_are_real():
    assert found(rows(("Sushi Bar", "sushi;bar"), ("Umi", "sushi")), "sushi") == "Sushi Bar"


def test_only_a_place_with_no_category_is_marked_even_after_a_skipped_row():
    records = rows(("Lost", ""), ("The Park Hotel", ""), ("Park", "park"))
    records[0]["lat"] = None
    assert [place.attributes for place in recoskq.load(records)] == [{"terms_from_name": "park;hotel"}, {}]


def test_the_mark_survives_a_join_a_move_and_saving(tmp_path):
    names_only = [{"id": "a", "name": "Park", "lat": 48.0001, "lon": 11}]
    engine = recoskq.Engine(recoskq.load(names_only, rows(("Linden", "park"))), similarity="exact")
    assert found(engine, "park") == "Linden"
    with engine.changes() as changes:
        changes.move("a", lat=48, lon=11)
    assert found(engine, "park") == "Linden"
    engine.save(tmp_path / "p.recoskq")
    assert found(tmp_path / "p.recoskq", "park") == "Linden"


def test_a_retagged_place_has_real_terms():
    engine = recoskq.Engine(rows(("Park Hotel", ""), ("Ritz", "hotel")), similarity="exact")
    assert found(engine, "hotel") == "Ritz"
    with engine.changes() as changes:
        changes.retag("Park Hotel", ["hotel", "spa"])
    assert found(engine, "hotel") == "Park Hotel"


def test_a_name_of_one_word_in_rdf(tmp_path):
    things = [{"name": "Museum", "latitude": 48.001}, {"name": "Ateneum", "keywords": "museum", "latitude": 48.002}]
    graph = [thing | {"@type": "Place", "longitude": 11} for thing in things]
    (tmp_path / "p.jsonld").write_text(json.dumps({"@context": "https://schema.org", "@graph": graph}))
    assert found(tmp_path / "p.jsonld", "museum") == "Ateneum"


@pytest.mark.parametrize("attributes", [None, [{}], {"fee": ["no"]}])
def test_a_reader_gives_name_words_for_each_place(attributes):
    with pytest.raises(recoskq.DataError, match="Give one for each place"):
        recoskq.Intake("survey").add([(48, 11)], [["park"]], attributes=attributes, name_words=[["park"], []])
