"""Descriptions choose among the places of a kind. The cases are clear ones, so that they outlast a retraining."""

import json
import unicodedata

import numpy as np
import pytest

import recoskq
from recoskq import Wish, toolkit
from recoskq_hybrid.description_vectors import ANNEX
from recoskq_hybrid.prose import sentences_of
from recoskq_hybrid.subjects import Subjects
from recoskq_understanding import visitor_model

HERE = {"lat": 48.0, "lon": 11.0}
WELCOME = "Dogs are welcome here."
DOGS = Wish("cafe", qualities="dog friendly")

# Each is 55 m further north than the one before.
TOWN = [
    ("strict", "cafe", "Sorry, dogs are not allowed."),
    ("models", "museum", "Scale models of every church in the region."),
    ("bare", "cafe", ""),
    ("kind", "cafe", f"Open since 1921. {WELCOME}"),
    ("grill", "restaurant", "Steaks from a charcoal grill."),
    ("fish", "restaurant", "Sushi and sashimi, made to order."),
    ("dinos", "museum", "Riesige Skelette von Dinosauriern füllen drei Säle."),
]


def records(rows=TOWN, title="description"):
    return [
        {"id": id_, "category": kind, title: text, "lat": 48 + 0.0005 * (row + 1), "lon": 11}
        for row, (id_, kind, text) in enumerate(rows)
    ]


def found(engine, *wishes, **options):
    return [match.place.id for match in engine.search(list(wishes), **HERE, **options).matches]


@pytest.fixture(scope="module")
def town():
    return recoskq.Engine(records())


@pytest.fixture
def embedded(monkeypatch, tmp_path):
    """The sentences that reach the model, with a cache of vectors that starts empty."""
    sentences, embed = [], Subjects.of_many
    monkeypatch.setattr(Subjects, "of_many", lambda self, new: sentences.extend(new) or embed(self, new))
    monkeypatch.setattr("recoskq_embeddings.vector_store.cache_folder", lambda name: tmp_path)
    return sentences


def forget(folder):
    for file in folder.glob("descriptions-*.sqlite"):
        file.unlink()


@pytest.mark.parametrize("wish", [DOGS, "dog friendly cafe"])
def test_the_place_that_shows_a_wish_wins_and_is_quoted(town, wish):
    answer = town.search([wish], **HERE)
    (match,) = answer.matches
    assert (match.place.id, match.quote, match.unconfirmed) == ("kind", WELCOME, ())
    assert answer.parts.semantic == pytest.approx(1 - match.similarity)
    assert all(WELCOME in text for text in (repr(answer), answer.to_csv(), json.dumps(answer.to_dict())))


def test_a_denial_counts_against_a_place_and_the_other_is_not_confirmed(town):
    answer = town.search([DOGS], **HERE, exclude="kind")
    (match,) = answer.matches
    assert (match.place.id, match.quote, match.unconfirmed) == ("bare", None, ("dog friendly",))
    assert "not confirmed: dog friendly" in repr(answer)


def test_a_sentence_asks_descriptions_what_no_attribute_tells(town):
    query = town.parse("a cafe where dogs are allowed")
    assert query.wishes[0].qualities and not query.warnings
    assert town.search(**query.to_dict(), **HERE).places[0].id == "kind"
    assert "unchecked" in recoskq.Engine(records(), similarity="exact").parse(query.sentence).warnings[0]


def test_a_clause_about_one_place_is_one_wish_and_two_kinds_stay_two(town):
    assert [place.id for place in town.search("a museum with dinosaur skeletons", **HERE).places] == ["dinos"]
    assert [wish.keyword for wish in town.parse("a museum and a cafe, please").wishes] == ["museum", "cafe"]


