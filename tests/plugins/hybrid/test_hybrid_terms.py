"""The default similarity on terms that are free words. What counts as right here is model-labelled."""

import itertools
import string

import pytest

import recoskq
from conftest import ids, planar_engine
from recoskq_hybrid.by_label import ByLabel
from recoskq_hybrid.similarity import Hybrid
from recoskq_understanding import VisitorModel, visitor_model

KINDS = {
    "church iglesia église Kirche": "Churches|Églises|Kirchen|catholic_church|Pfarrkirche|Iglesias parroquiales",
    "castle castillo château Schloss": "Castles|Castillos|Châteaux|Schlösser|Burgen|fortified castle",
    "monument monumento Denkmal": "Monumentos Edificios Civiles|Denkmäler|Monuments",
    "museum museo musée Museen": "Museen|Stadtmuseum|Museos municipales|Musées de France",
    "florist floristería fleuriste Blumenladen": "flowers_and_gifts_shop|Fleuristes",
    "hospital hôpital Krankenhaus": "Hospitales|Hôpitaux|Krankenhäuser",
    "concert musique Konzert": "musicvenue|Salas de conciertos",
}


@pytest.fixture(scope="module")
def search():
    similarity = Hybrid(None, visitor_model())

    def run(keywords, places, **options):
        """Each place is its name and terms."""
        names, terms = [place[0] for place in places], [place[1:] for place in places]
        data = recoskq.Places([(step, 0) for step in range(len(places))], terms, names=names, planar=True)
        return recoskq.Engine(data, similarity=similarity).search(keywords, x=0, y=0, **options)

    return run


def found(answer):
    return [match.place.name for match in answer.matches]


@pytest.mark.parametrize(("keywords", "term"), [(key, term) for key in KINDS for term in KINDS[key].split("|")])
def test_a_keyword_in_any_language_finds_a_term_in_any_other(search, keywords, term):
    answer = search(keywords.split(), [("Near", "bakery"), ("Far", term)])
    assert (answer.unmatched, set(found(answer))) == ([], {"Far"})
    assert "embedding" not in {match.how for match in answer.matches}


@pytest.mark.parametrize(
    ("keyword", "term"),
    [
        ("bike", "Motorbike"),
        ("Kirche", "mosque"),
        ("cathedral", "chapel"),
        ("Bahnhof", "radio station"),
        ("post office", "Poste de secours"),
        ("castle", "Hamburg"),
        ("hotel", "hotel supply service"),
        ("pool", "pool cleaning"),
        ("shop", "sightseeing boat"),
        ("iglesia", "near a catholic church"),
    ],
)
def test_a_term_that_only_resembles_the_keyword_is_no_match(search, keyword, term):
    assert search([keyword], [("Somewhere", term)]).matches == []


def test_a_real_park_outweighs_what_only_ends_in_the_word(search):
    assert found(search(["park"], [("Near", "business park"), ("Far", "park")])) == ["Far"]


def test_a_broader_term_is_the_first_suggestion(search):
    (entry,) = search(["hotel"], [("A", "restaurants"), ("B", "Alojamientos")]).unmatched
    assert (entry.reason, entry.suggestions[0]) == ("absent", "Alojamientos")


@pytest.mark.parametrize(("keyword", "word"), [("food", "régional"), ("bakery", "baker"), ("kids", "toddler")])
def test_a_loose_word_counts_as_a_category_but_not_in_a_name(search, keyword, word):
    assert found(search([keyword], [("Lindgren", word)])) == ["Lindgren"]
    assert found(search([keyword], [(f"{word.title()} Lindgren", word, "lindgren")])) == []


def test_a_kind_of_place_is_not_guessed_among_the_words_of_names(search):
    assert search(["golf"], [("Golfe Juan", "golfe", "juan")]).matches == []


@pytest.mark.parametrize(
    ("keyword", "name"),
    [
        ("Prado", "Museo del Prado"),
        ("louvre", "Musée du Louvre"),
        ("Retiro", "Parque del Retiro"),
        ("prado museum", "Museo del Prado"),
        ("château de Villandry", "Villandry, château et jardins"),
        ("sunset", None),
    ],
)
def test_a_distinctive_word_of_a_landmarks_name_beats_a_guess(search, keyword, name):
    places = [("Parque del Retiro", "Parque"), ("Sunset Laundry", "laundry"), ("Hôtel Villandry Sud", "hotel")]
    places += [
        ("Musée du Louvre", "Musées"),
        ("Museo del Prado", "Museos"),
        ("Villandry, château et jardins", "castle"),
    ]
    assert found(search([keyword], places)) == ([name] if name else [])


