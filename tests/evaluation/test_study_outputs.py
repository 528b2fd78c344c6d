"""Graded ground truth, the verdict on a study, and the files that go into a paper."""

import math
import random
import shutil
import subprocess
import types

import pytest

import recoskq
from recoskq.evaluation import terminal
from recoskq.evaluation.best import choose_best
from recoskq.evaluation.file_names import stems
from recoskq.evaluation.latex import as_latex
from recoskq.evaluation.queries import read_queries
from recoskq.evaluation.tables import Cell, Table, tables_of

CAFES = recoskq.Places(
    [(1, 0), (2, 0), (3, 0), (4, 0), (5, 0)],
    [["cafe"], ["cafe"], ["cafe", "vegan"], ["bar"], ["x^2", "@home"]],
    ids=["a", "b b", "c", "d", "e"],
    names=["Corner", "Bean", "Leaf", "Bean", None],
    planar=True,
)
AWKWARD = r"[a]_$x$ 50% & <b> #1 \input{~^} -- é"


def queries(folder, *rows):
    (folder / "q.csv").write_text("\n".join(["x,y,keywords,relevant", *rows]))
    return folder / "q.csv"


def initial(keyword, label):
    return float(keyword[0] == label[0])


@pytest.mark.parametrize(
    ("relevant", "grades"),
    [
        ("@c", [0, 0, 1, 0, 0]),
        ("@b b^3 | @leaf ^ 2", [0, 3, 2, 0, 0]),
        ("@Bean^2", [0, 2, 0, 2, 0]),
        ("cafe|cafe + vegan^3|bar^2", [1, 1, 3, 2, 0]),
        ("cafe^2|@a^0|@c", [0, 2, 1, 0, 0]),
        ("place:c^2|place: Corner", [1, 0, 2, 0, 0]),
        ("x^2", [0, 0, 0, 0, 1]),
        ("@home^4", [0, 0, 0, 0, 4]),
        ("bar|@d^0|@nowhere|@", [0, 0, 0, 0, 0]),
    ],
)
def test_places_and_terms_have_grades(tmp_path, relevant, grades):
    truth = read_queries(queries(tmp_path, f"0,0,coffee,{relevant}"), CAFES)[0].truths["coffee"]
    assert list(map(truth.grade, CAFES)) == grades
    assert truth.ideal(2) == sorted(filter(None, grades), reverse=True)[:2]
    assert truth.answerable == any(grades)


@pytest.mark.parametrize("grade", ["high", "1.5", "-1", "101", ""])
def test_a_bad_grade_is_refused(tmp_path, grade):
    with pytest.raises(recoskq.DataError, match=r"line 2: the grade in 'cafe\^.*from 0 to 100"):
        read_queries(queries(tmp_path, f"0,0,coffee,cafe^{grade}"), CAFES)


def test_ndcg_is_as_worked_out_on_paper(tmp_path):
    table = queries(tmp_path, "0,0,cafe,@b b^3|@c|bar^2", "0,0,pub,bar", "0,0,zoo,-")
    results = recoskq.evaluate(data=CAFES, queries=table, similarity="exact", depth=3)
    # The cafes come nearest first, with the grades 0, 3 and 1. The pub is missed, and the zoo does not count.
    cafe = (3 / math.log2(3) + 1 / 2) / (3 + 2 / math.log2(3) + 1 / 2)
    assert [row["ndcg"] for row in results.keywords] == [pytest.approx(cafe), 0, None]
    assert (results.summary[0]["ndcg"], results.summary[0]["precision"]) == (pytest.approx(cafe / 2), 0)


