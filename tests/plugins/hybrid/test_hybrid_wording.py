"""How the default similarity takes the ways that people word a wish. What counts as right here is model-labelled."""

import numpy as np
import pytest

import recoskq
from conftest import ids, planar_engine
from recoskq_embeddings.onnx_encoder import OnnxEncoder
from recoskq_hybrid import concept_vectors
from recoskq_hybrid.ngrams import NGrams
from recoskq_ontologies import TOURISM
from recoskq_taxonomies.loading import load_ontology

pytestmark = pytest.mark.usefixtures("model")

TAGS = """amenity=restaurant amenity=cafe amenity=bar amenity=toilets amenity=clinic amenity=fountain tourism=museum
tourism=guest_house leisure=playground leisure=swimming_pool sport=tennis shop=gift shop=toys shop=shoes shop=watches
shop=optician shop=clothes shop=cheese shop=cosmetics shop=books craft=watchmaker
amenity=theatre amenity=pharmacy amenity=bicycle_rental shop=bicycle shop=kiosk""".split()


@pytest.fixture(scope="module")
def town(model):
    features = [("cuisine=chinese",), ("cuisine=italian",), ("outdoor_seating=yes",)]
    places = [*((tag,) for tag in TAGS), *(("amenity=restaurant", *each) for each in features)]
    return planar_engine(*((step, 0, *terms) for step, terms in enumerate(places)), similarity="hybrid")


@pytest.mark.parametrize(
    ("sentence", "terms"),
    [
        ("a present for my son", "shop=gift"),
        ("un cadeau pour ma fille", "shop=gift"),
        ("dinner with my family", "amenity=restaurant"),
        ("coffee with friends", "amenity=cafe"),
        ("something for my daughter", "leisure=playground"),
        ("fun for the children", "leisure=playground"),
        ("shopping for books", "shop=books"),
        ("the kids need a toilet", "amenity=toilets"),
        ("a cheese museum", "tourism=museum"),
        ("cheese museum books", "shop=cheese tourism=museum shop=books"),
        ("I want a coffee a museum a playground", "amenity=cafe tourism=museum leisure=playground"),
        ("a kid friendly restaurant", "amenity=restaurant"),
        ("Kaffee trinken", "amenity=cafe"),
        ("drink museum", "amenity=bar tourism=museum"),
        ("ein Glas Wein", "amenity=bar"),
        ("cofee shop", "amenity=cafe"),
        ("tennis racket", ""),
        ("watch tennis", "sport=tennis"),
        ("a glass of wine", "amenity=bar"),
        ("a pool table", ""),
        ("mend my watch", "craft=watchmaker"),
        ("je cherche une chambre d'hôtes", "tourism=guest_house"),
        ("a restaurant with a terrace", "outdoor_seating=yes"),
        ("restaurante chino", "cuisine=chinese"),
        ("un restaurant chinois", "cuisine=chinese"),
        ("restaurant italien", "cuisine=italian"),
        ("Schuhladen", "shop=shoes"),
        ("tienda de queso", "shop=cheese"),
        ("cardigan", "shop=clothes"),
        ("perfume", "shop=cosmetics"),
        ("see a doctor", "amenity=clinic"),
        ("We are a family of four looking for a museum", "tourism=museum"),
        ("We're a family with two kids, and we want a museum", "tourism=museum"),
        ("Somos una familia de cuatro y buscamos un museo", "tourism=museum"),
        ("Nous sommes une famille et cherchons un musée", "tourism=museum"),
        ("Ich bin Arzt und suche ein Museum", "tourism=museum"),
        ("I'm a doctor and I need a toilet", "amenity=toilets"),
        ("I am at the museum and need a toilet", "amenity=toilets"),
        ("my son is sick", "amenity=clinic"),
        ("mein Sohn ist krank", "amenity=clinic"),
        ("I have kids, what can we do?", "leisure=playground"),
        ("a cafe, and the kids need something to do", "amenity=cafe leisure=playground"),
        ("neither a bar nor a cafe, just a museum", "tourism=museum"),
        ("weder Bar noch Cafe, sondern ein Museum", "tourism=museum"),
        ("instead of a bar, a cafe", "amenity=cafe"),
        ("instead of a bar I want a cafe", "amenity=cafe"),
        ("a cafe rather than a bar", "amenity=cafe"),
        ("I'd rather have a cafe than a bar", "amenity=cafe"),
        ("un café en vez de un bar", "amenity=cafe"),
        ("un café plutôt qu'un bar", "amenity=cafe"),
        ("lieber ein Cafe als eine Bar", "amenity=cafe"),
        ("a restaurant that isn't a bar", "amenity=restaurant"),
        ("non alcoholic drinks", "amenity=cafe"),
        ("non italian restaurant", "amenity=restaurant"),
        ("I don't know where to find a pharmacy", "amenity=pharmacy"),
        ("no encuentro una farmacia", "amenity=pharmacy"),
        ("je ne trouve pas de pharmacie", "amenity=pharmacy"),
        ("ich finde keine Apotheke", "amenity=pharmacy"),
        ("Isn't there a pharmacy nearby?", "amenity=pharmacy"),
        ("a cafe not far from a museum", "amenity=cafe tourism=museum"),
        ("museum/playground", "tourism=museum leisure=playground"),
        ("cheese+beer", "shop=cheese amenity=bar"),
        ("no bar/cafe, a museum", "tourism=museum"),
        ("watch a play", "amenity=theatre"),
        ("a play area", "leisure=playground"),
        ("my bike has a flat tyre", "shop=bicycle"),
        ("mein Fahrrad ist kaputt", "shop=bicycle"),
        ("farmacy", "amenity=pharmacy"),
        ("cigarettes", "shop=kiosk"),
        ("book a table for two", "amenity=restaurant"),
        ("book a table at an italian restaurant", "cuisine=italian"),
    ],
)
def test_a_sentence_asks_for_its_wishes_and_no_more(town, sentence, terms):
    assert [match.term for match in town.search(sentence, x=0, y=0).matches] == terms.split()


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


