"""The conformance kits catch broken parts, and say what is wrong."""

import itertools
import math
import random
import re
import threading
from pathlib import Path

import numpy as np
import pytest

import recoskq
from conftest import kit_tests
from recoskq.testing import DistanceKit, IndexKit, ReaderKit, SimilarityKit, SolverKit


def complains(kit, part, test, message, **attributes):
    broken = type("Broken", (kit,), {"part": part, **attributes})()
    (check,) = [check for check in kit_tests(broken) if test in check.__name__]
    with pytest.raises((AssertionError, recoskq.PartError), match=message):
        check()


def passes(kit, part, **attributes):
    for check in kit_tests(type("Sound", (kit,), {"part": part, **attributes})()):
        check()


def varied(base, **members):
    """An object of a sound class with some of its members replaced."""
    return type(base.__name__, (base,), members)()


class Words:
    """Keeps both its places and its keyword on itself."""

    def prepare(self, places):
        self.labels = places.vocabulary.labels
        return self

    def score(self, keyword, at_least):
        self.keyword = keyword
        scores = np.array([float(self.keyword == label) for label in self.labels])
        return np.flatnonzero(scores > at_least), scores[scores > at_least]


@pytest.mark.parametrize(
    ("part", "test", "message"),
    [
        (lambda keyword, label: 1.2, "zero_to_one", "as 1.2"),
        (lambda keyword, label: math.nan if keyword == "42" else 0, "zero_to_one", "'42' .* as nan"),
        (lambda keyword, label: 1 if keyword == label else None, "zero_to_one", "nan"),
        (lambda keyword, label: keyword.count(label), "zero_to_one", "'museum museum' .* as 2"),
        (lambda keyword, label: bool(re.search(keyword, label)), "zero_to_one", r"failed on '\(c\+\+'"),
        (lambda keyword, label: keyword[:2] == label[0] + label[1], "zero_to_one", "IndexError"),
        (lambda keyword, label: float(keyword != label), "own_term", "Equal words must score high"),
        (lambda keyword, label: 1, "apart", "same score"),
        (lambda keyword, label: random.random(), "repeats", "randomness"),
        (Words(), "threshold", "at_least=1.0"),
        (Words(), "threads", "threads share"),
        (Words(), "two_data_sets", "new object for each data set"),
    ],
)
def test_broken_similarities(part, test, message):
    complains(SimilarityKit, part, test, message)


class Uphill:
    lower_bound, factor = 1.0, 1.0

    def __call__(self, origins, targets):
        return self.factor * (np.hypot(*(targets - origins).T) + np.maximum(targets[:, 1] - origins[:, 1], 0))

    def table(self, origins, targets):
        there = [self(np.broadcast_to(origin, targets.shape), targets) for origin in origins]
        return np.array(there), np.array([self(targets, np.broadcast_to(origin, targets.shape)) for origin in origins])

    def legs(self, origins, targets):
        return list(zip(self(origins, targets), itertools.repeat(None), np.stack([origins, targets], axis=1)))

    def changed(self, changes):
        return varied(type(self), factor=math.prod(change.factor for change in changes))


def change_in_place(self, changes):
    self.factor *= changes[0].factor
    return self


def into_buffer(origins, targets, buffer=np.empty(1000)):  # noqa: B008
    return np.hypot(*(targets - origins).T, out=buffer[: len(origins)])


def flat_earth(origins, targets):
    return np.hypot(*((targets - origins) * (111_200, 55_600)).T)


flat_earth.lower_bound = 1.0
ROADWORKS = [recoskq.StreetChange("High Street", 2)]


@pytest.mark.parametrize(
    ("part", "test", "message"),
    [
        (varied(Uphill, lower_bound=1.01), "declares", "less than lower_bound=1.01"),
        (varied(Uphill, lower_bound=math.nan), "declares", "lower_bound=nan"),
        (varied(Uphill, symmetric=True), "declares", "back, yet it declares symmetric"),
        (varied(Uphill, straight="chord"), "declares", "declares straight='chord', which is"),
        (varied(Uphill, straight=True), "declares", "straight=True"),
        (lambda a, b: (a - b).sum(axis=1), "zero_up", "no number from 0 up"),
        (lambda a, b: np.full(len(a), np.nan), "zero_up", "gives nan"),
        (lambda a, b: np.linalg.norm(a - b), "zero_up", "one distance for each row"),
        (lambda a, b: np.hypot(*(a[0] - b).T), "alone", "each row by itself"),
        (lambda a, b: np.hypot(*(a - b).T).squeeze(), "alone", "1 pair"),
        (into_buffer, "repeats", "never write into an array"),
        (varied(Uphill, table=lambda s, a, b: Uphill.table(s, a, b)[::-1]), "table", r"but table\(\) gives"),
        (varied(Uphill, table=lambda s, a, b: [Uphill.table(s, a, b)[0]] * 2), "table", "as a way back"),
        (varied(Uphill, table=lambda s, a, b: Uphill.table(s, b, a)), "table", r"two arrays of \(7, 14\)"),
        (varied(Uphill, legs=lambda s, a, b: Uphill.legs(s, b, a)), "legs", "but the distance is"),
        (varied(Uphill, legs=lambda s, a, b: [(d, 0, g[:, ::-1]) for d, _, g in Uphill.legs(s, a, b)]), "legs", "geom"),
    ],
)
def test_broken_distances(part, test, message):
    complains(DistanceKit, part, test, message, geographic=False)


