import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

import recoskq
from conftest import EXAMPLES, ids, planar_engine
from recoskq.live import layers

TERMS = ["amenity=cafe", "amenity=restaurant", "diet:vegan=yes", "tourism=museum", "tourism=zoo", "pottery", "potter"]
KEYWORDS = [*TERMS, "vegan restaurant", "art", "Blue Door", "cafe"]

positions = st.tuples(st.integers(0, 9), st.integers(0, 9))
terms = st.lists(st.sampled_from(TERMS), max_size=3, unique=True)
steps = st.tuples(
    st.sampled_from(["move", "retag", "remove"]),
    st.integers(1, 14).map(str),
    positions,
    terms,
    st.sampled_from([None, "Blue Door", "Art House"]),
)
options = st.fixed_dictionaries(
    {
        "cost": st.sampled_from(["type1", "type3", "type4:phi1=1,phi2=1"]),
        "semantic": st.sampled_from(["mean", "pairwise"]),
        "top": st.sampled_from([1, 3]),
        "where": st.sampled_from([None, "parity=0"]),
    }
)


def by_prefix(keyword, label):
    """A keyword's best term hides the next best, which must come forward when the best is gone."""
    return 1.0 if keyword == label.term else 0.7 if keyword[:4] == label.term[:4] else 0.0


class ChangingCity(RuleBasedStateMachine):
    def __init__(self, parts):
        super().__init__()
        self.parts = parts
        self.places = {"0": ((5, 5), ["anchor"], None)} | {str(n): ((n, 9 - n), [TERMS[n]], None) for n in range(1, 6)}
        self.engine = self.fresh()

    def fresh(self):
        where, what, names = zip(*self.places.values(), strict=True)
        attributes = [{"parity": int(id_) % 2} for id_ in self.places]
        places = recoskq.Places(where, what, ids=self.places, names=names, attributes=attributes, planar=True)
        return recoskq.Engine(places, **self.parts)

    @initialize(keywords=st.lists(st.sampled_from(KEYWORDS), min_size=2, max_size=4), at=positions, options=options)
    def ask(self, keywords, at, options):
        self.query = {"keywords": keywords, "x": at[0], "y": at[1], **options}

    @rule(batch=st.lists(steps, min_size=1, max_size=5))
    def change(self, batch):
        with self.engine.changes() as changes:
            for verb, id_, (x, y), new_terms, name in batch:
                if id_ not in self.places:
                    changes.add(id_, new_terms, x=x, y=y, name=name, attributes={"parity": int(id_) % 2})
                    self.places[id_] = (x, y), new_terms, name
                elif verb == "move":
                    changes.move(id_, x=x, y=y)
                    self.places[id_] = (x, y), *self.places[id_][1:]
                elif verb == "retag":
                    changes.retag(id_, new_terms)
                    self.places[id_] = self.places[id_][0], new_terms, self.places[id_][2]
                else:
                    changes.remove(id_)
                    del self.places[id_]

    @invariant()
    def answers_as_a_fresh_engine_does(self):
        fresh = self.fresh()
        assert {place.id: place for place in self.engine.places} == {place.id: place for place in fresh.places}
        found, expected = self.engine.search(**self.query), fresh.search(**self.query)
        costs = [[group.cost for group in (answer, *answer.alternatives)] for answer in (found, expected)]
        assert costs[0] == pytest.approx(costs[1])
        reasons = [[(entry.keyword, entry.reason) for entry in answer.unmatched] for answer in (found, expected)]
        assert reasons[0] == reasons[1]


@pytest.mark.parametrize(
    ("parts", "examples"),
    [
        ({"similarity": by_prefix}, 20),
        ({"similarity": by_prefix, "index": "rtree", "distance": "manhattan"}, 8),
        ({"similarity": "hybrid:model=none"}, 4),
    ],
)
@pytest.mark.slow
def test_after_any_changes_the_cost_is_a_fresh_engines(parts, examples, monkeypatch):
    for name, value in {"SMALL_LAYER": 3, "LAYER_RATIO": 2, "STALE_SHARE": 4}.items():
        monkeypatch.setattr(layers, name, value)
    limits = settings(max_examples=examples, stateful_step_count=12, deadline=None, derandomize=True, database=None)
    run_state_machine_as_test(lambda: ChangingCity(parts), settings=limits)