@pytest.mark.parametrize("is_pooled", [False, True])
def test_ir_measures_finds_the_same_figures_in_the_trec_files(tmp_path, monkeypatch, is_pooled):
    ir = pytest.importorskip("ir_measures")
    if is_pooled:
        monkeypatch.setattr("recoskq.evaluation.trec.MOST_JUDGMENTS", 10)
    rng, terms = random.Random(0), ["cafe", "car", "bar", "bank", "park", "pub"]
    ids = [f"place {number}%" for number in range(60)]
    positions = [(rng.random(), rng.random()) for _ in ids]
    places = recoskq.Places(positions, [rng.sample(terms, rng.randint(1, 2)) for _ in ids], ids=ids, planar=True)

    def relevant():
        named = [f"@{id_}^{rng.randint(0, 3)}" for id_ in rng.sample(ids, 5)]
        return "-" if rng.random() < 0.2 else "|".join([f"{rng.choice(terms)}^{rng.randint(0, 2)}", *named])

    wishes = (";".join(rng.sample([*terms, "coffee", "zoo"], 2)) for _ in range(40))
    table = queries(tmp_path, *(f"{rng.random()},{rng.random()},{each},{relevant()};{relevant()}" for each in wishes))
    results = recoskq.evaluate(data=places, queries=table, similarity=initial, output=tmp_path, workers=1)
    qrels = list(ir.read_trec_qrels(str(tmp_path / "trec/study/qrels.txt")))
    run = list(ir.read_trec_run(str(tmp_path / "trec/study/initial.run")))
    (ours,), theirs = results.summary, ir.calc_aggregate([ir.nDCG @ 5, ir.Success @ 1], qrels, run)
    assert 0 < ours["ndcg"] == pytest.approx(theirs[ir.nDCG @ 5])
    assert 0 < ours["recall"] == pytest.approx(theirs[ir.Success @ 1])
    right = sum(each.value for each in ir.iter_calc([ir.P @ 1], qrels, run))
    assert ours["precision"] == pytest.approx(right / len({line.query_id for line in run}))
    by_topic = {each.query_id: each.value for each in ir.iter_calc([ir.nDCG @ 5], qrels, run)}
    topics = [line.split("\t")[0] for line in (tmp_path / "trec/study/topics.tsv").read_text().splitlines()]
    assert [row["ndcg"] for row in results.keywords] == pytest.approx([by_topic.get(topic) for topic in topics])
    assert (len(qrels) <= 10 * len(by_topic)) == is_pooled


@pytest.fixture
def settings(tmp_path):
    """`initial` also understands "coffee", and `twin` is just as good."""
    rows = [f"{number},1,coffee;bar,cafe;bar" for number in range(30)]
    similarity = {"exact": "exact", AWKWARD: initial, "twin": initial}
    return {"data": CAFES, "queries": queries(tmp_path, *rows), "similarity": similarity, "workers": 1, "depth": 1}


def test_configurations_with_the_same_value_are_tied_for_best(settings):
    results = recoskq.evaluate(**settings)
    assert [row["best"] for row in results.summary] == [False, True, True]
    assert f"Tied for best: {AWKWARD} and twin, with the highest F1, clearly ahead of every other." in repr(results)
    assert [row[0].is_bold for row in tables_of(results.findings[0])["quality"].rows] == [False, True, True]
    assert "No configuration is better" in repr(recoskq.evaluate(**settings, best_by="precision"))


def test_the_best_is_named_with_those_that_it_does_not_clearly_beat(settings, tmp_path):
    queries(tmp_path, "0,1,coffee,cafe", *["0,1,bar,bar"] * 30)
    results = recoskq.evaluate(**settings | {"similarity": ["exact", initial]})
    assert "Best: initial, with the highest F1, but not clearly ahead of any other." in repr(results)


class Farthest:
    def solve(self, problem):
        matches = map(problem.matches, range(problem.keywords))
        return recoskq.Solution([[int(rows[distances.argmax()]) for rows, distances, _ in matches]], False)


def test_the_figures_show_the_ratio_and_hide_no_configuration(settings, tmp_path):
    queries(tmp_path, *(f"{number / 10},0,cafe,@a" for number in range(5)))
    solvers = {"exact": "exact", "greedy": "greedy", "far": Farthest()}
    results = recoskq.evaluate(**settings | {"similarity": "exact", "solver": solvers})
    figures = results.figures()
    assert [text.get_text() for text in figures["study-tradeoff"].legends[0].texts] == ["exact\n= greedy", "far"]
    _, means, worst = (list(line.get_xdata()) for line in figures["study-ratio"].axes[0].lines)
    ratios = [(3 - number / 10) / (1 - number / 10) for number in range(5)]
    assert (means, worst) == (pytest.approx([1, 1, sum(ratios) / 5]), pytest.approx([1, 1, max(ratios)]))