@pytest.mark.parametrize(
    ("part", "test", "message", "attributes"),
    [
        (lambda a, b: np.hypot(*(a - b).T), "metres", "Return metres", {}),
        (flat_earth, "declares", "lower_bound=1.0", {"planar": False}),
        (lambda a, b: np.full(len(a), np.inf), "brute_force", "nothing was compared", {}),
        (varied(Uphill, changed=change_in_place), "changes", "Change a copy", {"changes": ROADWORKS}),
        (varied(Uphill, changed=lambda self, _: self), "changes", "alters no distance", {"changes": ROADWORKS}),
        (Uphill(), "declares", "lower_bound", {"changes": [recoskq.StreetChange("", 0.5)], "geographic": False}),
    ],
)
def test_distances_that_break_on_other_data(part, test, message, attributes):
    complains(DistanceKit, part, test, message, **attributes)


def test_a_distance_may_need_its_own_places():
    class Tolled:
        def prepare(self, places):
            (annex,) = places.annexes
            assert places.positions.min() >= 100
            return varied(Uphill, factor=annex.arrays["toll"][0], changed=lambda self, changes: self)

    toll = recoskq.Annex("toll", {"toll": np.array([3.0])})
    places = recoskq.Places(
        [(100 + row, 100 + row % 7) for row in range(50)], [["inn"]] * 50, planar=True, annexes=[toll]
    )
    passes(DistanceKit, Tolled(), source=places)
    passes(DistanceKit, Uphill(), source=places, changes=ROADWORKS)


class Scan:
    def build(self, places):
        return varied(type(self), having=places.having, space=self.keep(places.space))

    def keep(self, space):
        return space

    def measure(self, term, point):
        return np.linalg.norm(self.space[self.having(term)] - point, axis=1)

    def nearest(self, term, point, count):
        return self.having(term)[self.measure(term, point).argsort()[:count]]

    def within(self, term, point, radius):
        return self.having(term)[self.measure(term, point) <= radius]


def build_in_place(self, places):
    self.having, self.space = places.having, places.space
    return self


def measure_through_self(self, term, point):
    self.term = term
    return Scan.measure(self, self.term, point)


@pytest.mark.parametrize(
    ("members", "test", "message"),
    [
        ({"within": lambda *given: Scan.within(*given)[1:]}, "within", "misses the row"),
        ({"within": lambda *given: Scan.within(*given)[:256]}, "within", "misses the row"),
        ({"within": lambda *given: Scan.within(*given).repeat(2)}, "within", "more than once"),
        ({"within": lambda s, t, p, r: Scan.within(s, t, p, r * 1.01)}, "within", "must not return the row"),
        ({"within": lambda s, t, p, r: s.having(t)[s.measure(t, p) < r]}, "within", "misses .* distance 0.0"),
        ({"within": lambda s, t, p, r: s.measure(t, p) <= r}, "within", "whole row numbers"),
        ({"keep": lambda self, space: space.astype(np.float32)}, "within", "misses the row"),
        ({"keep": lambda self, space: space * (1, 1, 0)}, "nearest", "misses the row"),
        ({"nearest": lambda s, t, p, c: Scan.nearest(s, 0, p, c)}, "nearest", "do not have that term"),
        ({"nearest": lambda s, t, p, c: s.measure(t, p).argsort()[:c]}, "nearest", "do not have that term"),
        ({"nearest": lambda s, t, p, c: Scan.within(s, t, p, 1e-9)[:c]}, "nearest", "returned 0 of the term's"),
        ({"measure": measure_through_self}, "threads", "threads share"),
        ({"build": build_in_place}, "two_data_sets", "other places"),
    ],
)
def test_broken_indexes(members, test, message):
    complains(IndexKit, varied(Scan, **members), test, message)


class Trial:
    def choices(self, problem):
        return [problem.candidates(keyword).tolist() for keyword in range(problem.keywords)]

    def ranked(self, problem):
        return sorted(itertools.product(*self.choices(problem)), key=problem.price)

    def groups(self, problem):
        distinct = {}
        for group in self.ranked(problem):
            distinct.setdefault(frozenset(group), group)
        return list(distinct.values())[: problem.top]

    def solve(self, problem):
        return recoskq.Solution(self.groups(problem), optimal=True)


def bounded_by_its_own_cost(self, problem):
    group = [choices[0] for choices in self.choices(problem)]
    return recoskq.Solution([group], False, problem.price(group))


def solve_through_self(self, problem):
    self.problem = problem
    return Trial.solve(self, self.problem)