def test_a_play_is_on_stage_in_a_list_too(town):
    matches = town.search(["watch a play", "play"], x=0, y=0).matches
    assert matches[0].term == "amenity=theatre" != matches[1].term


def test_what_the_speakers_say_of_themselves_is_named(town):
    assert "We are a family" in town.search("We are a family looking for a museum", x=0, y=0).warnings[0]


@pytest.mark.parametrize("similarity", ["hybrid:model=none", "exact"])
def test_a_term_with_a_slash_or_an_idiom_is_one_keyword(similarity):
    engine = planar_engine((0, 0, "bar"), (1, 0, "bar/cafe"), (2, 0, "why not"), (3, 0, "zoo"), similarity=similarity)
    assert ids(engine.search("a bar/cafe and a zoo, why not", x=0, y=0)) == ["2", "4", "3"]


@pytest.mark.parametrize(
    ("keyword", "place"), [("canoe", "2"), ("louer un vélo", "4"), ("bike rental", "4"), ("rent a canoe", "5")]
)
def test_a_rental_may_be_one_term_and_its_goods_another(keyword, place):
    terms = [("rental",), ("Canoé kayak",), ("cycling",), ("cycling", "rental"), ("Canoé kayak", "rental")]
    engine = planar_engine(*((step, 0, *each) for step, each in enumerate(terms)), similarity="hybrid")
    assert ids(engine.search(keyword, x=0, y=0)) == [place]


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


def test_the_bundled_vectors_are_those_of_the_bundled_ontology(monkeypatch):
    """If this fails, run `python -m recoskq_hybrid.concept_vectors`."""
    encoder, ontology = recoskq.Registry().create("similarity", "embedding").encoder, load_ontology(TOURISM)
    fresh = concept_vectors._embedded(concept_vectors._texts(ontology)[1::80], encoder)
    monkeypatch.delattr(concept_vectors, "_embedded")
    assert (concept_vectors.vectors_of_concepts(ontology, encoder)[1::80] * fresh).sum(axis=1) == pytest.approx(
        1, abs=1e-3
    )


def test_another_model_does_not_get_the_bundled_vectors():
    class Constant:
        fingerprint = None

        def encode(self, texts):
            return np.full((len(texts), 384), 384**-0.5, np.float32)

    assert concept_vectors.vectors_of_concepts(load_ontology(TOURISM), Constant())[1:] == pytest.approx(
        384**-0.5, rel=1e-4
    )


def test_overlaps_tell_a_part_from_the_whole():
    cosines, shares = NGrams(["schuh", "schuh laden", "bar", ""], 4).overlaps("schuh")
    assert shares.tolist() == pytest.approx([1, 1, 0, 0])
    assert cosines[0] == pytest.approx(1) and 0 < cosines[1] < 1
    assert NGrams(["bar"], 4).cosines("a").tolist() == [0]


@pytest.mark.parametrize("between", [" ", ", cafe "])
def test_a_sentence_of_too_many_keywords_is_refused_before_all_are_guessed(town, monkeypatch, between):
    texts, encode = [], OnnxEncoder.encode
    monkeypatch.setattr(OnnxEncoder, "encode", lambda self, batch: texts.extend(batch) or encode(self, batch))
    with pytest.raises(recoskq.QueryError, match="past the limit of 32"):
        town.search("cafe " + between.join(f"xq{number}z" for number in range(300)), x=0, y=0)
    assert len(texts) < 100