def test_no_configuration_pays_for_what_the_process_does_once(settings, monkeypatch):
    clock, remembered = [0.0], set()

    def slow(keyword, label):
        """A keyword costs each engine 1 ms a label, and the process a second more."""
        clock[0] += 0.001 + (keyword not in remembered)
        remembered.add(keyword)
        return initial(keyword, label)

    monkeypatch.setattr("recoskq.evaluation.searcher.time", types.SimpleNamespace(perf_counter=lambda: clock[0]))
    queries(settings["queries"].parent, *(f"0,0,c{letter},cafe" for letter in "uvwxyz"))
    results = recoskq.evaluate(**settings | {"similarity": slow, "solver": ["exact", "greedy"]})
    assert [row["first_ms"] for row in results.rows] == pytest.approx([len(CAFES.vocabulary)] * 12)


def test_only_slips_in_the_ground_truth_are_warned_of(tmp_path, caplog):
    read_queries(queries(tmp_path, "0,0,cafe,cafe|zoo|amenity=sauna"), CAFES)
    read_queries(queries(tmp_path, "0,0,cafe,@Cornerr|caffe"), CAFES, with_truths=False)
    assert not caplog.text
    read_queries(queries(tmp_path, "0,0,cafe,@Cornerr|caffe|Leaf|@node/1|zoo"), CAFES)
    assert caplog.messages[0].endswith(
        "'@Cornerr' (did you mean '@Corner'?), 'caffe' (did you mean 'cafe'?), 'Leaf' (did you mean '@Leaf'?), "
        "'@node/1'."
    )


def test_a_number_that_rounds_to_zero_has_no_sign():
    assert [terminal.number(value, 2, "+") for value in (-0.001, 0.001, -0.01, 0.01)] == [
        "0.00",
        "0.00",
        "-0.01",
        "+0.01",
    ]


def test_solvers_are_judged_by_their_ratio_and_weights_by_their_route(settings):
    class First:
        def solve(self, problem):
            return recoskq.Solution([problem.any_group()], False)

    def best(**varied):
        return recoskq.evaluate(**settings | {"similarity": initial} | varied).record["experiments"][0]["best"]

    assert best(solver=[First(), "exact"]) == {"configuration": "exact", "metric": "ratio", "tied": [], "undecided": []}
    settings["queries"].write_text("x,y,keywords\n" + "5,0,coffee;bar\n0,1,bar;coffee\n" * 9)
    settings["data"] = recoskq.Places([(0, 0), (1, 0), (50, 0)], [["cafe"], ["bar"], ["cafe", "bar"]], planar=True)
    assert best(weights=[[0, 1, 0], [1, 1, 0]]) == {
        "configuration": "weights=1,1,0",
        "metric": "route",
        "tied": [],
        "undecided": [],
    }


def test_a_small_lead_in_time_is_not_called_clear():
    summary = [{"configuration": name, "ms_p50": ms} for name, ms in (("a", 1.4), ("b", 1.0), ("c", 1.6))]
    assert choose_best(summary, ["ms"], None) == {"configuration": "b", "metric": "ms", "tied": [], "undecided": ["a"]}
    assert choose_best(summary[:2], ["ratio", "ms"], lambda *_: {"difference": 0.0}) is None


def test_any_two_configurations_are_compared(settings, monkeypatch):
    crossed = settings | {"similarity": ["exact", initial], "cost": ["type1", "type2"]}
    pair = "initial · type1", "exact · type2"
    listed = [row for row in recoskq.evaluate(**crossed).comparisons if (row["configuration"], row["baseline"]) == pair]
    assert next(row["difference"] for row in listed if row["metric"] == "recall") == 0.5
    monkeypatch.setattr("recoskq.evaluation.results.ALL_PAIRS_UP_TO", 2)
    results = recoskq.evaluate(**crossed)
    assert results.compare(*pair)[:5] == listed[:5]
    with pytest.raises(recoskq.SpecError, match=r"no results of 'other'\. Choose from: exact · type1"):
        results.compare("other", pair[0])