@pytest.mark.parametrize(
    ("members", "test", "message"),
    [
        ({"choices": lambda *given: [rows[:1] for rows in Trial.choices(*given)]}, "claims", "claims optimal"),
        ({"choices": lambda *given: [rows[:16] for rows in Trial.choices(*given)]}, "claims", "claims optimal"),
        ({"groups": lambda *given: Trial.groups(*given)[:1]}, "claims", "claims optimal"),
        ({"ranked": lambda s, p: Trial.ranked(s, p)[:: -1 if p.is_late() and p.top == 1 else 1]}, "no_time", "optimal"),
        ({"groups": lambda s, p: [] if p.is_late() else Trial.groups(s, p)}, "no_time", "found no group"),
        ({"groups": lambda s, p: s.ranked(p)[: p.top]}, "claims", "repeats a group"),
        ({"groups": lambda s, p: s.ranked(p)[0]}, "claims", "a list of groups"),
        ({"groups": lambda s, p: s.ranked(p)}, "claims", "problem.top is"),
        ({"groups": lambda *given: Trial.groups(*given)[::-1]}, "claims", "cheapest first"),
        ({"groups": lambda s, p: [[0] * p.keywords]}, "claims", "no candidate"),
        ({"solve": Trial.groups}, "claims", "must return a recoskq.Solution"),
        ({"solve": bounded_by_its_own_cost}, "no_time", "gives the lower bound"),
        ({"solve": lambda s, p: recoskq.Solution(s.groups(p), False, 1e9)}, "no_time", "gives the lower bound"),
        ({"solve": lambda s, p: recoskq.Solution(s.groups(p), False, math.nan)}, "no_time", "lower bound nan"),
        ({"solve": lambda s, p: recoskq.Solution(s.groups(p), False)}, "claims", "exact = False"),
        ({"solve": lambda s, p: recoskq.Solution([random.choice(s.ranked(p))], False)}, "repeats", "randomness"),
        ({"solve": solve_through_self}, "threads", "threads share"),
    ],
)
def test_broken_solvers(members, test, message):
    complains(SolverKit, varied(Trial, **members), test, message)


class Lines:
    def accepts(self, source):
        return str(source).endswith(".lines")

    def position(self, words):
        return float(words[0]), float(words[1])

    def bad(self, line):
        raise recoskq.DataError(f"Bad line: {line}")

    def read(self, source, planar):
        positions = []
        for line in Path(source).read_text("latin-1").splitlines():
            try:
                positions.append(self.position(line.split()))
            except (ValueError, IndexError):
                positions += self.bad(line)
        return recoskq.Places(positions, [["cafe"]] * len(positions))


@pytest.mark.parametrize(
    ("members", "test", "message"),
    [
        ({"bad": lambda self, line: []}, "silence", "'oops' in place of .* said nothing"),
        ({"bad": lambda self, line: [(0, 0)]}, "silence", "dropped or moved a place"),
        ({"bad": lambda self, line: [(0, 0)]}, "garbled", "read places from a garbled file"),
        ({"bad": lambda self, line: int(line)}, "garbled", "raised .*ValueError.* Raise recoskq.DataError"),
        ({"bad": lambda self, line: line.split()[9]}, "cut_short", "IndexError"),
        ({"position": lambda self, words: Lines.position(self, words)[::-1]}, "found", "axes swapped"),
        ({"read": lambda *_: recoskq.Places([(1, 2)], [["cafe"]])}, "twice", "read 1 places, not 3"),
        ({"accepts": lambda self, source: Path(source).suffix == ".lines"}, "accepts", "return False"),
        ({"accepts": lambda self, source: isinstance(source, Path)}, "accepts", "as a string"),
        ({"accepts": lambda self, source: Path(str(source)).is_file()}, "accepts", "from other readers"),
    ],
)
def test_broken_readers(members, test, message, tmp_path):
    source = tmp_path / "town.lines"
    source.write_text("60.17 24.94\n60.18 24.95\n60.19 24.96\n")
    complains(ReaderKit, varied(Lines, **members), test, message, source=source, count=3, position=(60.17, 24.94))


def test_a_reader_of_objects_must_speak_of_its_flawed_source():
    reader = varied(Lines, read=lambda self, rows, planar: recoskq.Places([rows[0]], [["cafe"]]))
    complains(ReaderKit, reader, "silence", "flawed source", source=[(1, 2)], flawed=[(1, 2), None])


def test_state_behind_a_lock_is_no_fault():
    lock = threading.Lock()

    def measure(*given):
        with lock:
            return measure_through_self(*given)

    type("Locked", (IndexKit,), {"part": varied(Scan, measure=measure)})().test_threads_get_the_same_answers()


def test_the_parts_were_sound_before_they_were_broken(tmp_path):
    (tmp_path / "a.lines").write_text("60.17 24.94\n")
    passes(ReaderKit, Lines(), source=tmp_path / "a.lines", count=1)
    passes(IndexKit, Scan())
    passes(SolverKit, Trial())
