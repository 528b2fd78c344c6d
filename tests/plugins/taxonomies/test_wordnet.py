import pytest

import recoskq
import recoskq.testing
from conftest import planar_engine
from recoskq_ontologies import WORDNET
from recoskq_taxonomies.pack_wordnet import make
from recoskq_taxonomies.packed_arrays import read_arrays
from recoskq_taxonomies.wordnet import WordNet, load_wordnet


class TestWordNet(recoskq.testing.SimilarityKit):
    part = "wordnet"


@pytest.fixture(scope="module")
def wordnet():
    return load_wordnet()


def test_the_bundled_nouns_are_those_of_version_3(wordnet):
    assert (len(wordnet.taxonomy), wordnet.taxonomy.greatest_depth, wordnet.words(0)) == (82_115, 19, ["entity"])
    assert "WordNet 3.0 Copyright 2006 by Princeton" in WORDNET.with_name("WORDNET-LICENSE").read_text("utf-8")


@pytest.mark.parametrize(
    ("word", "lemmas"),
    [
        ("Cafés", ["cafe"]),
        ("bakeries", ["bakery"]),
        ("churches", ["church"]),
        ("children", ["child"]),
        ("glasses", ["glasses", "glass"]),
        ("boss", ["boss"]),
        ("gas", ["gas"]),
        ("ice-creams", ["ice cream"]),
        ("places of worship", ["place of worship"]),
        ("field mice", ["field mouse"]),
        ("book shops", ["bookshop"]),
        ("carpark", ["car park"]),
        ("xqzv", []),
        ("", []),
    ],
)
def test_lemmas(wordnet, word, lemmas):
    assert wordnet.lemmas(word) == lemmas


def test_senses_come_commonest_first(wordnet):
    assert wordnet.words(wordnet.senses("cars")[0]) == ["car", "auto", "automobile", "machine", "motorcar"]


def test_any_part_of_speech_is_a_word(wordnet):
    assert [wordnet.is_word(word) for word in ("geese", "Cheap", "eat", "musem")] == [True, True, True, False]


def test_narrower_terms_score_one_and_others_stand_in_only_for_none():
    engine = planar_engine((1, 0, "dentist"), (2, 0, "mammals"), (3, 0, "open-air"), similarity="wordnet")
    answer = engine.search(["animals", "outdoors", "vet", "xqzv"], x=0, y=0)
    found = [(match.term, match.how, match.similarity == 1) for match in answer.matches]
    assert found == [("mammals", "narrower", True), ("open-air", "label", True), ("dentist", "substitute", False)]
    assert [(each.keyword, each.reason) for each in answer.unmatched] == [("xqzv", "unknown")]


def test_the_command_prints_the_measure(cli):
    # A mammal is a vertebrate, which is a chordate, which is an animal.
    assert cli("similarity", "animals", "mammals", "--similarity", "wordnet:measure=path") == (0, "0.25\n", "")
    status, output, errors = cli("similarity", "vet", "xq\x1bzv", "--similarity", "wordnet")
    assert (status, output) == (0, "0.0\n")
    assert errors == "recoskq: The similarity 'wordnet' does not know 'xq\\x1bzv'.\n"


def test_the_command_takes_any_similarity(cli):
    assert cli("similarity", "Ice Cream", "amenity=ice_cream", "--similarity", "exact") == (0, "1.0\n", "")
    assert cli("similarity", "tea", "coffee", "--similarity", "exact") == (0, "0.0\n", "")
    assert cli("similarity", "tea", " ", "--similarity", "exact")[0] == 2


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A database with two top senses."""
    monkeypatch.setattr(recoskq.toolkit, "cache_folder", lambda name: tmp_path)
    files = {
        "data.noun": """  1 A notice.
01 03 n 01 beast 0 001 ~ 02 n 0000 | a gloss with @ 04
02 03 n 02 goose 0 Grey_Bird 0 001 @ 01 n 0000 | a gloss
03 03 n 01 Gerda 0 001 @i 02 n 0000 | an instance
04 03 n 01 stone 0 000 | a gloss
""",
        "index.noun": "beast n 1 0 1 0 01\ngoose n 1 1 @ 1 0 02\ngrey_bird n 1 0 1 0 02\ngerda n 1 0 1 0 03\n"
        "stone n 1 0 1 0 04\n",
        "noun.exc": "geese goose\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def test_another_database(folder, cli):
    spec = f"wordnet:file={folder},measure=path"
    assert cli("similarity", "geese", "gerda", "--similarity", spec)[1] == "0.5\n"
    assert cli("similarity", "stone", "gerda", "--similarity", spec)[1] == "0.2\n"


def test_the_script_makes_the_archive_and_its_notice(folder):
    make(folder, folder / "made.npz")
    made = WordNet(read_arrays(folder / "made.npz"))
    assert made.words(*made.senses("geese")) == ["goose", "grey bird"]
    assert (folder / "WORDNET-LICENSE").read_text() == "A notice.\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "no WordNet nouns"), ("hello\n", "line 1, is not in"), ("01 03 n 01 a 0 000 | b\n", "lacks the synset")],
)
def test_a_broken_database(folder, text, message):
    (folder / "data.noun").write_text(text)
    with pytest.raises(recoskq.DataError, match=message):
        load_wordnet(folder)
