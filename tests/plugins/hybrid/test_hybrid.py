"""The default similarity, with the real model. What counts as right here is model-labelled."""

import pytest

import recoskq
from conftest import ids, planar_engine, python
from recoskq.testing import SimilarityKit

CENTRE = {"lat": 60.1699, "lon": 24.9384}
POSITIONS = [CENTRE, {"lat": 60.1655, "lon": 24.9500}, {"lat": 60.1760, "lon": 24.9440}]

ART = "tourism=gallery tourism=museum tourism=artwork"
KIDS = "leisure=playground shop=toys"
EAT = "amenity=restaurant amenity=fast_food amenity=cafe amenity=food_court cuisine="
DRINK = "amenity=pub amenity=bar craft=brewery microbrewery="
COFFEE = "amenity=cafe cuisine=coffee_shop cuisine=tea"
PARK, CHURCH = "leisure=park", "religion=christian"

# Each query, and for each of its keywords the terms of which its place needs one.
QUERIES = [
    (["sushi", "art", "kids"], ["cuisine=sushi", ART, KIDS]),
    ("I'd like sushi, modern art and something for the kids", ["cuisine=sushi", ART, KIDS]),
    ("sushi art kids", ["cuisine=sushi", ART, KIDS]),
    ("sushi museum playground", ["cuisine=sushi", "tourism=museum", "leisure=playground"]),
    (["museum", "park", "coffee"], ["tourism=museum", PARK, COFFEE]),
    (["parks", "museums"], [PARK, "tourism=museum"]),
    ("a car park and a park", ["amenity=parking", PARK]),
    (["pizza", "beer"], ["cuisine=pizza", DRINK]),
    ("pizza beer", ["cuisine=pizza", DRINK]),
    (["food", "outdoors"], [EAT, f"{PARK} leisure=garden"]),
    ("somewhere to eat, and something for the children", [EAT, KIDS]),
    ("I need to get cash and a haircut", ["amenity=atm atm=yes", "shop=hairdresser"]),
    (["loo", "drugstore"], ["amenity=toilets", "amenity=pharmacy"]),
    (["musem", "resturant"], ["tourism=museum", "amenity=restaurant"]),
    (["health club", "groceries"], ["leisure=fitness_centre", "shop=supermarket shop=convenience shop=grocery"]),
    (["nightlife", "hotel"], [f"{DRINK} amenity=nightclub", "tourism=hotel"]),
    (["breakfast", "tram"], [f"{COFFEE} shop=bakery brunch= breakfast=", "railway=tram_stop"]),
    (["history", "church"], ["historic= tourism=museum", CHURCH]),
    (["culture", "wine"], [f"{ART} amenity=theatre amenity=arts_centre", "amenity=bar shop=alcohol"]),
    ("rainy day", ["tourism=museum tourism=gallery amenity=cinema amenity=library shop=mall"]),
    ("where can I buy a sim card and some flowers", ["shop=mobile_phone", "shop=florist"]),
    ("no museums, just a park", [PARK]),
    ("I don't want a museum but I'd love coffee", [COFFEE]),
    ("quiero un museo y una cerveza", ["tourism=museum", DRINK]),
    ("je cherche une boulangerie et un parc", ["shop=bakery", PARK]),
    ("ich suche eine Apotheke und ein Kino", ["amenity=pharmacy", "amenity=cinema"]),
    (["asian", "ice cream"], ["cuisine=", "cuisine=ice_cream"]),
    ("kebab shop, shoe store, bookshop", ["cuisine=kebab", "shop=shoes", "shop=books"]),
    (["souvenirs", "statue"], ["shop=gift shop=souvenirs", "artwork_type=statue memorial=statue"]),
    (["movies", "burgers"], ["amenity=cinema", "cuisine=burger"]),
    ("rent a bike and a place to swim", ["amenity=bicycle_rental", "sport=swimming"]),
    (["place to get my hair cut", "somewhere to dance"], ["shop=hairdresser", "amenity=nightclub leisure=dance"]),
    ("Stockmann and a pharmacy", ["shop=department_store", "amenity=pharmacy"]),
    (
        ["metro", "taxi", "post office"],
        ["railway=subway_entrance station=subway", "amenity=taxi", "amenity=post_office"],
    ),
    ("a dog friendly cafe", [COFFEE]),
    ("I want to watch a movie and then have a drink", ["amenity=cinema", DRINK]),
    ("somewhere to drop off my luggage", ["amenity=luggage_locker"]),
    ("fix my broken shoes", ["craft=shoemaker"]),
    ("anything but sushi, I want a pub", ["amenity=pub"]),
    ("not too expensive restaurant", ["amenity=restaurant"]),
    ("Wo kann ich Geld abheben", ["amenity=atm atm=yes"]),
    ("dónde está el baño", ["amenity=toilets"]),
    (["toothache", "glasses"], ["amenity=dentist healthcare=dentist", "shop=optician"]),
]
FORBIDDEN = {
    "art": "shop=beauty shop=art shop=gems",
    "kids": "amenity=school clothes=children",
    "park": "amenity=parking",
    "coffee": "amenity=vending_machine",
    "outdoors": "shop=outdoor",
}


