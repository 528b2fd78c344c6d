from collections import Counter

import numpy as np
import pytest

import recoskq
from conftest import EXAMPLES
from recoskq import toolkit
from recoskq.evaluation.queries import read_queries

NAMES = "places.csv", "users.csv", "queries.csv", "study.toml"


def made(folder, **options):
    recoskq.generate(folder, **options)
    return recoskq.load(folder / "places.csv", planar=options.get("planar", False))


def test_a_seed_fixes_the_files(tmp_path):
    def files(name, **options):
        recoskq.generate(tmp_path / name, places=300, **options)
        return [(tmp_path / name / file).read_bytes() for file in NAMES]

    first = files("a", seed=1)
    assert first == files("b", seed=1)
    assert first[0] == files("c", seed=1, queries=5)[0] != files("d", seed=2)[0]


def test_terms_follow_zipf_across_batches(tmp_path):
    places = made(tmp_path, places=70_000, terms_per_place=1, zipf=1.5)
    counts = sorted(Counter(places.term_numbers.tolist()).values(), reverse=True)[:20]
    assert (len(places), places[69_999].id) == (70_000, "70000")
    assert np.polyfit(np.log(np.arange(1, 21)), np.log(counts), 1)[0] == pytest.approx(-1.5, abs=0.05)


def test_layouts(tmp_path):
    def fullest_cell(layout):
        places = made(tmp_path / layout, places=5000, planar=True, size=50, layout=layout, clusters=3)
        assert 0 <= places.positions.min() <= places.positions.max() <= 50
        assert {len(set(place.terms)) for place in places} == {1, 2, 3}
        return np.histogram2d(*places.positions.T, 10, [(0, 50)] * 2)[0].max()

    assert fullest_cell("uniform") < 100 < 400 < fullest_cell("clustered")


@pytest.mark.parametrize("centre", [(-30.0, -51.2), (90, 0), (0, 180)])
def test_the_size_is_in_metres_anywhere(tmp_path, centre):
    places = made(tmp_path, places=2000, layout="uniform", size=1000, centre=centre)
    distances = np.linalg.norm(places.space - recoskq.Places([centre], [["a"]]).space, axis=1)
    assert 660 < distances.max() <= 1000 / 2**0.5 + 0.1


@pytest.mark.parametrize(("other_words", "coverage"), [(1, 0), (0, 1)])
def test_queries_avoid_the_datas_words_and_all_have_a_right_place(tmp_path, other_words, coverage):
    places = made(tmp_path, places=500, keywords=4, other_words=other_words)
    queries, users = (read_queries(tmp_path / name, places) for name in ("queries.csv", "users.csv"))
    assert (len(queries), len(users), {len(query.keywords) for query in queries}) == (100, 20, {4})
    assert all(query.truths[keyword].answerable for query in queries + users for keyword in query.keywords)
    results = recoskq.evaluate(tmp_path / "study.toml", only="similarities", similarity="exact")
    assert results.summary[0]["coverage"] == coverage


def test_an_ontology_of_ones_own_gives_the_terms_and_the_truth(tmp_path):
    tree = tmp_path / "tree.csv"
    tree.write_text("category,parent,synonyms\nfood,,\ncafe,food,coffee house\npub,food,\nsights,,\nzoo,sights,\n")
    assert sorted(made(tmp_path / "out", places=200, ontology=tree).vocabulary.terms) == ["cafe", "pub", "zoo"]
    row = next(iter(toolkit.Table(tmp_path / "out" / "queries.csv", False)))
    truth = dict(zip(row.keywords, row.others["relevant"].split(";"), strict=True))
    assert truth == {"coffee house": "cafe", "food": "cafe|pub", "sights": "zoo"}


@pytest.mark.usefixtures("model")
def test_the_study_is_ready_to_run(tmp_path, cli):
    status, output, _ = cli("generate", "-o", tmp_path, "--places", 200, "--ontology", EXAMPLES / "leisure.ttl")
    results = recoskq.evaluate(output.strip(), scaling={})
    assert (status, results.failures) == (0, [])
    assert results.summary[0]["f1"] > 0.9


def test_nothing_is_overwritten_unasked(tmp_path, cli):
    (tmp_path / "places.csv").write_text("mine")
    status, _, errors = cli("generate", "-o", tmp_path)
    assert (status, "--overwrite" in errors) == (2, True)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
    assert cli("generate", "-o", tmp_path, "--places", 1, "--overwrite")[0] == 0


@pytest.mark.parametrize(
    "flag", ["--places=0", "--keywords=33", "--zipf=nan", "--layout=ring", "--centre=99,0", "--ontology=gone.ttl"]
)
def test_bad_options(tmp_path, cli, flag):
    status, _, errors = cli("generate", "-o", tmp_path / "out", flag)
    assert (status, (tmp_path / "out").exists()) == (2, False)
    assert flag.partition("=")[2].partition(",")[0] in errors