@pytest.mark.parametrize("sentence", ["whisky bar", "comedy theatre", "a theatre with a bar"])
def test_two_labels_for_one_place_are_one_wish(sentence):
    rows = [
        ("near", "bar", "Natural wines by the glass."),
        ("near too", "theatre", "Puppet shows for children."),
        ("whisky bar", "bar", "Two hundred kinds of whisky."),
        ("comedy theatre", "theatre", "Stand-up comedy every Friday."),
        ("a theatre with a bar", "theatre", "The foyer has a bar for drinks in the interval."),
    ]
    assert [place.id for place in recoskq.Engine(records(rows)).search(sentence, **HERE).places] == [sentence]


def test_words_that_no_description_shows_are_reported_and_not_dropped(town):
    (match,) = town.search("a museum with a cloister", **HERE).matches
    assert match.quote is None and "cloister" in match.unconfirmed[0]


def test_the_kind_alone_shows_no_wish():
    engine = recoskq.Engine(records([("plain", "park", "A fine park, the best park in town.")]))
    assert not any(match.quote for match in engine.search(["park with a maze"], **HERE).matches)


def test_a_close_kind_serves_if_its_description_says_so():
    rows = [
        ("grand", "hotel", "Suites with a butler."),
        ("bunks", "hotel", "A hostel with bunks in shared dormitories."),
    ]
    assert found(recoskq.Engine(records(rows)), "hostel") == ["bunks"]
    assert found(recoskq.Engine(records(rows[:1])), "hostel") == []


def test_a_sentence_has_the_same_vector_among_any_others():
    subjects = Subjects(visitor_model())
    vectors, are_denials = subjects.of_many([WELCOME, "Hunde sind nicht erlaubt.", "Cats are welcome here."])
    assert np.array_equal(vectors[0], subjects.of(WELCOME)) and are_denials.tolist() == [False, True, False]


def test_a_place_that_denies_the_wish_is_never_the_answer():
    answer = recoskq.Engine(records(TOWN[:2])).search([DOGS], **HERE)
    assert not answer.matches and answer.unmatched[0].reason == "filtered" and "denies" in answer.warnings[0]


@pytest.mark.parametrize("denial", ["Hunde sind leider nicht erlaubt.", "Les chiens sont interdits."])
def test_a_denial_in_another_language_hides_the_place(denial):
    engine = recoskq.Engine(records([("no", "cafe", denial), ("other", "cafe", "Kein WLAN.")]))
    assert found(engine, Wish("cafe", qualities="dog friendly", count=2)) == ["other"]


def test_a_description_stands_in_for_an_attribute_that_a_place_lacks():
    rows = records([(id_, "cafe", "Free wifi." if id_ in "ac" else "") for id_ in "abcd"])
    rows[0]["wifi"], rows[3]["wifi"] = "no", "yes"
    engine = recoskq.Engine(rows)
    matches = engine.search("three cafes with wifi", **HERE).matches
    assert [(match.place.id, match.quote) for match in matches] == [("c", "Free wifi."), ("d", None)]
    assert found(engine, Wish("cafe", where={"wifi": "yes"})) == ["d"]
    assert found(engine, Wish("cafe", where={"wifi": "yes"}, or_described="wifi", exclude="c")) == ["d"]


def test_a_description_does_not_overrule_a_tag():
    rows = records([("no", "", "Wheelchair accessible."), ("yes", "", "")])
    for row in rows:
        row["category"] = ["amenity=cafe", f"wheelchair={row['id']}"]
    wish = Wish("cafe", where={"wheelchair": "yes"}, or_described="wheelchair accessible")
    assert found(recoskq.Engine(rows), wish) == ["yes"]


def test_a_description_adds_to_the_places_that_have_a_features_tag():
    rows = records([("bare", "amenity=cafe", ""), ("says", "amenity=cafe", "Free wifi."), ("tagged", "", "")])
    rows[2]["category"] = ["amenity=cafe", "internet_access=wlan"]
    assert sorted(found(recoskq.Engine(rows), Wish("cafe with wifi", count=3))) == ["says", "tagged"]


def test_descriptions_are_not_asked_to_compare_numbers(town):
    assert not any(wish.qualities for wish in town.parse("restaurant rated at least 4.5").wishes)


