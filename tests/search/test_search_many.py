"""`search_many` and the short way of a plain query give the answers of the general steps."""

import random

import numpy as np
import pandas as pd
import pytest

import recoskq
from conftest import planar_engine
from oracle import every_cost, random_case
from recoskq.many import searching
from recoskq_solvers import search

AT = {"lat": 60.1699, "lon": 24.9384}
STREET = (0, 0, "cafe"), (3, 0, "bar"), (10, 0, "cafe", "bar"), (20, 0, "park")


class StepByStep:
    """A bundled solver without its `solve_batch`."""

    def __init__(self, solver):
        self.solve, self.is_quick = solver.solve, solver.is_quick


def assert_columns_agree(answers):
    columns, matches = pd.DataFrame(answers.columns), pd.DataFrame(answers.match_columns)
    expected = []
    for row, answer in zip(columns.itertuples(), answers, strict=True):
        assert (row.status, row.unmatched) == (answer.status, ";".join(each.keyword for each in answer.unmatched))
        numbers = [answer.cost, answer.lower_bound, *answer.parts] if answer.parts else [np.nan] * 5
        np.testing.assert_array_equal([row.cost, row.lower_bound, row.reach, row.spread, row.semantic], numbers)
        for match in answer.matches:
            place = match.place
            expected.append(
                (row.id, match.keyword, place.id, place.name or "", *place.position.values(), match.distance)
            )
    assert list(matches.itertuples(index=False, name=None)) == expected


@pytest.mark.parametrize("solver", [search.Exact, search.Greedy])
@pytest.mark.parametrize("centre", [None, (60.0, 25.0, 0.008)])
def test_both_ways_give_the_same_answers(solver, centre):
    for seed in range(6):
        case, rng = random_case(seed, places=(20, 120), keywords=(3, 7), terms=14, centre=centre), random.Random(seed)
        short, general = case.engine(solver=solver()), case.engine(solver=StepByStep(solver()))
        axes, unit = (("x", "y"), 1.0) if case.planar else (("lat", "lon"), 400.0)
        rows = [
            {"keywords": rng.sample([*case.keywords, "nothing"], rng.randint(1, len(case.keywords)))}
            | dict(zip(axes, rng.choice([case.origin, *case.positions]), strict=True))
            for _ in range(6)
        ]
        for options in every_cost(seed, unit):
            options |= rng.choice([{}, {}, {"radius": 1.5 * unit}, {"exclude_terms": ["t1"]}, {"scale": 0.01 * unit}])
            expected = [general.search(**row, **options, min_similarity=0.3) for row in rows]
            assert [short.search(**row, **options, min_similarity=0.3) for row in rows] == expected
            assert list(short.search_many(rows, **options, min_similarity=0.3)) == expected


def test_plain_queries_never_reach_the_general_steps(monkeypatch):
    engine = planar_engine(*STREET)
    monkeypatch.setattr(search.Exact, "solve", None)
    assert engine.search(["cafe", "bar"], x=0, y=0, weights=(1, 1, 0)).cost == 3
    answers = engine.search_many([["cafe", "bar"], ["park", "zoo"]], x=[9, 0], y=0, weights=(1, 1, 0))
    assert answers.columns["cost"].tolist() == [0.5, 10]
    assert answers.columns["unmatched"].tolist() == ["", "zoo"]
    assert answers.match_columns["id"].tolist() == ["3", "3", "4"]
    assert repr(answers) == "<Answers: 2 queries, 2 optimal>"


@pytest.mark.parametrize("budget", [1, 40, 100_000])
def test_threads_and_queries_that_the_batch_leaves_change_no_answer(budget, monkeypatch):
    case = random_case(1, places=(150, 150), keywords=(6, 6), terms=14)
    engine, (x, y) = case.engine(), np.array(case.positions[:40]).T
    wishes = [case.keywords[: 1 + number % 6] for number in range(40)]
    expected = [engine.search(own, x=a, y=b, min_similarity=0.3) for own, a, b in zip(wishes, x, y, strict=True)]
    monkeypatch.setattr(search, "_BUDGET", budget)
    monkeypatch.setattr(searching, "_AT_ONCE", 3)
    answers = engine.search_many(wishes, x=x, y=y, min_similarity=0.3, workers=3)
    assert list(answers) == expected
    assert_columns_agree(answers)


@pytest.mark.parametrize("options", [{}, {"top": 3}, {"distinct": True}, {"where": "wheelchair=yes"}])
def test_any_query_may_stand_among_plain_ones(helsinki, options):
    given = [
        ["cafe", "museum", "Cafe"],
        ["xyzzy"],
        [recoskq.Wish("bar", count=2), "park"],
        [{"keyword": "cafe", "where": "wheelchair=yes"}, "xyzzy"],
        helsinki.parse(["hotel", "bank"], radius=150),
        ("library",),
    ]
    answers = helsinki.search_many(given, **AT, **options)
    assert answers[:] == [helsinki.search(keywords, **AT, **options) for keywords in given]
    assert_columns_agree(answers)


