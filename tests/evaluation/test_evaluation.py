import csv
import json
import math
import re
import sys
import types

import numpy as np
import pytest

import recoskq
from conftest import EXAMPLES
from recoskq.evaluation.queries import read_queries
from recoskq.evaluation.statistics import Bootstrap
from recoskq.evaluation.study import BUNDLED

PLACES = """id,name,x,y,keywords
a,Corner,1,0,cafe
b,<script>alert(1)</script>,2,0,cafe;vegan
c,=1+1,0,3,museum
d,Green,-4,0,park
e,Cars,0,-1,parking
"""
QUERIES = """id,x,y,keywords,relevant
q1,0,0,cafe;museum,cafe;museum
q2,0,0,coffee;park,cafe;park
q3,0,0,zoo;vegan,-;cafe + vegan
q4,0,0,car,-
"""
STUDY = """data = "places.csv"
queries = "queries.csv"
planar = true
similarity = "exact"
"""
MINE = "def initial(keyword, label):\n    return float(keyword[0] == label[0])\n"


def initial(keyword, label):
    return float(keyword[0] == label[0])


@pytest.fixture
def study(tmp_path):
    for name, text in {"places.csv": PLACES, "queries.csv": QUERIES, "study.toml": STUDY, "mine.py": MINE}.items():
        (tmp_path / name).write_text(text)
    return tmp_path / "study.toml"