def test_a_denial_counts_beside_other_sentences():
    engine = recoskq.Engine(records([("no", "cafe", "A cosy cafe. Dogs are not allowed."), ("maybe", "cafe", "")]))
    assert found(engine, DOGS) == found(engine, "dog friendly cafe") == ["maybe"]


def answer_to(quality, *texts):
    """The id and the quote of the cafe that is chosen. Ids count from 0, the nearest first."""
    engine = recoskq.Engine(records([(str(row), "cafe", text) for row, text in enumerate(texts)]))
    (match,) = engine.search([Wish("cafe", qualities=quality)], **HERE).matches
    return match.place.id, match.quote


@pytest.mark.parametrize(
    ("quality", "opposite"),
    [
        ("without loud music", "Loud music and a busy counter."),
        ("no dogs", WELCOME),
        ("where dogs are not allowed", "Dogs are allowed."),
        ("zonder honden", "Honden zijn welkom."),
    ],
)
def test_a_negated_quality_counts_against_the_place_that_has_the_thing(quality, opposite):
    assert answer_to(quality, opposite, "") == ("1", None)


@pytest.mark.parametrize(
    ("quality", "text"),
    [("no dogs", "No dogs, sorry."), ("without gluten", "Gluten-free cakes."), ("non-smoking", "No smoking.")],
)
def test_a_negated_quality_is_confirmed_by_a_denial(quality, text):
    assert answer_to(quality, "", text) == ("1", text)


@pytest.mark.parametrize(
    ("quality", "text"),
    [
        ("wheelchair access", "Steps at the entrance, not suitable for wheelchairs."),
        ("football", "We don't show football."),
        ("terrazza", "Un locale senza terrazza."),
    ],
)
def test_a_negated_word_ranks_below_silence(quality, text):
    assert answer_to(quality, text, "") == ("1", None)


@pytest.mark.parametrize("text", ["No cats, but dogs are welcome.", "A non-smoking room where dogs are welcome."])
def test_a_negation_reaches_no_further_than_its_clause(text):
    assert answer_to("dogs welcome", "", text) == ("1", text)


def test_a_description_of_one_word_matches_only_by_that_word():
    engine = recoskq.Engine(records([("hall", "library", "Rotunda"), ("old", "church", "Frescoes")]))
    assert (found(engine, "villasukat"), found(engine, "frescoes")) == ([], ["old"])


@pytest.mark.parametrize(("undescribed", "expected"), [(0, ["bank"]), (9, [])])
def test_where_few_places_are_described_one_of_any_kind_must_share_words(monkeypatch, undescribed, expected):
    # Every sentence now passes, as one may by chance.
    monkeypatch.setattr("recoskq_hybrid.by_description._SHOWN_ANYWHERE", 0.0)
    rows = [("bank", "bank", "Frescoes cover the walls and the ceiling.")]
    engine = recoskq.Engine(records(rows + [(str(row), "bank", "") for row in range(undescribed)]))
    assert (found(engine, "affreschi"), found(engine, "frescoes")) == (expected, ["bank"])


@pytest.mark.parametrize("wish", ["jazz", "live jazz"])
def test_a_sentence_with_all_the_words_shows_a_wish(wish):
    assert found(recoskq.Engine(records([*TOWN, ("bar", "bar", "Live jazz on Fridays.")])), wish) == ["bar"]


@pytest.mark.parametrize("wish", ["cafe", "kahvila", Wish("cafe", qualities="with a view")])
def test_one_description_among_many_places_draws_nobody_away(wish):
    rows = [(str(row), "cafe", "") for row in range(9)] + [("far", "cafe", "A fine cafe that roasts its own coffee.")]
    assert found(recoskq.Engine(records(rows)), wish) == ["0"]


def test_pairwise_refuses_qualities_and_still_answers_a_particular_keyword(town):
    with pytest.raises(recoskq.QueryError, match="qualities"):
        found(town, DOGS, semantic="pairwise")
    assert found(town, "dog friendly cafe", semantic="pairwise") == ["bare"]


