import math
import pickle
import textwrap
import types

import numpy as np
import pytest

import recoskq
from conftest import planar_engine, python
from recoskq.parts.specs import parse_spec


def plugin(name="mine", hook="recoskq_term_similarities", **factories):
    module = types.ModuleType(name)
    setattr(module, hook, recoskq.hookimpl(lambda: factories))
    return module


def same_initial(keyword, label):
    return float(keyword[0] == label[0])


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("exact", ("exact", {})),
        (" type4: phi1 = 1, phi2=inf ", ("type4", {"phi1": "1", "phi2": "inf"})),
        (r"x:file=C:\a,b.ttl,max-depth=2", ("x", {"file": r"C:\a,b.ttl", "max_depth": "2"})),
    ],
)
def test_specs(spec, expected):
    assert parse_spec(spec) == expected


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"index": "kd"}, "no index 'kd'. Choose from: irtree, rtree"),
        ({"index": "irtree:leaf=3"}, "no option 'leaf'. It takes none"),
        ({"similarity": "embedding:modle=x"}, "no option 'modle'. Its options are: model"),
        ({"similarity": "embedding:model=nope"}, "no model 'nope'. Choose from: all-MiniLM-L6-v2"),
        ({"solver": "exact:fast"}, "'fast' in 'exact:fast' is not an option"),
        ({"solver": "exact:a=1,a=2"}, "'a' twice"),
        ({"solver": 3}, "3 is not a usable solver"),
        ({"distance": "haversine"}, "On planar data, use 'euclidean'"),
    ],
)
def test_bad_parts_are_named(parts, message):
    with pytest.raises(recoskq.RecoskqError, match=message):
        planar_engine((0, 0, "a"), **parts)


def test_a_function_of_two_words_is_a_plugin_and_stays_with_its_engine():
    engine = planar_engine((0, 0, "zoo"), similarity="initial", plugins=[plugin(initial=same_initial)])
    assert engine.search(["zebra"], x=0, y=0).matches[0].how == "initial"
    assert "initial" not in recoskq.Registry().names("similarity")


def test_options_take_their_declared_types_and_a_part_can_obtain_another():
    def factory(*, parts, needed: int, ratio=0.5, loud: bool | None = None, text=None):
        return lambda keyword, label: (
            needed,
            ratio,
            loud,
            text,
            type(parts.create("similarity", "exact")).__name__,
        )

    registry = recoskq.Registry([plugin(made=factory)])
    assert registry.create("similarity", "made:needed=2,ratio=3,loud=false,text=7")("", "") == (
        2,
        3.0,
        False,
        "7",
        "Exact",
    )
    with pytest.raises(recoskq.SpecError, match=r"needed='x'.*a whole number"):
        registry.create("similarity", "made:needed=x")
    with pytest.raises(recoskq.SpecError, match="needs the option 'needed'"):
        registry.create("similarity", "made")


def test_a_name_claimed_twice_is_an_error_only_for_that_name():
    registry = recoskq.Registry([plugin("rival", exact=same_initial, initial=same_initial)])
    assert registry.create("similarity", "initial") is same_initial
    with pytest.raises(recoskq.PartError, match=r"recoskq_similarities \(recoskq\) and rival both claim"):
        registry.create("similarity", "exact")


def test_a_misspelt_hook_is_reported():
    registry = recoskq.Registry([plugin(hook="recoskq_similarity", initial=same_initial)])
    assert "no hook recoskq_similarity" in registry.failures["mine"]


def test_installed_plugins_are_listed_with_why_they_cannot_load(tmp_path):
    (tmp_path / "stranger-1.dist-info").mkdir()
    (tmp_path / "stranger-1.dist-info/METADATA").write_text("Name: stranger\nVersion: 1\n")
    (tmp_path / "stranger-1.dist-info/entry_points.txt").write_text("[recoskq]\na = broken\nb = needy\n")
    (tmp_path / "broken.py").write_text("raise RuntimeError('no licence key')")
    needy = """
        import recoskq

        @recoskq.requires("absent_library", install="pip install absent-library")
        def make(*, depth=3): ...

        @recoskq.hookimpl
        def recoskq_solvers():
            return {"needy": make}
    """
    (tmp_path / "needy.py").write_text(textwrap.dedent(needy))
    listing = python("-m", "recoskq", "plugins", PYTHONPATH=str(tmp_path)).stdout
    for expected in ("needy (stranger)", "depth=3", "pip install absent-library", "no licence key", "irtree"):
        assert expected in listing
    search = ("-m", "recoskq", "search", "cafe", "--data=helsinki", "--at=Ateneum", "--similarity=exact")
    assert python(*search, PYTHONPATH=str(tmp_path)).returncode == 0
    assert "no licence key" in python(*search, "--solver=broken", PYTHONPATH=str(tmp_path)).stderr


def test_a_distance_that_breaks_its_protocol_is_blamed():
    def too_short(origins, targets):
        return np.zeros(len(origins))

    too_short.lower_bound = 1
    for distance, message in (
        (too_short, "'too_short' gave 0.0"),
        (lambda a, b: 1.0, "one distance for each pair"),
    ):
        with pytest.raises(recoskq.PartError, match=message):
            planar_engine((5, 5, "a"), distance=distance).search(["a"], x=0, y=0)