def test_names_and_features_follow_the_places():
    engine = recoskq.Engine("helsinki", similarity="hybrid:model=none")
    here, wishes = {"lat": 60.1699, "lon": 24.9384}, ["vegan restaurant", "Zyxwv Corner"]
    assert "new" not in ids(engine.search(wishes, **here))
    with engine.changes() as changes:
        changes.add("new", ["amenity=restaurant", "diet:vegan=yes"], name="Zyxwv Corner", **here)
    assert ids(engine.search(wishes, **here)) == ids(engine.search(wishes, at="new")) == ["new", "new"]
    with engine.changes() as changes:
        changes.retag("new", ["amenity=restaurant", "falconry"])
    assert ids(engine.search(["falconry"], **here)) == ["new"] != ids(engine.search(wishes[:1], **here))


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda changes: changes.remove("9"), "remove the place '9': there is none"),
        (lambda changes: changes.add("1", ["a"], x=0, y=0), "there is one already"),
        (lambda changes: changes.add("9\0", ["a"], x=0, y=0), "valid text"),
        (lambda changes: changes.reweight_street("way/1", 10**400), "a number above 0"),
        (lambda changes: changes.add("9", "cafe", x=0, y=0), "must be a list"),
        (lambda changes: changes.retag("1", [" "]), "is not a word"),
        (lambda changes: changes.move("1", x=float("nan"), y=0), "'1' cannot be placed"),
        (lambda changes: changes.move("1", lat=1, lon=0), "Give x and y"),
        (lambda changes: changes.remove("1"), "no place with a term"),
        (lambda changes: changes.close_street("way/1"), "no streets to change"),
        (lambda changes: changes.reweight_street("way/1", -2), "a number above 0"),
    ],
)
def test_a_faulty_batch_changes_nothing(fault, message):
    engine = planar_engine((1, 0, "a"), (2, 0, "b"))
    with pytest.raises(recoskq.RecoskqError, match=message), engine.changes() as changes:
        changes.remove("2")
        fault(changes)
    assert (ids(engine.search(["a", "b"], x=0, y=0)), engine.version) == (["1", "2"], 0)


def test_a_search_sees_all_of_a_batch_or_none(monkeypatch):
    monkeypatch.setattr(layers, "SMALL_LAYER", 20)
    engine, done = planar_engine((0, 0, "a"), (0, 0, "b"), (0, 0, "c"), (0, 0, "d")), threading.Event()

    def write(first, second):
        for step in range(150):
            with engine.changes() as changes:
                changes.move(first, x=step, y=1)
                changes.move(second, x=step, y=1)

    def read(keywords):
        seen = set()
        while not done.is_set() or not seen:
            seen.add(engine.search(keywords, x=0, y=0).parts.spread)
        return seen

    with ThreadPoolExecutor(4) as pool:
        readers = [pool.submit(read, keywords) for keywords in (["a", "b"], ["c", "d"])]
        try:
            list(pool.map(write, "13", "24"))
        finally:
            done.set()
    assert [reader.result() for reader in readers] == [{0.0}, {0.0}]
    assert [(place.x, place.y) for place in engine.places] == [(149, 1)] * 4


def test_a_changed_engine_saves_and_pickles(tmp_path):
    engine = planar_engine((1, 0, "a"), (2, 0, "a"))
    with engine.changes() as changes:
        changes.remove("1")
        changes.add("x", ["b"], x=5, y=5, name="New", attributes={"fee": "no"})
    engine.save(tmp_path / "now.recoskq")
    for other in (recoskq.Engine(tmp_path / "now.recoskq", similarity="exact"), pickle.loads(pickle.dumps(engine))):
        assert list(other.places) == list(engine.places)
        assert ids(other.search(["a", "b"], x=0, y=0)) == ["2", "x"]


def test_changed_streets_from_a_file_survive_pickling():
    engine = recoskq.Engine(
        EXAMPLES / "halls.csv", planar=True, similarity="exact", distance=f"network:file={EXAMPLES / 'corridors.csv'}"
    )
    before = engine.search(["paintings", "vases"], at="entrance").cost
    with engine.changes() as changes:
        for street in ("lobby", "exit"):
            changes.reweight_street(street, 2)
    costs = [
        each.search(["paintings", "vases"], at="entrance").cost for each in (engine, pickle.loads(pickle.dumps(engine)))
    ]
    assert costs[0] == costs[1] > before


def test_a_follower_tells_when_its_group_changes():
    engine, told = planar_engine((1, 0, "taxi"), (9, 0, "taxi")), []
    quiet = engine.follow(["taxi"], x=0, y=0)
    with engine.follow(["taxi"], x=0, y=0, on_change=lambda answer: told.append(ids(answer))) as follower:
        assert [follower.move(x=2, y=0), follower.move(x=8, y=0), follower.poll()] == [False, True, False]
        with engine.changes() as changes:
            changes.move("2", x=0.5, y=0)
        assert told == [["2"], ["1"]]
        assert [quiet.poll(), quiet.poll(), ids(quiet.answer)] == [True, False, ["2"]]
        with pytest.raises(recoskq.QueryError):
            follower.move(x="here", y=0)
        assert follower.answer.matches[0].distance == 7
    with engine.changes() as changes:
        changes.remove("1")
    assert (len(told), ids(follower.answer)) == (2, ["2"])


