"""The kit for distances."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, ClassVar, NamedTuple

import numpy as np

from recoskq.data.places import Places
from recoskq.data.sources import load
from recoskq.geometry.metric import Metric
from recoskq.geometry.street_change import StreetChange
from recoskq.kernels import Array
from recoskq.kernels.layout import frozen
from recoskq.space import EARTH_RADIUS
from recoskq.testing.kit import REGIONS, TERMS, require, sample_places
from recoskq.testing.thread_safety import Calls, SharedKit

_COUNT = 14


def _close(first: Any, second: Any) -> Any:
    return np.isclose(first, second, rtol=1e-9, atol=1e-6)


def _with_sample_terms(positions: Array, planar: bool, annexes: Sequence[Any] = ()) -> Places:
    """Places with sample terms at some of these positions, few enough for brute force."""
    rows = np.resize(np.linspace(0, len(positions) - 1, min(len(positions), _COUNT)).astype(int), _COUNT)
    terms = [place.terms for place in sample_places(0, _COUNT, planar)]
    return Places(positions[rows], terms, planar=planar, annexes=annexes)


def _prepared(distance: Any, places: Places) -> Any:
    return distance.prepare(places) if hasattr(distance, "prepare") else distance


class _Measured(NamedTuple):
    """A prepared distance, and its value from each place to each."""

    distance: Any
    places: Places
    values: Array

    @classmethod
    def of(cls, distance: Any, places: Places) -> "_Measured":
        count = len(places)
        origins, targets = (frozen(places.positions[rows]) for rows in np.divmod(np.arange(count**2), count))
        values = np.array(distance(origins, targets), np.float64)
        require(
            values.shape == (count**2,),
            f"For two arrays of the shape {origins.shape} it returned the shape {values.shape}. "
            "Return one distance for each row.",
        )
        return cls(distance, places, values.reshape(count, count))

    @property
    def lines(self) -> Array:
        return np.asarray(np.linalg.norm(self.places.space[:, None] - self.places.space, axis=2))

    def require(self, right: Array, fault: str, others: Array | None = None) -> None:
        """Names the first pair that is not right. `{}` in the fault stands for its value in `others`."""
        __tracebackhide__ = True
        for origin, target in np.argwhere(~right)[:1]:
            start, end = self.places.positions[[origin, target]].tolist()
            fault = fault if others is None else fault.format(others[origin, target])
            raise AssertionError(f"From {start} to {end} it gives {self.values[origin, target]}, {fault}.")


class DistanceKit(SharedKit):
    """Checks a distance's values, and all that it declares about them.

    Set `planar` or `geographic` to False if the distance does not serve that kind of data. If it serves only certain
    places, set `source` to those, as `Engine` takes them, or override `samples`. If it has the method `changed`, set
    `changes` to some that alter a distance between them.
    """

    kind = "distance"
    planar: ClassVar[bool] = True
    geographic: ClassVar[bool] = True
    source: ClassVar[object] = None
    changes: ClassVar[Sequence[StreetChange]] = ()

    def samples(self) -> list[Places]:
        """The data sets to measure in. Only their positions and annexes count."""
        if self.source is not None:
            return [load(self.source, plugins=self.plugins)]
        kinds = [True] * self.planar + [False] * self.geographic
        require(kinds, "Set planar or geographic to True.")
        near = [sample_places(seed, _COUNT, planar) for planar in kinds for seed in range(len(REGIONS))]
        # A flat-Earth formula, for one, keeps its promises only over short ways.
        wide = np.random.default_rng(0).uniform(-1, 1, (_COUNT, 2)) * (80, 180)
        return [*near, *(_with_sample_terms(wide, planar) for planar in kinds)]

    def _samples(self) -> list[Places]:
        return [
            places
            if len(places) <= 2 * _COUNT and set(places.vocabulary.terms) == set(TERMS)
            else _with_sample_terms(places.positions, places.planar, places.annexes)
            for places in self.samples()
        ]

    def _measured(self) -> Iterator[_Measured]:
        for places in self._samples():
            measured = _Measured.of(_prepared(self.make(), places), places)
            yield measured
            if self.changes:
                yield _Measured.of(measured.distance.changed(self.changes), places)

    def _calls(self, part: Any, other_places: bool = False) -> Calls:
        places = self._samples()[-1 if other_places else 0]
        distance, positions = _prepared(part, places), places.positions
        return {
            f"Measuring from each place to the one {shift} before": partial(
                distance, positions, frozen(np.roll(positions, shift, axis=0))
            )
            for shift in range(len(places))
        }

    def test_distances_are_numbers_from_zero_up(self) -> None:
        for measured in self._measured():
            measured.require(measured.values >= 0, "which is no number from 0 up. Where there is no way, return inf")

    def test_geographic_distances_are_metres(self) -> None:
        for measured in self._measured():
            values, lines = measured.values, measured.lines
            # A fast street may cost less than its length. If every way is this short, the unit is not the metre.
            if not measured.places.planar and (values <= lines / 100).all():
                measured.require(lines == 0, "but the straight line is {} m. Return metres, not km or degrees", lines)

    def test_a_pair_alone_measures_the_same(self) -> None:
        for measured in self._measured():
            distance, places, values = measured
            for count in (1, 2):
                found = np.asarray(distance(places.positions[-count:], places.positions[:count]), np.float64)
                expected = values.diagonal(count - len(places))
                require(
                    found.shape == expected.shape and _close(found, expected).all(),
                    f"For {count} pair(s) alone it returns {found!r}, but among others {expected!r}. "
                    "Measure each row by itself.",
                )

    def test_what_it_declares_is_true(self) -> None:
        for measured in self._measured():
            (distance, _, values), lines = measured, measured.lines
            bound, straight = getattr(distance, "lower_bound", 0.0), getattr(distance, "straight", None)
            require(0 <= bound < np.inf, f"It declares lower_bound={bound}, which must be a number from 0 up.")
            require(straight in (None, "chord", "arc"), f"It declares straight={straight!r}, not 'chord' or 'arc'.")
            measured.require(
                ~(values < bound * lines * (1 - 1e-9) - 1e-6),
                f"less than lower_bound={bound} times the straight line of {{}}. The search would miss answers",
                lines,
            )
            if getattr(distance, "symmetric", False):
                measured.require(_close(values, values.T), "and {} back, yet it declares symmetric", values.T)
            if getattr(distance, "triangle", False):
                detours = (values[:, :, None] + values).min(axis=1)
                measured.require(_close(values, detours), "but {} by a third place, yet it declares triangle", detours)
            if straight:
                line = 2 * EARTH_RADIUS * np.arcsin(lines / (2 * EARTH_RADIUS)) if straight == "arc" else lines
                measured.require(_close(values, line), f"but it declares straight={straight!r}, which is {{}}", line)

    def test_its_table_agrees(self) -> None:
        for measured in self._measured():
            distance, places, values = measured
            if hasattr(distance, "table"):
                # Fewer origins than targets, so that a table which is the wrong way round shows.
                halves = np.array_split(places.positions, 2)
                tables = [np.array(distance.table(half, places.positions), np.float64) for half in halves]
                for table, half in zip(tables, halves, strict=True):
                    shape = len(half), len(places)
                    require(table.shape == (2, *shape), f"table() must give two arrays of {shape}, not {table.shape}.")
                there, back = np.concatenate(tables, axis=1)
                measured.require(_close(values, there), "but table() gives {}", there)
                measured.require(_close(values, back.T), "but table() gives {} for that as a way back", back.T)

    def test_its_legs_agree(self) -> None:
        for distance, places, values in self._measured():
            if not hasattr(distance, "legs"):
                continue
            origins = np.arange(len(places)).repeat(3)
            targets = (origins + np.resize([0, 1, 5], len(origins))) % len(places)
            # The engine asks only for ways that exist.
            origins, targets = np.compress(values[origins, targets] < np.inf, [origins, targets], axis=1)
            starts, ends = frozen(places.positions[origins]), frozen(places.positions[targets])
            legs = list(distance.legs(starts, ends))
            require(len(legs) == len(starts), f"legs() gave {len(legs)} legs for {len(starts)} pairs.")
            for (length, seconds, geometry), start, end, value in zip(
                legs, starts, ends, values[origins, targets], strict=True
            ):
                leg, line = f"From {start.tolist()} to {end.tolist()}, legs() gives", np.asarray(geometry, np.float64)
                require(_close(length, value), f"{leg} the length {length}, but the distance is {value}.")
                require(seconds is None or seconds >= 0, f"{leg} {seconds} seconds. Give a number from 0 up, or None.")
                joins = line.shape[1:] == (2,) and len(line) and _close(line[[0, -1]], [start, end]).all()
                require(joins, f"{leg} a geometry that does not run from the one to the other.")

    def test_its_times_keep_to_its_speeds(self) -> None:
        for distance, places, values in self._measured():
            if not hasattr(distance, "legs") or places.planar:
                continue
            origins, targets = np.nonzero(values < np.inf)
            origins, targets = origins[::7], targets[::7]
            legs = distance.legs(frozen(places.positions[origins]), frozen(places.positions[targets]))
            minutes = np.array([np.nan if seconds is None else seconds / 60 for _, seconds, _ in legs])
            (slowest, fastest), lengths = getattr(distance, "speeds", (0.0, np.inf)), values[origins, targets]
            is_wrong = (lengths / fastest > minutes + 1e-6) | (slowest * minutes > lengths + 1e-6)
            require(not is_wrong.any(), f"Some legs break speeds={slowest, fastest}, in metres a minute.")
            if hasattr(distance, "quickest"):
                least = Metric(distance.quickest(), "quickest", places).between(*[np.arange(len(places))] * 2)[0]
                require(not (least[origins, targets] > minutes + 1e-6).any(), "Some legs are quicker than quickest().")

    def test_changes_make_a_new_distance(self) -> None:
        altered = not self.changes
        for places in self._samples():
            distance = _prepared(self.make(), places)
            if self.changes or hasattr(distance, "changed"):
                before = _Measured.of(distance, places)
                changed = _Measured.of(distance.changed(self.changes), places).values
                after = _Measured.of(distance, places).values
                before.require(_close(before.values, after), "but {} once changed() was called. Change a copy", after)
                if not self.changes:
                    before.require(_close(before.values, changed), "but {} with no changes made", changed)
                altered |= not _close(before.values, changed).all()
        require(altered, f"changed() alters no distance for {self.changes}.")

    def test_the_exact_solver_equals_brute_force(self) -> None:
        for seed, places in enumerate(self._samples()):
            self.compare(self.engine(places), self.engine(places, solver="brute-force"), seed)
