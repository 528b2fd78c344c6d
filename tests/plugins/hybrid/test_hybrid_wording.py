"""How the default similarity takes the ways that people word a wish. What counts as right here is model-labelled."""

import pytest

import recoskq
from conftest import ids, planar_engine
from recoskq_hybrid.ngrams import NGrams
from recoskq_understanding import VisitorModel

TAGS = """amenity=restaurant amenity=cafe amenity=bar amenity=toilets amenity=clinic amenity=fountain tourism=museum
tourism=guest_house leisure=playground leisure=swimming_pool sport=tennis shop=gift shop=toys shop=shoes shop=watches
shop=optician shop=clothes shop=cheese shop=cosmetics shop=books craft=watchmaker
amenity=theatre amenity=pharmacy amenity=bicycle_rental shop=bicycle shop=kiosk""".split()


@pytest.fixture(scope="module")
def town():
    features = [("cuisine=chinese",), ("cuisine=italian",), ("outdoor_seating=yes",)]
    places = [*((tag,) for tag in TAGS), *(("amenity=restaurant", *each) for each in features)]
    return planar_engine(*((step, 0, *terms) for step, terms in enumerate(places)), similarity="hybrid")


@pytest.mark.parametrize("similarity", ["hybrid:model=none", "exact"])
def test_or_asks_for_one_place_whichever_is_cheaper(similarity):
    engine = planar_engine((0, 0, "pizza"), (9, 0, "sushi"), (5, 0, "park"), (20, 0, "zoo"), similarity=similarity)
    for query in ("pizza or sushi, and a park", "pizza, or maybe sushi and a park", ["pizza or sushi", "park"]):
        assert [ids(engine.search(query, x=x, y=0)) for x in (0, 9)] == [["1", "3"], ["2", "3"]]
    for query in ("sushi, then a good or cheap park", "sushi and one or two park, today or tomorrow"):
        assert ids(engine.search(query, x=0, y=0)) == ["2", "3"]
    assert ids(engine.search("cinema oder zoo", x=0, y=0, semantic="pairwise")) == ["4"]
    assert ids(engine.search("no pizza or sushi, just a park", x=0, y=0)) == ["3"]
    assert engine.search(["no pizza or sushi"], x=0, y=0).matches == []
    assert [entry.keyword for entry in engine.search("bank or cinema", x=0, y=0).unmatched] == ["bank or cinema"]


@pytest.mark.parametrize("sentence", ["What's the best museum?", "Isn't there a museum?", "Was ist das beste museum?"])
def test_a_question_leaves_only_its_wish(town, sentence):
    answer = town.search(sentence, x=0, y=0)
    assert ([match.keyword for match in answer.matches], answer.unmatched) == (["museum"], [])


@pytest.mark.parametrize("similarity", ["hybrid:model=none", "exact"])
def test_a_term_with_a_slash_is_one_keyword(similarity):
    engine = planar_engine((0, 0, "bar"), (1, 0, "bar/cafe"), (3, 0, "zoo"), similarity=similarity)
    assert ids(engine.search("a bar/cafe and a zoo", x=0, y=0)) == ["2", "3"]


def test_a_term_with_or_in_it_is_one_keyword():
    engine = planar_engine((0, 0, "hide"), (5, 0, "hide or seek"))
    assert ids(engine.search(["hide or seek"], x=0, y=0)) == ["2"]


@pytest.mark.parametrize(("keyword", "first"), [("tapas", "restaurant"), ("art", "museum"), ("pub", "bar")])
def test_what_is_absent_suggests_where_to_look(town, keyword, first):
    (entry,) = town.search([keyword], x=0, y=0).unmatched
    assert first in entry.suggestions


@pytest.mark.parametrize(
    ("keyword", "name", "terms"),
    [
        ("university", "États Unis", ["états", "unis"]),
        ("mountain", "Montana", ["montana"]),
        ("art", "Lindgren", ["painting"]),
        ("doctor", "Lindgren", ["cannabis_clinic"]),
    ],
)
def test_a_term_that_is_a_label_by_chance_is_no_match(keyword, name, terms):
    places = recoskq.Places([(0, 0)], [terms], names=[name], planar=True)
    assert recoskq.Engine(places).search([keyword], x=0, y=0).matches == []


def test_spelling_is_compared_by_runs_of_letters():
    cosines = NGrams(["schuh", "schuh laden", "bar", ""], 4).cosines("schuh")
    assert cosines[0] == pytest.approx(1) and 0 < cosines[1] < 1 and cosines[2:].tolist() == [0, 0]
    assert NGrams(["bar"], 4).cosines("a").tolist() == [0]


def test_a_sentence_of_too_many_keywords_is_refused_before_all_are_guessed(town, monkeypatch):
    texts, encode = [], VisitorModel.encode
    monkeypatch.setattr(VisitorModel, "encode", lambda self, batch: texts.extend(batch) or encode(self, batch))
    things = "bread cheese socks shoes books tea maps toys".split()
    sorts = "red blue green black white cheap big small old new dutch swiss".split()
    with pytest.raises(recoskq.QueryError, match="past the limit of 32"):
        town.search(", ".join(f"{sort} {thing}" for sort in sorts for thing in things), x=0, y=0)
    assert len(texts) < 40