class TestHybrid(SimilarityKit):
    part = "hybrid"


@pytest.fixture(scope="module")
def city():
    return recoskq.Engine("helsinki")


def has(place, terms):
    return any(
        own == term or (term.endswith("=") and own.startswith(term)) for own in place.terms for term in terms.split()
    )


def hybrid(*places, spec="hybrid"):
    return planar_engine(*places, similarity=spec)


@pytest.mark.parametrize(("query", "kinds"), QUERIES, ids=str)
def test_a_visitor_would_accept_the_answer(city, query, kinds):
    for position in POSITIONS:
        answer = city.search(query, **position)
        assert answer.unmatched == []
        for match, accepted in zip(answer.matches, kinds, strict=True):
            assert has(match.place, accepted), answer
            assert not has(match.place, FORBIDDEN.get(match.keyword, "")), answer


def test_art_is_a_gallery_an_art_museum_or_a_named_artwork(city):
    answer = city.search(["art"], **CENTRE, top=1000)
    places = [group.matches[0].place for group in (answer, *answer.alternatives)]
    assert all(place.name or "tourism=gallery" in place.terms for place in places)
    museums = {place.name for place in places if "tourism=museum" in place.terms}
    assert museums == {"Amos Anderson taidemuseo", "Kiasma"}


def test_a_vague_keyword_never_makes_another_a_substitute(city):
    answer = city.search(["museum", "park", "coffee", "something nice", "fun", "relaxing"], **CENTRE, semantic="max")
    assert [(match.term, match.how) for match in answer.matches[:2]] == [("tourism=museum", "label"), (PARK, "label")]
    assert "substitute" not in {match.how for match in answer.matches}


@pytest.mark.parametrize("zoo", [("open-air", "birds", "snakes", "mammals", "family"), ("tourism=zoo",)])
def test_the_papers_zoo(zoo):
    others = [(1, 2, "museum", "art"), (-2, 1, "leisure=park"), (2, -2, "leisure=playground"), (0, 1, "restaurant")]
    answer = hybrid((1, 1, *zoo), *others).search(["outdoors", "animals", "kids"], x=0, y=0)
    assert ids(answer) == ["1", "1", "1"]


def test_a_vet_is_not_a_dentist_unless_the_user_asks_for_substitutes():
    engine = hybrid((0, 0, "amenity=dentist"), (0, 0, "shop=shoes"))
    assert [entry.reason for entry in engine.search(["vet", "xqzvk"], x=0, y=0).unmatched] == ["absent", "unknown"]
    (match,) = engine.search(["vet"], x=0, y=0, min_similarity=0.1).matches
    assert (match.term, match.how) == ("amenity=dentist", "substitute")