def test_a_follower_stays_with_its_place_and_outlives_it():
    places = recoskq.Places([(0, 0), (1, 0), (9, 0)], [["bus"], ["cafe"], ["cafe"]], names=["Bus", "", ""], planar=True)
    engine = recoskq.Engine(places, similarity="exact")
    follower = engine.follow(["cafe"], at="Bus")
    with engine.changes() as changes:
        changes.move("1", x=8, y=0)
        changes.add("4", ["bus"], x=0, y=0, name="Bus")
    assert ids(follower.answer) == ["3"]
    with engine.changes() as changes:
        changes.remove("1")
    assert follower.answer.origins == ((8, 0),)


def test_changes_outside_a_block_are_refused():
    with pytest.raises(recoskq.QueryError, match=r"with engine\.changes\(\) as"):
        planar_engine((0, 0, "a")).changes().remove("1")


def test_a_hall_whose_corridors_are_all_closed_is_shut_in():
    spec = f"network:file={EXAMPLES / 'corridors.csv'}"
    engine = recoskq.Engine(EXAMPLES / "halls.csv", planar=True, similarity="exact", distance=spec)
    with engine.changes() as changes:
        changes.close_street("colonnade")
        changes.close_street("escalator")
    assert engine.search(["vases"], at="entrance").unmatched[0].reason == "unreachable"
    assert "no open street" in engine.search(["paintings"], at="greece").warnings[0]


def test_a_place_that_looks_swapped_is_refused():
    engine = recoskq.Engine(recoskq.Places([(60.17, 24.94)], [["a"]]), similarity="exact")
    with pytest.raises(recoskq.DataError, match=r"'b'.*looks swapped"), engine.changes() as changes:
        changes.add("b", ["a"], lat=24.94, lon=60.17)
    with pytest.raises(recoskq.DataError, match="missing position"), engine.changes() as changes:
        changes.move("1", lat=0, lon=0)
    with engine.changes(allow_far=True) as changes:
        changes.add("b", ["a"], lat=24.94, lon=60.17)
    assert len(engine.places) == 2


def test_an_edge_lists_nodes_stay_where_they_were_when_their_places_change():
    spec = f"network:file={EXAMPLES / 'corridors.csv'},snap=50"
    engine = recoskq.Engine(EXAMPLES / "halls.csv", planar=True, similarity="exact", distance=spec)
    with engine.changes() as changes:
        changes.move("greece", x=10, y=0)
        changes.remove("egypt")
    assert pickle.loads(pickle.dumps(engine)).search(["vases"], x=0, y=0) == engine.search(["vases"], x=0, y=0)


def test_a_follower_keeps_a_filter_that_was_given_as_an_iterator():
    follower = planar_engine((1, 0, "a"), (2, 0, "a")).follow(["a"], x=0, y=0, exclude=iter(["1"]))
    assert (follower.move(x=0.5, y=0), ids(follower.answer)) == (False, ["2"])


def test_followers_may_make_changes_from_two_threads_at_once():
    engine, both = planar_engine((1, 0, "a"), (9, 0, "a")), threading.Barrier(2, timeout=30)

    def leave_a_mark(answer):
        with engine.changes() as changes:
            changes.add(f"mark {both.wait()}", ["mark"], x=0, y=0)

    followers = [engine.follow(["a"], x=0, y=0, on_change=leave_a_mark) for _ in range(2)]
    threads = [threading.Thread(target=each.move, kwargs={"x": 9, "y": 0}, daemon=True) for each in followers]
    for step in (threading.Thread.start, lambda thread: thread.join(30)):
        list(map(step, threads))
    assert [thread.is_alive() for thread in threads] == [False, False]
    assert len(engine.places) == 4


def test_threads_take_short_turns_only_during_a_batch():
    engine, usual = planar_engine((0, 0, "cafe")), sys.getswitchinterval()
    with pytest.raises(recoskq.RecoskqError), engine.changes() as changes:
        with engine.changes():
            pass
        during = sys.getswitchinterval()
        changes.remove("no such place")
    assert during < 0.001 and sys.getswitchinterval() == pytest.approx(usual, rel=0.01)