@pytest.mark.parametrize("group", [[1], [99], [-1], [0, 0], [2**40], ["a"]])
@pytest.mark.parametrize("distance", ["euclidean", "manhattan"])
def test_a_solver_that_returns_a_wrong_place_is_blamed(group, distance):
    class Wayward:
        def solve(self, problem):
            return recoskq.Solution([group], optimal=True)

    with pytest.raises(recoskq.PartError, match="Wayward"):
        planar_engine((0, 0, "a"), (1, 1, "b"), solver=Wayward(), distance=distance).search(["a"], x=0, y=0)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"distance": math.dist}, r"'dist' failed.*\(n, 2\)"),
        ({"similarity": lambda _, label: label.txt}, "failed on 'a'"),
        ({"similarity": types.SimpleNamespace(prepare=abs)}, "similarity .* failed to prepare"),
        ({"distance": types.SimpleNamespace(prepare=abs)}, "distance .* failed to prepare"),
        ({"solver": types.SimpleNamespace(solve=abs, is_quick=True), "distance": "manhattan"}, "solver .* failed"),
        ({"solver": types.SimpleNamespace(solve=lambda _: recoskq.Solution([0], True))}, r"Solution\(\[group\]"),
        ({"solver": types.SimpleNamespace(solve=lambda problem: problem.candidates("a"))}, "keyword 'a'. Give 0 to 0"),
    ],
)
def test_a_part_that_crashes_is_named(parts, message):
    with pytest.raises(recoskq.PartError, match=message):
        planar_engine((5, 5, "a"), **parts).search(["a"], x=0, y=0)


def test_a_plugin_with_no_marked_hook_is_reported():
    assert "@recoskq.hookimpl" in recoskq.Registry([types.ModuleType("mine")]).failures["mine"]


class FaultyIndex:
    def __init__(self, **faults):
        self.faults = faults

    def build(self, places):
        lookup = recoskq.Registry().create("index", "irtree").build(places)
        return types.SimpleNamespace(**{"nearest": lookup.nearest, "within": lookup.within, **self.faults})


@pytest.mark.parametrize(
    ("faults", "message"),
    [
        ({"nearest": lambda *_: [2]}, r"asked for nearest\(0, .*gave \[2\]"),
        ({"nearest": lambda *_: [-1]}, "rows of that term's places"),
        ({"nearest": lambda *_: []}, "gave 0 places"),
        ({"nearest": lambda *_: None}, "must return an array of rows"),
        ({"within": lambda *_: [0.5]}, "must return an array of rows"),
        ({"within": lambda *_: [0, 0]}, "once each"),
        ({"within": lambda *_: []}, "left out of `within`"),
        ({"block": (1, 2)}, "faulty block"),
    ],
)
def test_an_index_that_breaks_its_protocol_is_blamed(faults, message):
    with pytest.raises(recoskq.PartError, match=f"'FaultyIndex'.*{message}"):
        planar_engine((1, 0, "a"), (2, 0, "a"), (3, 0, "b"), index=FaultyIndex(**faults)).search(["a"], x=0, y=0)


@pytest.mark.parametrize(
    ("solution", "top", "message"),
    [
        (None, 1, "must return a recoskq.Solution"),
        (recoskq.Solution([], True), 1, "found no group"),
        (recoskq.Solution([[1]], True), 1, "claims optimal"),
        (recoskq.Solution([[0]], False, 5.0), 1, "gives the lower bound 5.0"),
        (recoskq.Solution([[0], [0]], False), 2, "same group twice"),
    ],
)
def test_a_solver_whose_claims_the_engine_can_refute_is_blamed(solution, top, message):
    solver = types.SimpleNamespace(solve=lambda problem: solution, __name__="mine")
    with pytest.raises(recoskq.PartError, match=f"'mine'.*{message}"):
        planar_engine((1, 0, "a"), (2, 0, "a"), (3, 0, "a"), solver=solver).search(["a"], x=0, y=0, top=top)


def test_groups_are_ranked_by_their_true_costs():
    solver = types.SimpleNamespace(solve=lambda problem: recoskq.Solution([[2], [0], [1]], False))
    answer = planar_engine((1, 0, "a"), (2, 0, "a"), (3, 0, "a"), solver=solver).search(["a"], x=0, y=0, top=3)
    assert [group.matches[0].distance for group in (answer, *answer.alternatives)] == [1, 2, 3]


def test_a_pickled_engine_finds_its_files_from_another_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "places.csv").write_text("x,y,keywords\n3,4,cafe\n")
    (tmp_path / "halls.csv").write_text("x1,y1,x2,y2\n0,0,3,0\n3,0,3,4\n")
    (tmp_path / "mine.py").write_text("def same(keyword, label):\n    return float(keyword == label)\n")
    engine = recoskq.Engine("places.csv", planar=True, distance="network:file=halls.csv", similarity="mine.py:same")
    monkeypatch.chdir(tmp_path.parent)
    assert pickle.loads(pickle.dumps(engine)).search(["cafe"], x=0, y=0).parts.reach == 7


def test_a_class_in_place_of_its_object_is_named():
    with pytest.raises(recoskq.SpecError, match=r"Give FaultyIndex\(\)"):
        planar_engine((0, 0, "a"), index=FaultyIndex)