def test_what_is_absent_comes_with_suggestions_that_work():
    engine = hybrid((0, 0, "tourism=zoo"), (0, 0, "amenity=bank"))
    assert engine.search(["aquarium"], x=0, y=0).unmatched == [recoskq.Unmatched("aquarium", "absent", ["zoo"])]


@pytest.mark.parametrize(
    ("keyword", "term", "how"),
    [
        ("food", "cuisine=pizza", "narrower"),
        ("pizzerias", "cuisine=pizza", "label"),
        ("beer", "amenity=pub", "theme"),
        ("pharmcy", "amenity=pharmacy", "spelling"),
        ("bunk with other backpackers", "tourism=hostel", "embedding"),
        ("place to wash my car", "amenity=car_wash", "embedding"),
        ("vet", "veterinary services", "label"),
        ("greek", "greek_restaurant", "label"),
        ("widget", "widgets", "label"),
        ("notary", "mobile notary", "narrower"),
        ("kayak lessons", "kayaking lessons", "embedding"),
        ("climbing wall", "activity=bouldering", "label"),
        ("park", None, None),
        ("sushi", None, None),
        ("amenity=bar", None, None),
        ("swingers", None, None),
        ("the", None, None),
        ("boat", None, None),
    ],
)
def test_how_a_match_is_found(keyword, term, how):
    terms = ["cuisine=pizza", "amenity=pub", "amenity=pharmacy", "tourism=hostel", "amenity=car_wash", "car park"]
    terms += ["veterinary services", "greek_restaurant", "widgets", "mobile notary", "kayaking lessons"]
    terms += [
        "amenity=swingerclub",
        "shop=bakery",
        "amenity=restaurant",
        "cuisine=tea",
        "amenity=life_boat",
        "activity=bouldering",
    ]
    answer = hybrid(*((step, 0, each) for step, each in enumerate(terms))).search([keyword], x=0, y=0)
    assert [(match.term, match.how) for match in answer.matches] == ([(term, how)] if term else [])


@pytest.mark.parametrize("solver", ["exact", "brute-force"])
@pytest.mark.parametrize(
    ("index", "distance"), [("irtree", "euclidean"), ("rtree", "euclidean"), ("irtree", "manhattan")]
)
def test_a_feature_and_a_kind_need_one_place(index, distance, solver):
    places = [
        (1, 0, "amenity=restaurant"),
        (1, 0, "amenity=cafe", "diet:vegan=yes"),
        (2, 0, "amenity=restaurant", "diet:vegan=no"),
    ]
    places += [(step, 0, "amenity=restaurant", "diet:vegan=yes") for step in (5, 4)] + [(9, 0, "cuisine=greek")]
    engine = planar_engine(*places, similarity="hybrid", index=index, distance=distance, solver=solver)
    answer = engine.search("a vegan restaurant, a cafe and a greek restaurant", x=0, y=0, top=3, diverse=True)
    assert [ids(group) for group in (answer, *answer.alternatives)] == [["5", "2"], ["4", "2"]]
    assert [(entry.keyword, entry.suggestions[:2]) for entry in answer.unmatched] == [
        ("greek restaurant", ["greek", "restaurant"])
    ]


def test_phrases_stay_whole(city):
    answer = city.search("a bed and breakfast, fish and chips and a cafe with wifi", **CENTRE)
    assert [entry.keyword for entry in answer.unmatched] == ["bed and breakfast", "fish and chips"]
    assert has(answer.matches[0].place, "amenity=cafe") and has(answer.matches[0].place, "internet_access=")


def test_names_and_brands_match_only_what_is_no_kind_of_place():
    places = recoskq.Places(
        [(step, 0) for step in range(5)],
        [["amenity=bar"], ["highway=bus_stop"], ["shop=mall"], ["amenity=cafe"], ["shop=laundry"]],
        names=["Zoo", "Kamppi", "Kamppi", "Branch 7", "Sunset Laundry"],
        attributes=[{}, {}, {}, {"brand": "Wayne's"}, {}],
        planar=True,
    )
    answer = recoskq.Engine(places).search(["zoo", "kamppi", "waynes", "sunset"], x=0, y=0)
    assert [(match.place.id, match.how) for match in answer.matches] == [("3", "name"), ("4", "name")]


