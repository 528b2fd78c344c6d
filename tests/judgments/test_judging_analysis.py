"""The figures of a comparison, against numbers worked out on paper and simulated participants of known weights."""

import math
import types

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import minimize

import recoskq
from judged_town import WEIGHTS, write_study
from recoskq.judgments.agreement import agreement
from recoskq.judgments.analysis import Analysis
from recoskq.judgments.choice_model import ChoiceModel
from recoskq.judgments.experiment import read_experiment
from recoskq.judgments.fitting import fit
from recoskq.judgments.intervals import Clusters
from recoskq.judgments.preparing import prepare
from recoskq.judgments.records import Choice, Comparison, Group, Rating
from recoskq.judgments.simulation import Crowd
from recoskq.judgments.terminal import as_text


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return write_study(tmp_path_factory.mktemp("study"))


@pytest.fixture(scope="module")
def comparison(study):
    return prepare(read_experiment(study))


def test_groups_are_the_configurations_answers_and_are_priced_as_the_search_prices_them(study, comparison):
    engine = recoskq.Engine(study.with_name("places.csv"), planar=True, similarity=f"{study.parent}/zeta.py:by_stars")
    for group in comparison.groups[:30]:
        query = comparison.queries[group.query]
        at = {"x": query["position"][0], "y": query["position"][1], "min_similarity": 0.1}
        for name in group.configurations:
            answer = engine.search(query["wishes"], weights=WEIGHTS[name.removeprefix("weights=")], **at)
            assert {(match.keyword, match.place.id) for match in answer.matches} == set(group.stops)
            assert group.prices[f"type1 · {name}"] == pytest.approx(answer.cost)
            assert group.parts["type1"] == pytest.approx(answer.parts)
        pinned = [recoskq.Wish(wish, place=place) for wish, place in group.stops]
        for cost in ("type2", "type3", "type4:phi1=1,phi2=1", "route"):
            assert group.prices[cost] == pytest.approx(engine.search(pinned, cost=cost, **at).cost)
    pairs = [[comparison.groups[id_] for id_ in pair] for pair in comparison.pairs]
    assert all(one.query == other.query and set(one.stops) != set(other.stops) for one, other in pairs)


def prepared(tmp_path, **settings):
    """A comparison for one query, by a lake with a tearoom at 1 and a cafe at (2, 2)."""
    (tmp_path / "queries.csv").write_text("id,x,y,keywords\nq,0,0,cafe;lake")
    places = recoskq.Places([(1, 0), (2, 2), (0, 1)], [["tearoom"], ["cafe"], ["lake"]], planar=True)
    return prepare(read_experiment({"data": places, "queries": tmp_path / "queries.csv", "planar": True, **settings}))


def strict(keyword, label):
    return float(keyword == label) or 0.2 * ((keyword, label) == ("cafe", "tearoom"))


def lax(keyword, label):
    return float(keyword == label or (keyword, label) == ("cafe", "tearoom"))


def test_all_groups_are_measured_by_the_first_similarity_and_distance(tmp_path):
    groups = prepared(tmp_path, similarity=[strict, lax], distance=["manhattan", "euclidean"]).groups
    assert [group.parts["type1"] for group in groups] == [[4, 3, 0], [1, 2, pytest.approx(0.4)]]
    assert [(group.shown["length"], len(group.configurations)) for group in groups] == [(4, 2), (3, 2)]


def test_an_answer_with_no_place_is_shown_but_not_priced(tmp_path):
    some, none = prepared(tmp_path, similarity={"some": strict, "none": lambda keyword, label: 0.0}).groups
    assert (none.shown["unserved"], none.prices, some.compares_with(none)) == (["cafe", "lake"], {}, False)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "2 to 32 configurations"),
        ({"solver": ["exact", "brute-force"]}, "nothing to choose between"),
        ({"experiments": {"one": {}, "other": {}}}, "--only: one, other"),
        ({"cost": ["type1", "type9"]}, "'type9'"),
    ],
)
def test_a_study_that_people_cannot_judge_is_refused(tmp_path, settings, message):
    with pytest.raises(recoskq.RecoskqError, match=message):
        prepared(tmp_path, similarity=strict, **settings)


