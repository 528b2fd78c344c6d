"""Names in the data: their spellings, their words as terms, and names that are also kinds of place."""

import pytest

import recoskq
from conftest import ids

pytestmark = pytest.mark.usefixtures("model")

HERE = {"lat": 48, "lon": 11}


def table(tmp_path, *rows, header="name,category"):
    """A CSV file of places, each a little farther from HERE than the one before."""
    lines = [f"{at},{48 + at / 1000},11,{row}" for at, row in enumerate(rows, 1)]
    file = tmp_path / "places.csv"
    file.write_text("\n".join([f"id,lat,lon,{header}", *lines]), encoding="utf-8")
    return file


def found(engine, keywords, **options):
    return [match.place.name for match in engine.search(keywords, **HERE, **options).matches]


def cafes(*names, **parts):
    positions = [(48 + at / 1000, 11) for at in range(len(names))]
    return recoskq.Engine(recoskq.Places(positions, [["amenity=cafe"]] * len(names), names=names), **parts)


def same_word(keyword, label):
    return float(keyword == label.lower())


@pytest.mark.parametrize("similarity", ["hybrid", "exact", "ontology", "wordnet", "embedding", same_word])
def test_a_word_of_a_name_does_not_beat_a_real_place(tmp_path, similarity):
    file = table(tmp_path, "Castle Dental Practice,", "The Zoo Bar,", "Hohenfels,castle", "City Zoo,Zoo")
    engine = recoskq.Engine(file, similarity=similarity)
    assert found(engine, ["castle", "zoo"]) == ["Hohenfels", "City Zoo"]
    assert found(engine, ["dental"]) == ["Castle Dental Practice"]


@pytest.mark.parametrize("name", ["Zoo", "City Zoo", "The Zoo"])
def test_a_categorised_place_may_have_its_kind_in_its_name(tmp_path, name):
    engine = recoskq.Engine(table(tmp_path, "Zoo Bar,", f"{name},zoo", "Hellabrunn,zoo"), similarity="exact")
    assert found(engine, ["zoo"]) == [name]


def test_a_place_with_several_categories_in_its_name_is_real(tmp_path):
    file = table(tmp_path, "Joe's Sushi Bar,sushi;bar", "Umi,sushi")
    assert found(recoskq.Engine(file, similarity="exact"), ["sushi"]) == ["Joe's Sushi Bar"]


def test_each_choice_of_a_keyword_is_judged_alone(tmp_path):
    engine = recoskq.Engine(table(tmp_path, "Zoo Bar,", "Old Sauna,", "Hellabrunn,zoo"), similarity="exact")
    assert found(engine, ["zoo or sauna"]) == ["Old Sauna"]


def test_a_place_with_no_category_is_still_found_by_its_name(tmp_path):
    engine = recoskq.Engine(table(tmp_path, "Zoo Bar,", "Hellabrunn,zoo", "Tap,bar"))
    assert found(engine, ["Zoo Bar"]) == ["Zoo Bar"]


def test_a_listed_category_beats_a_word_of_a_name(tmp_path):
    engine = recoskq.Engine(table(tmp_path, "Park Hotel,", "Linden,park and garden"))
    assert found(engine, ["park"]) == ["Linden"]


@pytest.mark.parametrize("similarity", ["hybrid", "exact"])
def test_a_file_of_names_is_searched_by_their_words(tmp_path, similarity):
    points = (
        f'<wpt lat="{48 + at / 1000}" lon="11"><name>{name}</name></wpt>'
        for at, name in enumerate(["City Zoo", "Zoo", "Römerhaus"])
    )
    file = tmp_path / "walk.gpx"
    file.write_text(f'<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1">{"".join(points)}</gpx>', "utf-8")
    engine = recoskq.Engine(file, similarity=similarity)
    assert found(engine, ["zoo"]) == ["City Zoo"]
    assert found(engine, ["Roemerhaus"]) == ["Römerhaus"]


def test_a_folder_says_what_its_places_are(tmp_path):
    file = table(tmp_path, "Park Hotel,beds", "Central Park,park", "Linden,park", header="name,folder")
    assert found(recoskq.Engine(file, similarity="exact"), ["park"]) == ["Central Park"]