def test_the_caveats_follow_the_ground_truth(tmp_path):
    table = queries(tmp_path, "0,0,cafe,@a|@gone", "0,0,bar,")
    results = recoskq.evaluate(data=CAFES, queries=table, similarity="exact", caveats="One <judge>.", output=tmp_path)
    for name in ("report.html", "run.json", "tables/study-quality.tex"):
        text = (tmp_path / name).read_text("utf-8")
        assert all(part in text for part in ("judge", "1 of the 2", "nobody judged", "@gone", "fewer than 30"))
    assert "Caveat: One <judge>." in repr(results)
    bundled = recoskq.evaluate(data="helsinki", queries="helsinki", similarity="exact", depth=1)
    assert "model-labelled" in bundled.html()


def test_an_optional_configuration_may_fail(tmp_path, cli):
    (tmp_path / "p.csv").write_text("x,y,keywords\n1,0,cafe\n")
    queries(tmp_path, "0,0,cafe,cafe")
    study = 'data = "p.csv"\nqueries = "q.csv"\nplanar = true\nsimilarity = {a = "exact", b = "gone"}\noptional = "b"'
    (tmp_path / "s.toml").write_text(study)
    status, _, errors = cli("evaluate", tmp_path / "s.toml", "--workers", "1")
    assert (status, "Left out: b" in errors) == (0, True)


def test_the_files_for_a_paper(settings, tmp_path):
    out = tmp_path / "out"
    recoskq.evaluate(**settings, output=out)
    assert sorted(file.name for file in (out / "figures").iterdir()) == [
        f"study-{kind}.{format_}" for kind in ("quality", "times") for format_ in ("pdf", "svg")
    ]
    pdf, page = (out / "figures/study-quality.pdf").read_bytes(), (out / "report.html").read_text("utf-8")
    assert (b"/FontFile2" in pdf, b"/Type3" in pdf) == (True, False)
    assert "[a]_$x$ 50% &amp; &lt;b&gt;" in (out / "figures/study-quality.svg").read_text("utf-8")
    assert (page.count("<svg"), "<b>" in page) == (2, False)
    assert r"exact & 1.000 & 0.500 & 0.667 & 0.500 & 0.500 \\" in (out / "tables/study-quality.tex").read_text("utf-8")
    if shutil.which("pdflatex"):
        inputs = "".join(rf"\input{{tables/{file.name}}}" for file in (out / "tables").iterdir())
        figure = r"\includegraphics{figures/study-quality.pdf}"
        preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
        (out / "paper.tex").write_text(preamble + inputs + figure + r"\end{document}")
        subprocess.run(["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper"], cwd=out, check=True)

    # A later run removes what is outdated, and neither removes nor overwrites the user's work.
    (out / "tables/mine.tex").write_text("mine")
    recoskq.evaluate(**settings | {"similarity": "exact"}, output=out)
    left = {file.name for folder in ("tables", "figures", "trec") for file in (out / folder).rglob("*.*")}
    tables = {f"study-{kind}.tex" for kind in ("quality", "groups", "times")}
    assert left == {*tables, "mine.tex", "topics.tsv", "qrels.txt", "exact.run"}
    (out / "tables/study-groups.tex").write_text("edited")
    with pytest.raises(recoskq.DataError, match="has been edited"):
        recoskq.evaluate(**settings, output=out)


def test_latex_keeps_text_as_text_and_splits_a_long_table():
    text = as_latex(Table("Title", "Note.", ["Name", "Value"], [[Cell(AWKWARD), Cell("-1", "-2 to 0")]] * 19), "S", "s")
    escaped = (
        r"{[}a{]}\_\$x\$ 50\% \& \textless{}b\textgreater{} \#1 "
        r"\textbackslash{}input\{\textasciitilde{}\textasciicircum{}\} -{}- é & $-$1 \\"
    )
    assert (text.count(escaped), text.count(r"\begin{table}"), text.count(r"\label")) == (19, 2, 1)


def test_files_get_plain_and_different_names():
    assert stems(["../A b", "a-b", "a b 2", "東京", "大阪"]) == ["a-b", "a-b-2", "a-b-2-2", "unnamed", "unnamed-2"]