@pytest.fixture
def no_figures(monkeypatch):
    """Drawing takes far longer than these small studies do."""
    monkeypatch.setattr("recoskq.evaluation.results.figures_of", lambda findings: {})


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def table(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def metrics(row, *names):
    return pytest.approx([row[name] for name in names])


def test_quality_is_as_worked_out_on_paper(study):
    exact, mine = recoskq.evaluate(study, similarity=["exact", initial]).summary
    # Of 7 keywords, 5 have a right place. `exact` finds 4 of them, and nothing else.
    assert metrics(exact, "precision", "recall", "f1", "coverage") == [1, 4 / 5, 8 / 9, 4 / 7]
    # `initial` also finds coffee, but takes the car park for a park and a cafe for a car.
    assert metrics(mine, "precision", "recall", "f1", "coverage") == [4 / 6, 4 / 5, 8 / 11, 6 / 7]
    assert mine["configuration"] == "initial"


def test_a_row_has_the_cost_and_its_parts(study):
    first, *_, last = recoskq.evaluate(study, weights=[1, 1, 0]).rows
    names = "cost", "reach", "spread", "semantic", "nearest", "farthest", "route", "places"
    assert metrics(first, *names) == [(3 + 10**0.5) / 2, 3, 10**0.5, 0, 1, 3, 1 + 10**0.5, 2]
    assert (last["status"], last["cost"], last["ratio"]) == ("no_match", None, None)


def test_costs_are_compared_only_at_equal_coverage_and_under_one_function(study):
    results = recoskq.evaluate(study, similarity=["exact", initial], cost=["type1", "type2"])
    found = {(row["baseline"], row["configuration"], row["metric"]): row for row in results.comparisons}
    cost = found["exact · type1", "initial · type1", "cost"]
    assert (cost["pairs"], cost["difference"]) == (2, 0)
    assert ("exact · type2", "initial · type2", "cost") in found
    assert ("exact · type1", "exact · type2", "cost") not in found
    assert found["exact · type1", "exact · type2", "farthest"]["pairs"] == 3
    assert [row["equal_coverage"] for row in results.summary] == [True, True, False, False]


@pytest.mark.parametrize("count", [400, 5000])
def test_intervals_are_paired_and_as_wide_as_theory_says(count):
    random = np.random.default_rng(1)
    hard, noise = random.normal(0, 100, count), random.normal(1, 1, count)
    one, other = (np.column_stack([values, np.ones(count)]) for values in (hard + noise, hard))
    value, low, high = Bootstrap(count, 0).difference(one, other)
    assert low < value == pytest.approx(noise.mean())
    assert high - low == pytest.approx(2 * 1.96 / math.sqrt(count), rel=0.15)


def test_one_query_gives_no_interval():
    assert Bootstrap(1, 0).estimate(np.array([[1.0, 2.0]])) == (0.5, None, None)


def test_a_ratio_is_against_the_exact_solver(tmp_path):
    def first_matches(problem):
        return recoskq.Solution([[problem.candidates(keyword)[0] for keyword in range(problem.keywords)]], False)

    path = recoskq.generate(tmp_path, places=3000, queries=20, keywords=6, zipf=0.5, other_words=0, planar=True)
    exact, greedy = (
        recoskq.evaluate(path, only="solvers", similarity="exact", solver=solver, scaling={})
        for solver in ("exact", types.SimpleNamespace(solve=first_matches))
    )
    ratios = [own["cost"] / best["cost"] for own, best in zip(greedy.rows, exact.rows, strict=True)]
    assert [row["ratio"] for row in greedy.rows] == pytest.approx(ratios)
    assert greedy.summary[0]["worst_ratio"] == pytest.approx(max(ratios))
    assert max(ratios) > 1


def test_there_is_no_ratio_without_a_proof(tmp_path):
    path = recoskq.generate(tmp_path, places=20_000, queries=4, keywords=32, other_words=0, layout="uniform")
    hard = {"similarity": "exact", "cost": "type4:phi1=1,phi2=1", "time_limit": 0, "proof_limit": 0}
    rows = recoskq.evaluate(path, only="costs", **hard).rows
    assert {row["ratio"] for row in rows if row["status"] == "approximate"} == {None}


def test_a_failing_configuration_loses_no_other(study, cli, tmp_path):
    edit(study, '"exact"', '["nonesuch", "exact", "mine.py:initial"]\nscaling = {places = [5, 6]}')
    edit(tmp_path / "mine.py", "float(", "1 / (keyword != 'zoo') * float(")
    status, output, errors = cli("evaluate", study, "--output", tmp_path / "out")
    assert (status, "0.889" in output) == (2, True)
    assert re.search(r"no similarity 'nonesuch'.*only 5 places.*At the query 'q3'.*ZeroDivision", errors, re.DOTALL)
    assert {row["similarity"] for row in table(tmp_path / "out" / "results.csv")} == {"exact"}
    assert len(json.loads((tmp_path / "out" / "run.json").read_text())["failures"]) == 3
    assert "nonesuch" in (tmp_path / "out" / "report.html").read_text("utf-8")


def test_the_files_are_tidy_and_keep_text_as_text(study, cli, tmp_path):
    edit(study, "planar", 'title = "<script>x</script>"\nseed = 7\ncost = {"<b>" = "type1", two = "type2"}\nplanar')
    assert cli("evaluate", study)[0] == 0
    out = tmp_path / "study-results"
    assert len(table(out / "results.csv")) == 2 * 4
    assert "'=1+1" in {row["name"] for row in table(out / "keywords.csv")}
    record, page = json.loads((out / "run.json").read_text()), (out / "report.html").read_text("utf-8")
    assert (record["seed"], record["versions"]["numpy"]) == (7, np.__version__)
    assert "<svg" in page
    assert (out / "comparisons.csv").exists()
    recoskq.evaluate(study, output=out, cost="type1")
    assert not (out / "comparisons.csv").exists()
    assert not re.search(r"<script|<b>|https?:|src=|\bnan\b|None", page)


@pytest.mark.usefixtures("no_figures")
def test_an_interrupted_study_resumes(study, tmp_path, monkeypatch):
    def interrupted(function, units, *where):
        yield function(units[0])
        raise KeyboardInterrupt

    settings = {"output": tmp_path / "out", "cost": ["type1", "type2", "type3"]}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("recoskq.evaluation.run.spread", interrupted)
        recoskq.evaluate(study, **settings)
    second, third = (recoskq.evaluate(study, **settings) for _ in range(2))
    assert (second.record["resumed"], third.record["resumed"]) == (1, 3)
    assert second.rows == third.rows
    assert recoskq.evaluate(study, fresh=True, **settings).record["resumed"] == 0


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("places.csv", "1,0,cafe", "9,0,cafe"),
        ("queries.csv", "-;cafe + vegan", "-;park"),
        ("study.toml", "planar", "scale = 2\nplanar"),
        ("mine.py", "[0]", "[-1]"),
    ],
)
def test_no_stale_result_is_resumed(study, tmp_path, name, old, new):
    def run(**options):
        results = recoskq.evaluate(study, similarity="mine.py:initial", **options)
        return results.record["resumed"], [(row["cost"], row["correct"]) for row in results.rows]

    _, before = run(output=tmp_path / "out")
    assert run(output=tmp_path / "out") == (1, before)
    edit(tmp_path / name, old, new)
    assert run(output=tmp_path / "out") == run() != (0, before)