def test_alpha_is_that_of_krippendorffs_own_example():
    """Four observers on twelve units, in "Computing Krippendorff's Alpha-Reliability" (2011)."""
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    values = [(str(unit), unit, int(value)) for row in observers for unit, value in enumerate(row) if value != "."]
    nominal, interval = (agreement(values, graded=graded, seed=0) for graded in (False, True))
    assert (nominal.items, round(nominal.alpha.value, 3), round(interval.alpha.value, 3)) == (11, 0.743, 0.849)
    assert nominal.alpha.low < nominal.alpha.value < nominal.alpha.high


def group(query, configurations, place, price=0.0):
    shown = {"stops": [{"id": place, "wishes": ["w"]}], "unserved": []}
    return Group(query, list(configurations), shown, {"type1": price}, {})


def test_preferences_predictions_and_grades_by_hand():
    groups = [group("q", "ab", "p", 1), group("q", "c", "r", 2), group("s", "a", "p", 2), group("s", "bc", "t", 1)]
    about = {"settings": dict.fromkeys("abc"), "seed": 0}
    said = [(1, 0, 1.0, False), (2, 0, 1.0, False), (1, 1, 1.0, False), (2, 1, 0.5, False), (3, 1, 0.0, True)]
    choices = [Choice(who, pair, *groups[2 * pair :][:2], share, True, aimed, None) for who, pair, share, aimed in said]
    ratings = [Rating(1, "q", "w", "p", 3), Rating(1, "s", "w", "t", 0), Rating(2, "s", "w", "p", 2)]
    analysis = Analysis(Comparison(about, {}, groups, [(0, 1), (2, 3)]), choices, ratings)
    rows = [(row.configuration, row.share.value, row.grade.value) for row in analysis.preferences]
    assert rows == [("a", 5 / 6, 2.5), ("b", 2.5 / 4, 1.5), ("c", 0.5 / 6, 0.0)]
    duels = [(duel.configuration + duel.rival, duel.queries, duel.share.value) for duel in analysis.duels]
    assert duels == [("ab", 1, 0.75), ("ac", 2, 3.5 / 4), ("bc", 1, 1.0)]
    assert (analysis.predictions[0].accuracy.value, analysis.agreements["choices"].same.value) == (2 / 3, 0.5)


def test_the_interval_of_a_share_allows_for_participants_and_queries_that_differ():
    random = np.random.default_rng(0)
    judged = [Rating(who, str(query), "", "", 0) for who in range(15) for query in random.permutation(40)[:20]]
    who, query = np.array([(each.participant, int(each.query)) for each in judged]).T
    clusters, own, naive = Clusters(judged), [], []
    for _ in range(300):
        wins = random.normal(size=15)[who] + random.normal(size=40)[query] + random.normal(size=300) > 0
        _, low, high = clusters.share(wins.astype(float), np.ones(300))
        own.append(low <= 0.5 <= high)
        naive.append(abs(wins.mean() - 0.5) <= 1.96 * 0.5 / math.sqrt(300))
    assert np.mean(naive) < 0.7 < 0.92 <= np.mean(own) <= 0.99


def test_independent_judgments_get_wilsons_interval():
    clusters = Clusters([Rating(number, str(number), "", "", 0) for number in range(2000)])
    wilson = stats.binomtest(1500, 2000).proportion_ci(method="wilson")
    assert clusters.share((np.arange(2000) < 1500) * 1.0, np.ones(2000))[1:] == pytest.approx(wilson, abs=1e-4)


def test_the_model_is_the_likeliest_although_some_choices_are_lapses():
    random = np.random.default_rng(0)
    savings = random.normal(size=(5000, 3)) * [3.0, 1.5, 0.6]
    shares = (random.random(5000) < ChoiceModel(np.array([2.0, 1.0, 7.0]), 0.2).chances(savings)) * 1.0
    model = ChoiceModel.fitted(savings, shares)

    def loss(values):
        return ChoiceModel(values[:3], values[3]).losses(savings, shares).sum()

    assert loss(np.append(*model)) < minimize(loss, [2, 1, 7, 0.2], method="Nelder-Mead").fun + 0.1
    assert (*model.weights, model.lapses) == pytest.approx([0.2, 0.1, 0.7, 0.2], abs=0.04)