def test_openstreetmap_and_rdf_bring_descriptions(tmp_path):
    tags = '<tag k="amenity" v="cafe"/><tag k="description:de" v="Mit Garten."/>'
    (osm := tmp_path / "a.osm").write_text(f'<osm version="0.6"><node id="1" lat="1" lon="2">{tags}</node></osm>')
    (rdf := tmp_path / "a.ttl").write_text(
        "@prefix s: <http://schema.org/> . <urn:a> a s:Museum; s:latitude 1; s:longitude 2; "
        '<http://www.w3.org/2000/01/rdf-schema#comment> "Old clocks." .'
    )
    assert [recoskq.load(path)[0].description for path in (osm, rdf)] == ["Mit Garten.", "Old clocks."]


def test_a_wish_finds_a_text_in_another_language(town):
    assert found(town, "museum with dinosaur skeletons") == ["dinos"]


def test_a_description_narrows_a_broad_category(town):
    (match,) = town.search(["sushi restaurant"], **HERE).matches
    assert (match.place.id, match.how) == ("fish", "description")


@pytest.mark.parametrize("reading", [{}, {"text_column": "description"}])
@pytest.mark.parametrize("wish", ["church", "old church"])
def test_a_word_in_a_description_makes_no_other_kind(reading, wish):
    assert found(recoskq.Engine(records(), **reading), wish) == []


def test_a_plain_wish_takes_the_nearest_and_embeds_nothing(embedded):
    engine = recoskq.Engine(records([("near", "cafe", ""), ("far", "cafe", "The finest cafe, a cafe among cafes.")]))
    (match,) = engine.search(["cafe"], **HERE).matches
    assert (match.place.id, match.similarity, embedded) == ("near", 1.0, [])


@pytest.mark.parametrize("parts", [{"solver": "brute-force"}, {"index": "rtree"}, {"solver": "milp"}])
def test_every_part_finds_the_same_cost(town, parts):
    wishes = [DOGS, "museum with dinosaur skeletons", Wish("restaurant", qualities=["sushi", "quiet"], count=2)]
    other = recoskq.Engine(town.places, **parts)
    assert other.search(wishes, **HERE).cost == pytest.approx(town.search(wishes, **HERE).cost)


def test_a_trip_uses_them_too(town):
    assert found(town, DOGS, cost="route") == ["kind"]


def test_an_index_keeps_the_vectors_and_a_rebuild_embeds_only_what_changed(cli, tmp_path, embedded):
    source, index = tmp_path / "town.json", tmp_path / "town.recoskq"
    source.write_text(json.dumps(records()))
    assert cli("build", source, "-o", index)[0] == 0 and WELCOME in embedded
    embedded.clear()
    source.write_text(json.dumps(records([*TOWN, ("new", "bar", "Live jazz.")])))
    assert cli("build", source, "-o", index)[0] == 0 and embedded == ["Live jazz."]
    forget(tmp_path)
    assert found(recoskq.Engine(index), DOGS) == ["kind"] and embedded == ["Live jazz."]
    assert cli("build", source, "-o", index, "--similarity", "exact")[0] == 0 and not toolkit.open_index(index).annexes


@pytest.mark.parametrize("fault", ["model", "offsets"])
def test_vectors_of_other_weights_or_a_wrong_shape_are_made_anew(town, tmp_path, embedded, fault):
    town.save(index := tmp_path / "town.recoskq")
    places = toolkit.open_index(index)
    arrays = dict(places.annexes[0].arrays)
    arrays |= {"codes": 255 - arrays["codes"], fault: arrays[fault][:-1]}
    places.with_annexes([recoskq.Annex(ANNEX, arrays)]).save(index)
    forget(tmp_path)
    assert found(recoskq.Engine(index), DOGS) == ["kind"] and WELCOME in embedded