@pytest.mark.usefixtures("no_figures")
def test_an_edited_ontology_and_a_python_function_are_run_again(study, tmp_path):
    (tmp_path / "tree.csv").write_text("category,parent\ncoffee,\ncafe,coffee\n")
    settings = {"output": tmp_path / "out", "similarity": ["exact", "ontology:file=tree.csv", initial]}
    assert [recoskq.evaluate(study, **settings).record["resumed"] for _ in range(2)] == [0, 2]
    edit(tmp_path / "tree.csv", "cafe,", "park,")
    assert recoskq.evaluate(study, **settings).record["resumed"] == 1


@pytest.mark.parametrize("name", ["results.csv", "report.html", "journal.sqlite"])
@pytest.mark.parametrize("has_run", [False, True])
def test_no_other_file_is_overwritten(study, cli, tmp_path, name, has_run):
    assert not has_run or cli("evaluate", study, "-o", tmp_path)[0] == 0
    (tmp_path / name).write_text("my own notes")
    status, _, errors = cli("evaluate", study, "-o", tmp_path)
    assert (status, (tmp_path / name).read_text()) == (2, "my own notes")
    assert "--output" in errors


def test_other_processes_find_the_same(study, request):
    settings = {"similarity": ["exact", lambda keyword, label: float(keyword[0] == label[0])]}
    here = recoskq.evaluate(study, workers=1, **settings)
    request.getfixturevalue("others_do_all")
    there = recoskq.evaluate(study, workers=2, **settings)
    assert (there.keywords, there.failures) == (here.keywords, [])


def test_experiments_inherit_and_share_their_runs(study):
    experiments = {"costs": {"cost": ["type1", "type2"]}, "indexes": {"index": ["irtree", "rtree"]}}
    results = recoskq.evaluate(study, experiments=experiments)
    assert [row["configuration"] for row in results.summary] == ["type1", "type2", "irtree", "rtree"]
    assert results.record["runs"] == 3


def test_data_sets_are_crossed_with_queries(study, tmp_path):
    (tmp_path / "plain.csv").write_text("x,y,keywords\n0,0,cafe\n")
    data = ["places.csv", {"source": recoskq.Places([(5, 0)], [["cafe"]], planar=True), "name": "one"}]
    results = recoskq.evaluate(study, data=data, queries=["queries.csv", "plain.csv"])
    assert [(row["data"], row["reach"], row["f1"]) for row in results.summary[1::2]] == [
        ("places.csv", 1, None),
        ("one", 5, None),
    ]
    assert "no precision or recall" in results.html()


def test_scaling(study):
    results = recoskq.evaluate(study, scaling={"keywords": [1, 4], "places": [1, 5], "users": 3})
    few, many, small, large, crowd = results.scaling
    assert few["coverage"] == many["coverage"] == 1
    assert small["coverage"] < large["coverage"] == 4 / 7
    assert (crowd["axis"], crowd["size"], crowd["searches"] >= 4) == ("users", 3, True)
    assert [len(panel.lines[0].get_xdata()) for panel in results.figures()["study-scaling"].axes[::3]] == [2, 2, 1]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('similarities = ["exact"]', "unknown key 'similarities'. The keys are: .* similarity, .* scaling"),
        ("[experiments.a]\nseed = 1", "experiment 'a' has the unknown key 'seed'"),
        ("[[experiments]]\ncost = 1", r"\[experiments.NAME\]"),
        ("[scaling]\npeople = [1]", "keywords, places, users"),
        ("[scaling]\nkeywords = [33]", "from 1 to 32"),
        ("cost = []", "cost no value"),
        ("scale = [1, 1.0]", "twice"),
        ("seed = -1", "whole number"),
        ("depth = 0", "from 1 to"),
        ('best_by = "beauty"', "one of: f1, ndcg"),
        ("caveats = 3", "must be a text"),
        ("cost = type1", "not TOML"),
        ('plugins = ["gone.py"]', "gone.py"),
        (f"scale = {list(range(200))}\ntime_limit = {list(range(200))}", "40,000 configurations"),
    ],
)
def test_a_bad_study_is_refused_before_anything_is_written(study, cli, tmp_path, line, message):
    study.write_text(STUDY + line)
    status, _, errors = cli("evaluate", study, "-o", tmp_path / "out")
    assert (status, (tmp_path / "out").exists()) == (2, False)
    assert re.search(message, errors)