def test_a_teams_ontology_wins(tmp_path):
    (tmp_path / "team.ttl").write_text(
        """@prefix : <http://example.org/o#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        :Park a rdfs:Class ; rdfs:label "park"@en, "parc d'activités"@fr . :SciencePark rdfs:subClassOf :Park ."""
    )
    places = [(0, 0, "leisure=garden"), (1, 0, "amenity=pub"), (5, 0, "http://example.org/o#SciencePark")]
    answer = hybrid(*places, spec=f"hybrid:ontology={tmp_path / 'team.ttl'}").search(["parks", "beer"], x=0, y=0)
    assert [(match.place.id, match.how) for match in answer.matches] == [("3", "narrower"), ("2", "theme")]


def test_the_default_search_needs_no_download_and_no_torch(tmp_path):
    script = """import sys, recoskq
answer = recoskq.Engine('helsinki').search('some fresh bread and toothpaste', at='Ateneum')
loaded = {'torch', 'huggingface_hub'} & set(sys.modules)
print([answer.matches[0].term], answer.unmatched, answer.warnings, loaded)"""
    assert python("-c", script, HF_HUB_CACHE=str(tmp_path), HF_HUB_OFFLINE="1").stdout == (
        "['shop=bakery'] [] [] set()\n"
    )


def test_a_similarity_that_resolves_wrongly_is_blamed():
    class Careless:
        def prepare(self, places):
            return self

        def resolve(self, keyword, min_similarity):
            return recoskq.Meaning((recoskq.Accepted(0, 1.0, "guess", only=[1]),))

    with pytest.raises(recoskq.PartError, match="Careless"):
        planar_engine((0, 0, "a"), (0, 0, "b"), similarity=Careless()).search(["a"], x=0, y=0)


def test_no_word_of_a_sentence_is_lost_in_silence(city):
    answer = city.search("we saw a museum yesterday. Today: sushi, xqzv and a pharmcy", **CENTRE)
    assert [match.keyword for match in answer.matches] == ["sushi", "pharmcy"]
    assert [entry.keyword for entry in answer.unmatched] == ["xqzv"]
    assert answer.warnings == ["Not taken as a wish of its own, and ignored: museum."]


def test_free_form_terms_are_read_with_care():
    answer = hybrid((0, 0, "no dogs"), (0, 0, "mexican"), (1, 0, "steakhouse")).search(["restaurant", "dogs"], x=0, y=0)
    assert [match.term for match in answer.matches] == ["steakhouse"]


@pytest.mark.parametrize("min_similarity", [None, 0.5])
def test_a_negated_keyword_never_asks_for_the_thing(min_similarity):
    engine = hybrid((0, 0, "tourism=museum"), (0, 0, "amenity=pub"), (5, 0, "amenity=cafe", "diet:gluten_free=yes"))
    keywords = ["no museums", "cafe without beer", "sin gluten"]
    answer = engine.search(keywords, x=0, y=0, min_similarity=min_similarity, weights=(0, 0, 1))
    assert [match.term for match in answer.matches] == ["amenity=cafe", "diet:gluten_free=yes"]
    assert answer.unmatched == [recoskq.Unmatched("no museums", "unknown", [])]
    assert len(answer.warnings) == 2


def test_a_long_run_of_features_is_answered(city):
    assert city.search("vegan " * 800 + "cafe", **CENTRE).status == "optimal"


@pytest.mark.parametrize(
    ("wish", "word"), [("something for the kids", "kids"), ("some art", "art"), ("algo para los niños", "niños")]
)
def test_filler_before_a_keyword_changes_nothing(wish, word):
    engine = recoskq.Engine("helsinki")
    first, second = (engine.search([keyword], at="Ateneum") for keyword in (wish, word))
    assert first.places == second.places != []
