"""A taxonomy measure that is given as `file.py:name`."""

import pickle

import pytest

import recoskq
from conftest import planar_engine, python
from recoskq import toolkit
from recoskq_taxonomies import make_wordnet

MEASURES = """
def thirds(pairs):
    return (1 / 3) ** pairs.length

def raises(pairs):
    raise KeyError('depth')

def not_a_number(pairs):
    return (pairs.length - pairs.length) / 0

def forgets(pairs):
    pass

def two_words(keyword, term):
    return 1

limit = 3
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "my.py").write_text(MEASURES)
    (tmp_path / "tree.csv").write_text("category,parent\nopera,stage\ntheatre,stage\n")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("spec", "keyword", "term"),
    [
        ("ontology:measure=my.py:thirds,file=tree.csv", "opera", "theatre"),
        ("ontology:file=tree.csv,measure=my.py:thirds", "opera", "theatre"),
        ("wordnet:measure=my.py:thirds", "sloop", "ketch"),
    ],
)
def test_it_scores_in_another_process_and_folder(tmp_path, monkeypatch, spec, keyword, term):
    engine = planar_engine((0, 0, term), similarity=spec)
    assert engine.search([keyword], x=0, y=0).matches[0].similarity == pytest.approx(1 / 9)
    (elsewhere := tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(elsewhere)
    (elsewhere / "engine").write_bytes(pickle.dumps(engine))
    code = f"import pickle; print(pickle.load(open('engine', 'rb')).similarity.measure({keyword!r}, {term!r}))"
    assert float(python("-c", code).stdout) == pytest.approx(1 / 9)


def test_the_function_pickles_by_its_absolute_path(tmp_path, monkeypatch):
    function = toolkit.FunctionInFile("my.py:thirds")
    monkeypatch.chdir(tmp_path.parent)
    similarity = make_wordnet(measure=pickle.loads(pickle.dumps(function)))
    assert similarity.measure("sloop", "ketch") == pytest.approx(1 / 9)


@pytest.mark.parametrize(
    ("measure", "message"),
    [
        ("my.py:raises", "The measure my.py:raises raised KeyError('depth') at line 6."),
        ("my.py:not_a_number", "The measure my.py:not_a_number gave the score nan."),
        ("my.py:forgets", "The measure my.py:forgets must return an array of numbers"),
        ("my.py:two_words", "It must take one argument"),
        ("my.py:limit", "Name a function"),
        ("my.py:halves", "The file defines: thirds"),
        ("my.py", "Write my.py:NAME"),
        ("other.py:thirds", "Cannot read"),
        ("thirds", "FILE.py:NAME"),
    ],
)
def test_a_faulty_one_gets_one_message(cli, measure, message):
    status, out, error = cli("similarity", "sloop", "ketch", "--similarity", f"wordnet:measure={measure}")
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert message in error


def test_a_request_cannot_name_one(tmp_path):
    from serving import client_of

    (tmp_path / "marker.py").write_text("open('ran', 'w').close()\nthirds = lambda pairs: 0")
    spec, query = "wordnet:measure=marker.py:thirds", {"keywords": ["sloop"], "x": 0, "y": 0}
    engine = planar_engine((0, 0, "ketch"), similarity="wordnet:measure=my.py:thirds")
    with client_of({"default": engine}) as client:
        assert client.post("/api/search", json=query).json()["matches"][0]["similarity"] == pytest.approx(1 / 9)
        for field, value in (("backend", spec), ("similarity", spec), ("measure", "marker.py:thirds")):
            assert client.post("/api/search", json=query | {field: value}).is_client_error
    assert not (tmp_path / "ran").exists()


def test_a_study_finds_it_beside_its_own_file(tmp_path, monkeypatch):
    from recoskq.evaluation.factors import _spec

    monkeypatch.chdir(tmp_path.parent)
    level = _spec("wordnet:measure=my.py:thirds", tmp_path)
    assert level.files == (tmp_path / "my.py",)
    assert recoskq.Registry().create("similarity", level.value).measure("sloop", "ketch") == pytest.approx(1 / 9)