def test_relevant_terms(tmp_path):
    places = recoskq.Places([(0, 0)] * 3, [["amenity=cafe", "wifi"], ["shop=cafe"], ["park"]], planar=True)

    def right(keywords, relevant):
        (tmp_path / "q.csv").write_text(f"x,y,keywords,Relevant\n0,0,{keywords},{relevant}\n")
        truths = read_queries(tmp_path / "q.csv", places)[0].truths.values()
        return [[place.id for place in places if truth.grade(place)] if truth.answerable else None for truth in truths]

    assert right("a;b;c;d", "Cafe; shop=cafe | park; cafe + wifi; park + wifi") == [["1", "2"], ["2", "3"], ["1"], None]
    assert right("a", "wifi;park") == right("a;A", "wifi;park") == [["1", "3"]]
    assert right("a", "") == []
    with pytest.raises(recoskq.DataError, match="line 2: it has 2 keywords, but relevant is 'park'"):
        right("a;b", "park")


def test_the_bundled_study(caplog):
    queries = read_queries(BUNDLED / "helsinki.csv", recoskq.load("helsinki"))
    assert len(queries) >= 100
    assert not caplog.text
    assert all(list(query.truths) == query.keywords for query in queries)
    results = recoskq.evaluate("helsinki", similarity="exact", distance="default", scaling={}, depth=1)
    assert (results.failures, len(results.findings)) == ([], 11)


@pytest.mark.usefixtures("model")
def test_the_example_study():
    results = recoskq.evaluate(EXAMPLES / "study.toml", only="similarities")
    assert [row["recall"] > 0 for row in results.summary] == [True] * 3


@pytest.mark.usefixtures("model")
def test_the_notebook_runs(tmp_path, monkeypatch):
    pytest.importorskip("pandas")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    names = {}
    for cell in json.loads((EXAMPLES / "research.ipynb").read_text("utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert [row["configuration"] for row in names["results"].summary] == ["hybrid", "exact", "letters"]
    assert names["results"].failures == names["synthetic"].failures == []


def test_a_broken_index_is_measured_against_the_true_optimum(tmp_path):
    class Blind:
        """It misses the first place."""

        def build(self, places):
            return self

        def nearest(self, term, point, count):
            return [1]

        def within(self, term, point, radius):
            return [1]

    (tmp_path / "q.csv").write_text("x,y,keywords\n0,0,cafe\n")
    places = recoskq.Places([(1, 0), (3, 0)], [["cafe"]] * 2, planar=True)
    results = recoskq.evaluate(data=places, queries=tmp_path / "q.csv", similarity="exact", index=Blind())
    assert results.summary[0]["ratio"] == pytest.approx(3)


def test_a_part_that_exits_is_one_failure(study):
    results = recoskq.evaluate(study, similarity=["exact", lambda keyword, label: sys.exit(0)])
    assert (len(results.summary), "SystemExit" in results.failures[0]["error"]) == (1, True)


def test_slips_in_a_table_of_queries_are_named(tmp_path, caplog):
    places, file = recoskq.Places([(1, 0)], [["cafe", "park"]], planar=True), tmp_path / "q.csv"
    file.write_text("id,x,y,keywords,relevant\na,0,0,cafe;park,caffe;cafe+park\n")
    assert recoskq.evaluate(data=places, queries=file, similarity="exact").summary[0]["precision"] == 0.5
    assert "'caffe'" in caplog.text
    file.write_text("id,x,y,keywords\na,0,0,cafe\na,0,0,park\n")
    with pytest.raises(recoskq.DataError, match="line 3: an earlier query has the id 'a'"):
        recoskq.evaluate(data=places, queries=file, similarity="exact")