def test_changes_are_searched_and_saved(tmp_path, embedded):
    engine = recoskq.Engine(records())
    assert found(engine, DOGS) == ["kind"]
    embedded.clear()
    with engine.changes() as changes:
        changes.remove("kind")
        changes.add("late", ["cafe"], lat=48.001, lon=11, attributes={"description:en": "Your dog is welcome inside."})
    assert engine.search([DOGS], **HERE).matches[0].quote == "Your dog is welcome inside."
    forget(tmp_path)
    engine.save(index := tmp_path / "town.recoskq")
    assert found(recoskq.Engine(index), DOGS) == ["late"] and embedded == ["Your dog is welcome inside."]


def test_a_column_of_another_title_is_named():
    assert not recoskq.load(records(title="story")).has_descriptions
    assert found(recoskq.Engine(records(title="story"), description_column="story"), DOGS) == ["kind"]


def test_descriptions_with_no_words_are_harmless():
    engine = recoskq.Engine(records([("a", "cafe", "12"), ("b", "cafe", "<br> https://example.org")]))
    assert found(engine, DOGS) == found(engine, "dog friendly cafe") == ["a"]


@pytest.mark.parametrize("qualities", [[" "], ["quiet"] * 9, ["x" * 201]])
def test_faulty_qualities_are_refused(qualities):
    with pytest.raises(recoskq.QueryError):
        Wish("cafe", qualities=qualities)


@pytest.mark.parametrize("key", ["description", "description:fi", "shortDescription", "Descripción", "desc_en"])
def test_keys_of_descriptions(key):
    assert toolkit.is_description(key)


@pytest.mark.parametrize("key", ["wheelchair:description", "category_description", "DESC_DISTRITO", "description_url"])
def test_keys_of_other_things(key):
    assert not toolkit.is_description(key)


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("By St. Anne's, est. in 1900. Dogs? Yes!", ["By St. Anne's, est. in 1900.", "Dogs?", "Yes!"]),
        ("Aus dem 12. Jahrhundert.\nFresken", ["Aus dem 12. Jahrhundert.", "Fresken"]),
        ("<p>Tea &amp; <b>cake</b></p><p>See https://example.org</p>", ["Tea & cake", "See"]),
    ],
)
def test_sentences(text, sentences):
    assert sentences_of(text) == sentences


def test_the_byte_index_gives_the_cosines():
    from recoskq_embeddings import ByteIndex, as_bytes

    vectors = np.random.default_rng(0).normal(size=(301, 384)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    index = ByteIndex(as_bytes(vectors))
    assert index.cosines(vectors[7]) == pytest.approx(vectors @ vectors[7], abs=0.01)
    assert index.cosines_at(vectors[7], slice(5, 9)) == pytest.approx(index.cosines(vectors[7])[5:9], abs=1e-6)


@pytest.mark.parametrize(("of_data", "of_wish"), [("NFC", "NFD"), ("NFD", "NFC"), ("NFD", "NFD")])
def test_accents_that_are_characters_of_their_own_change_no_match(of_data, of_wish):
    def matches(of_data, of_wish):
        texts = ["Laute Musik am Abend.", "Schönes Gärtchen und Frühstück.", "Des céramiques émaillées."]
        attributes = [{"description": unicodedata.normalize(of_data, text)} for text in texts]
        terms = [[unicodedata.normalize(of_data, term)] for term in ("Café", "Café", "Musées")]
        engine = recoskq.Engine(recoskq.Places([(0, 0), (0, 0), (0, 0)], terms, attributes=attributes, planar=True))
        keywords = [unicodedata.normalize(of_wish, keyword) for keyword in ("Café mit Frühstück", "céramiques")]
        return [(match.place.id, match.similarity, match.quote) for match in engine.search(keywords, x=0, y=0).matches]

    expected = matches("NFC", "NFC")
    assert ([id_ for id_, _, _ in expected], matches(of_data, of_wish)) == (["2", "3"], expected)