def test_a_landmarks_word_is_a_wish_in_a_sentence(search):
    assert found(search("the Prado and some parks", [("Museo del Prado", "Museos"), ("Oeste", "Parque")])) == [
        "Museo del Prado",
        "Oeste",
    ]


def test_no_guess_stands_in_for_a_named_place_that_has_no_term(search):
    assert search(["Prado"], [("Museo del Prado",), ("Parque del Retiro", "Parque")]).matches == []


def test_a_cathedral_is_not_any_church_in_openstreetmap(search):
    church = "amenity=place_of_worship", "religion=christian"
    places = [("St Anne", *church), ("Catedral de Burgos", *church)]
    assert [found(search([keyword], places)) for keyword in ("church", "Kathedrale")] == [["St Anne"], [places[1][0]]]


def test_the_words_of_many_names_are_not_all_embedded(search, monkeypatch):
    search(["wash my car"], [("A", "garage")])
    texts, encode = [], VisitorModel.encode
    monkeypatch.setattr(VisitorModel, "encode", lambda self, batch: texts.extend(batch) or encode(self, batch))
    words = ["qu" + "".join(letters) for letters in itertools.product(string.ascii_lowercase[:18], repeat=3)]
    answer = search(["church", "dentist", "beekeeping"], [(word, word) for word in (*words, "église", "beekeepers")])
    assert found(answer) == ["église", "beekeepers"]
    assert 0 < len(texts) < 50


def test_a_teams_restaurant_must_be_vegan_too(tmp_path):
    (tmp_path / "team.ttl").write_text(
        """@prefix : <http://example.org/o#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        :Restaurant a rdfs:Class ; rdfs:label "restaurant"@en . :Inn rdfs:subClassOf :Restaurant ."""
    )
    inn, restaurant = "http://example.org/o#Inn", "http://example.org/o#Restaurant"
    places = [(1, 0, restaurant), (2, 0, "cafe", "Vegan cuisine"), (3, 0, inn, "Vegan cuisine"), (4, 0, inn)]
    engine = planar_engine(*places, similarity=f"hybrid:ontology={tmp_path / 'team.ttl'}")
    for query in (["vegan restaurant"], "a vegan restaurant"):
        answer = engine.search(query, x=0, y=0, top=5)
        assert [ids(group) for group in (answer, *answer.alternatives)] == [["3"]]


def test_a_run_of_one_feature_reads_each_of_its_phrases_once(monkeypatch):
    phrases, read = [], ByLabel._known
    monkeypatch.setattr(ByLabel, "_known", lambda self, phrase: phrases.append(phrase) or read(self, phrase))
    planar_engine((0, 0, "cafe", "wifi"), similarity="hybrid:model=none").search("wifi " * 960, x=0, y=0)
    assert 0 < len(phrases) == len(set(phrases))


@pytest.mark.parametrize(
    "church", [("Andreaskyrkan",), ("St. Anne",), ("Rauha", "building=church"), ("Rauha", "denomination=catholic")]
)
def test_a_church_comes_before_a_congregations_rooms(search, church):
    worship = "amenity=place_of_worship", "religion=christian"
    rooms = ("Salvation Army", *worship)
    for keyword in ("church", "iglesia"):
        assert found(search([keyword], [rooms, (*church, *worship)], scale=2)) == [church[0]]
        assert [match.similarity for match in search([keyword], [rooms]).matches] == [1]


@pytest.mark.parametrize(
    ("keyword", "category"),
    [
        ("restroom", "Toilets"),
        ("librería", "Books"),
        ("kids", "Toys"),
        ("art gallery", "Gallery"),
        ("sights", "Attraction"),
        ("marketplace", "Market"),
        ("waterfall", "Falls"),
        ("viewpoint", "Lookout"),
        ("gym", "Fitness"),
    ],
)
def test_a_word_with_many_senses_means_the_kind_as_a_category_but_not_in_a_name(search, keyword, category):
    assert found(search([keyword], [("Near", "bakery"), ("Far", category)])) == ["Far"]
    named = search([keyword], [("Near", "bakery"), (f"Smith {category}", "smith", category.lower())])
    assert not {match.how for match in named.matches} & {"label", "narrower", "theme"}