def test_words_of_names_count_only_while_there_is_no_real_place(tmp_path):
    recoskq.load(table(tmp_path, "Zoo Bar,", *["Tap,bar"] * 20, "Hellabrunn,zoo")).save(tmp_path / "saved.recoskq")
    engine = recoskq.Engine(tmp_path / "saved.recoskq", similarity="exact")
    assert found(engine, ["zoo"]) == ["Hellabrunn"]
    with engine.changes() as changes:
        changes.remove("22")
    assert found(engine, ["zoo"]) == ["Zoo Bar"]
    with engine.changes() as changes:
        changes.add("new", lat=48.1, lon=11, terms=["zoo"], name="Zoo")
    assert found(engine, ["zoo"]) == ["Zoo"]


SPELLINGS = [
    ("Römerhaus", "Roemerhaus"),
    ("Bärenhöfli", "Baerenhoefli"),
    ("Goethes Mühle", "Goethes Muehle"),
    ("Ålesundstua", "Aalesundstua"),
    ("Tromsøhuset", "Tromsoehuset"),
    ("Weißbräu", "Weissbraeu"),
    ("Schönbrück", "Schoenbruck"),
    ("Öläüö Äöüä", "Oelaeueoe Aeoeueae"),
]


@pytest.mark.parametrize(("name", "typed"), [*SPELLINGS, *(pair[::-1] for pair in SPELLINGS)])
def test_two_letters_stand_for_one_in_both_directions(name, typed):
    engine = cafes(name, "Other")
    assert found(engine, [typed]) == found(engine, f"I want {typed}") == [name]
    assert found(engine, ["cafe"], exclude=[typed]) == ["Other"]
    assert ids(engine.search(["cafe"], at=typed)) == ["1"]


@pytest.mark.parametrize("saved", [False, True])
def test_the_exact_spelling_wins(tmp_path, saved):
    names = ["Moller", "Moeller", "Møller", "Möller", "Straßl", "Strassl"]
    engine = cafes(*names)
    if saved:
        engine.save(tmp_path / "saved.recoskq")
        engine = recoskq.Engine(tmp_path / "saved.recoskq")
    for at, name in enumerate(names):
        assert found(engine, [name.lower()]) == found(engine, f"{name} cafe") == [name]
        assert ids(engine.search(["cafe"], at=name)) == [str(at + 1)]
        answer = engine.search(["cafe"], **HERE, exclude=[name], top=10)
        left = {each.matches[0].place.name for each in (answer, *answer.alternatives)}
        assert left == set(names) - {name}


def test_the_exact_spelling_wins_in_part_of_a_name_and_in_a_file_of_names(tmp_path):
    assert found(cafes("Moller", "Haus Möller"), ["Möller"]) == ["Haus Möller"]
    assert found(cafes("Other", "Altes Römerhaus"), ["Roemerhaus"]) == ["Altes Römerhaus"]
    engine = recoskq.Engine(table(tmp_path, "Moller", "Möller", "Café Ursula", "Cafe Regatta", header="name"))
    assert found(engine, ["Möller", "cafe"]) == ["Möller", "Café Ursula"]


def test_the_exact_spelling_wins_after_changes():
    engine = cafes("Moller", *"abcdefgh")
    with engine.changes() as changes:
        changes.add("new", lat=48.1, lon=11, terms=["amenity=cafe"], name="Möller")
    assert found(engine, ["Möller"]) == ["Möller"]
    with engine.changes() as changes:
        changes.remove("new")
    assert found(engine, ["Möller"]) == ["Moller"]


def test_two_letters_do_not_stand_for_a_plain_one():
    places = cafes("Pot", "Moeller", similarity="exact").places
    assert [len(places.named(name)) for name in ("Poet", "Moller", "Pöt")] == [0, 0, 1]


def test_a_name_that_is_also_a_kind_gives_the_place_of_that_name(tmp_path):
    rows = ",amenity=toilets", "Savings,bank", "Plain,restaurant", "Lavatory,restaurant", "The Bank,cafe"
    engine = recoskq.Engine(table(tmp_path, *rows))
    assert found(engine, ["lavatory restaurant", "cafe Bank", "bank"]) == ["Lavatory", "The Bank", "Savings"]
    assert found(engine, "the Lavatory restaurant and a bank") == ["Lavatory", "Savings"]
    assert found(engine, "bank, cafe") == ["Savings", "The Bank"]
    assert found(engine, ["lavatory"]) == [None]


@pytest.mark.parametrize("name", ["Möller, Old Town", "Bean (Möller)", "Möller: Harbour"])
def test_punctuation_ends_a_word_of_a_name(name):
    assert found(cafes("Other", name), ["Möller"]) == [name]