@pytest.mark.parametrize("aim", ["preferences", "weights"])
@pytest.mark.parametrize("weights", [(0.6, 0.1, 0.3), (0.15, 0.25, 0.6), (0.5, 0.0, 0.5)])
def test_the_fit_recovers_the_weights_of_simulated_participants_from_300_choices(comparison, weights, aim):
    analysis = Crowd(weights, aim=aim).judge(comparison)
    found = fit("type1", analysis.priced, 0)
    assert (len(analysis.choices), found.is_better) == (300, True)
    assert [weight.value for weight in found.weights] == pytest.approx(weights, abs=0.05)


def test_targeted_pairs_narrow_the_intervals(comparison):
    drawn, targeted = (Crowd((3, 1, 2), noise=0.03, aim=aim).judge(comparison) for aim in ("preferences", "weights"))
    widths = [sum(high - low for _, low, high in each.fits[0].weights) for each in (drawn, targeted)]
    assert widths[1] < 0.8 * widths[0]
    assert 100 < sum(choice.targeted for choice in targeted.choices) <= 150


def test_choices_made_at_random_recommend_nothing(comparison):
    text = as_text(Crowd((8, 1, 1), noise=10).judge(comparison))
    assert "--weights" not in text
    assert "not clearly preferred" in text


def test_a_part_that_never_differs_gets_no_weight(comparison):
    groups = [
        each._replace(parts={cost: [*parts[:2], 0.0] for cost, parts in each.parts.items()})
        for each in comparison.groups
    ]
    analysis = Crowd((3, 1, 1)).judge(comparison._replace(groups=groups))
    found = analysis.fits[0]
    assert "hardly differ in their semantic part" in as_text(analysis)
    assert [weight.value for weight in found.weights] == [
        pytest.approx(0.75, abs=0.05),
        pytest.approx(0.25, abs=0.05),
        None,
    ]
    assert found.flag.endswith(",0.33")


def test_no_choice_is_predicted_from_its_own_query(comparison, monkeypatch):
    # Random parts tell which pair a row of savings is of.
    random = np.random.default_rng(0)
    groups = [each._replace(parts={"type1": random.random(3).tolist()}) for each in comparison.groups]
    choices, trained_on = Crowd((3, 1, 1)).judge(comparison._replace(groups=groups)).priced, []
    fitted = ChoiceModel.fitted
    monkeypatch.setattr(ChoiceModel, "fitted", lambda *given: trained_on.append(given[0]) or fitted(*given))
    fit("type1", choices, 0)
    rows = [tuple(choice.first.savings(choice.second, "type1")) for choice in choices]
    held = [
        {choice.query for choice, row in zip(choices, rows, strict=True) if row not in seen}
        for seen in ({*map(tuple, each.tolist())} for each in trained_on[1:6])
    ]
    assert sorted(query for fold in held for query in fold) == sorted({choice.query for choice in choices})
    assert [len(each) for each in trained_on[1:6]] == [sum(each.query not in fold for each in choices) for fold in held]


@pytest.mark.parametrize("count", [0, 1, 2, 25])
def test_a_study_that_has_barely_begun_can_be_reported(comparison, count):
    choices = Crowd((1, 1, 1), participants=1, each=25).judge(comparison).choices[:count]
    text = as_text(Analysis(comparison, choices, []))
    assert (f"made {count} choice" in text, "nan" in text) == (True, False)


def test_an_interval_stays_within_the_values_that_its_mean_can_have():
    clusters = Clusters([types.SimpleNamespace(participant=each % 2, query=str(each)) for each in range(6)])
    losses, weights = np.array([0.0, 0, 0, 0, 0, 3]), np.ones(6)
    assert clusters.mean(losses, weights).low < 0
    assert clusters.mean(losses, weights, 0, 3) == (0.5, 0, 3)