@pytest.mark.parametrize("library", ["pandas", "polars", "pyarrow"])
@pytest.mark.parametrize(
    "keywords", [["cafe; museum", "bar:count=2", "park"], [["cafe", "museum"], ["bar", "pub"], ["park"]]]
)
def test_a_frame_is_read_like_the_file_of_a_batch(helsinki, library, keywords):
    module = pytest.importorskip(library)
    columns = {"ID": ["a", "b", "c"], "Keywords": keywords, "Latitude": [60.17] * 3, "lng": [24.94, 24.945, 24.95]}
    answers = helsinki.search_many(module.table(columns) if library == "pyarrow" else module.DataFrame(columns))
    assert answers.match_columns["query"].tolist() == ["a", "a", "b", "b", "c"]
    assert answers[-1] == helsinki.search(["park"], lat=60.17, lon=24.95)
    assert_columns_agree(answers)


def test_each_row_has_a_name_or_coordinates(helsinki):
    frame = pd.DataFrame([{"keywords": ["cafe"], "at": "Kiasma"}, {"keywords": ["cafe"], **AT}])
    assert helsinki.search_many(frame)[:] == [helsinki.search(["cafe"], at="Kiasma"), helsinki.search(["cafe"], **AT)]


def test_answers_are_those_of_the_places_as_they_were():
    engine = planar_engine(*STREET)
    with engine.changes() as changes:
        changes.add("new", ["cafe"], x=5, y=0, name="Nook")
        changes.remove("2")
    answers = engine.search_many([["cafe"], ["bar"]], x=4, y=0)
    with engine.changes() as changes:
        changes.remove("new")
    assert answers.match_columns["id"].tolist() == ["new", "3"]
    assert answers.match_columns["name"].tolist() == ["Nook", ""]
    assert_columns_agree(answers)


def test_a_bad_query_is_named_or_kept(helsinki):
    frame = pd.DataFrame(
        {
            "keywords": [["cafe"], None, ["cafe"], ["cafe"]],
            "lat": [60.17, 60.17, None, 24.94],
            "lon": [24.94] * 3 + [60.17],
        }
    )
    with pytest.raises(recoskq.QueryError, match=r"In the query 1: There are no keywords.*keep_errors"):
        helsinki.search_many(frame)
    answers = helsinki.search_many(frame, keep_errors=True)
    assert answers.columns["status"].tolist() == ["optimal", "error", "error", "error"]
    assert np.isnan(answers.columns["cost"][1:]).all()
    assert answers.match_columns["query"].tolist() == [0]
    assert "the latitude nan" in str(answers.errors[2])
    with pytest.raises(recoskq.QueryError, match="looks swapped"):
        answers[3]


@pytest.mark.parametrize(
    ("queries", "arguments", "message"),
    [
        ("cafe", AT, "For one query, use search"),
        ([["cafe"]], {}, "no position. Give lat and lon"),
        ([["cafe"]], {"lat": [60, 61], "lon": 25}, "1 queries, but lat has 2"),
        ({"wishes": [["cafe"]]}, AT, "no column keywords, only 'wishes'"),
        ({"keywords": "cafe"}, AT, "must be a column"),
        ([["cafe"]], AT | {"workers": 0}, "workers=0"),
        ([["cafe"]], AT | {"colour": 0, "keep_errors": True}, "no option 'colour'"),
    ],
)
def test_bad_arguments_are_named(helsinki, queries, arguments, message):
    with pytest.raises(recoskq.QueryError, match=message):
        helsinki.search_many(queries, **arguments)


def test_no_queries_give_empty_columns_and_a_column_of_options_is_reported(helsinki, caplog):
    answers = helsinki.search_many(pd.DataFrame({"keywords": [], "radius": []}), **AT)
    assert (len(answers), len(answers.columns["cost"]), len(answers.match_columns["id"])) == (0, 0, 0)
    assert "ignored the columns radius" in caplog.text


@pytest.mark.parametrize("similarity", ["exact", "hybrid:model=none"])
def test_simple_keywords_get_the_answers_of_the_general_matching(similarity, monkeypatch):
    asked = [["cafe", "Museum", "cuisine=sushi"], [" park ", "BAR"], ["cafe", "Cafe"], ["cafe", "zzz"], ["bar, pub"]]
    short = [recoskq.Engine("helsinki", similarity=similarity).search(keywords, **AT) for keywords in asked]
    monkeypatch.setattr("recoskq.matching.simple_keywords.SimpleKeywords.match", lambda *_: None)
    engine = recoskq.Engine("helsinki", similarity=similarity)
    assert [answer.to_dict() for answer in short] == [engine.search(keywords, **AT).to_dict() for keywords in asked]


def test_an_option_that_the_cost_ignores_is_named_as_in_a_single_search():
    engine, options = planar_engine(*STREET), {"x": 0, "y": 0, "cost": "type1", "end": "start"}
    (warning,) = engine.search_many([["cafe"]], **options)[0].warnings
    assert "plans no trip" in warning and [warning] == engine.search(["cafe"], **options).warnings


def test_the_columns_log_the_warnings_that_they_cannot_hold(helsinki, caplog):
    answers = helsinki.search_many([["cafe"], ["bar"]], **AT, where={"wheelchar": "yes"})
    assert list(answers.columns["status"]) == ["no_match"] * 2
    assert any("In 2 of 2 queries" in message and "wheelchar" in message for message in caplog.messages)
