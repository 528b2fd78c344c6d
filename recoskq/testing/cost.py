"""The kit for costs."""

import functools
import itertools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from recoskq.costs.formula import Formula
from recoskq.costs.function import FunctionCost
from recoskq.costs.preparing import prepare_cost
from recoskq.costs.trip import TripCost
from recoskq.engine import Engine
from recoskq.kernels import Array
from recoskq.parts.registry import Registry
from recoskq.query.wish import Wish
from recoskq.testing.kit import TERMS, costs, graded, require, same_costs, sample_places
from recoskq.testing.thread_safety import Calls, SharedKit


class _Group(NamedTuple):
    """The arguments of a cost."""

    distances: Array
    between: Array
    gaps: Array

    def of_places(self, places: Any) -> "_Group":
        return _Group(self.distances[places], self.between[np.ix_(places, places)], self.gaps)

    def __str__(self) -> str:
        return ", ".join(f"{name}={array.round(3).tolist()}" for name, array in self._asdict().items())


def _sample_groups(seed: int) -> Iterator[_Group]:
    """Groups of one to five places, from a few metres to a few kilometres across, some of which share a position."""
    rng = np.random.default_rng(seed)
    for size, extent, _ in itertools.product(range(1, 6), (3.0, 300.0, 3000.0), range(6)):
        points = rng.uniform(-extent, extent, (size, 2))[rng.integers(size, size=size)] + rng.uniform(
            -extent, extent, 2
        )
        gaps = rng.choice([0.0, 0.0, 0.1, rng.random()], size + rng.integers(2))
        yield _Group(np.linalg.norm(points, axis=1), np.linalg.norm(points[:, None] - points, axis=2), gaps)


def _at_most(one: float, other: float) -> bool:
    return one <= other or math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-12)


class CostKit(SharedKit):
    """Checks a cost's prices, and each thing that it declares, since the search trusts those."""

    kind = "cost"

    def _prepared(self, part: Any) -> Formula | FunctionCost | TripCost:
        return prepare_cost(Registry(self.plugins), False, part, (1, 1, 1), None, "mean").cost

    def _calls(self, part: Any, other_places: bool = False) -> Calls:
        cost, groups = self._prepared(part), itertools.islice(_sample_groups(other_places), 0, None, 6)
        if isinstance(cost, TripCost):
            engine = Engine(places := sample_places(other_places, 40, False), plugins=self.plugins, similarity=graded)
            search = functools.partial(engine.search, TERMS[:3], cost=part)
            return {f"The trip from {place.id}": lambda at=place.id: search(at=at).cost for place in list(places)[:6]}
        return {f"The group with {group}": functools.partial(cost, *group) for group in groups}

    def test_the_order_of_the_places_does_not_matter(self) -> None:
        cost = self._prepared(self.make())
        if isinstance(cost, TripCost):
            return
        for group in _sample_groups(0):
            prices = cost(*group), cost(*group.of_places(np.roll(np.arange(len(group.distances)), 1)))
            require(
                same_costs(prices[:1], prices[1:]),
                f"The price goes from {prices[0]} to {prices[1]} if the places are reordered: {group}.",
            )

    def test_no_partial_group_is_bounded_above_its_completion(self) -> None:
        cost = self._prepared(self.make())
        for group in _sample_groups(1) if isinstance(cost, FunctionCost) else ():
            assert isinstance(cost, FunctionCost)
            price, places = cost(*group), range(len(group.distances))
            subsets = [list(some) for size in places for some in itertools.combinations(places, size + 1)]
            for some, share in itertools.product(subsets, (1.0, 0.5, 0.0)):
                partial = group.of_places(some)._replace(gaps=group.gaps * share)
                bound = cost.bounds(*(array[None].copy() for array in partial))[0]
                require(
                    _at_most(bound, price),
                    f"The partial group with {partial} gets the bound {bound}, but its completion with {group} costs "
                    f"{price}. Correct `bound`, or if the cost is declared monotone, take that back.",
                )

    def test_its_radius_holds_every_place(self) -> None:
        cost = self._prepared(self.make())
        for group in _sample_groups(2) if isinstance(cost, FunctionCost) else ():
            assert isinstance(cost, FunctionCost)
            radius = cost.radii(price := cost(*group), np.empty(1))[0]
            require(
                _at_most(group.distances.max(), radius),
                f"The radius of the price {price} is only {radius}, for {group}.",
            )

    def test_a_trip_keeps_to_its_order_and_its_deadline(self) -> None:
        for seed in range(4) if isinstance(self._prepared(self.make()), TripCost) else ():
            engine = Engine(places := sample_places(seed, 40, False), plugins=self.plugins, similarity=graded)
            wishes = [Wish(TERMS[0], stay=20, after=TERMS[1]), Wish(TERMS[1], stay=30), Wish(TERMS[2], stay=600)]
            query: dict[str, Any] = {"depart": "2027-01-05T10:00", "until": "2027-01-05T18:00", "end": "start"}
            route = engine.search(wishes, at=places[seed].id, cost=type(self).part, **query).route
            served = [keyword for stop in (route and route.timetable) or () for keyword in stop.keywords]
            require(served == [TERMS[1], TERMS[0]], f"The trip serves {served}, for {wishes} with {query}.")
            assert route and route.depart and route.finish
            taken, least = (route.finish - route.depart).total_seconds(), 50 * 60 + (route.seconds or 0.0)
            require(least - 1 <= taken <= 8 * 3600, f"The trip takes {taken} s, and its legs and stays {least} s.")

    def test_the_exact_solver_equals_brute_force(self) -> None:
        for seed, distance in enumerate(("haversine", "manhattan", "euclidean")):
            places = sample_places(seed, 12, planar=distance == "euclidean")
            exact, brute_force = (
                Engine(places, plugins=self.plugins, similarity=graded, distance=distance, solver=solver)
                for solver in ("exact", "brute-force")
            )
            for wishes, top in (
                (TERMS[:1], 1),
                (TERMS[:3], 1),
                (TERMS[3:5], 3),
                ((Wish(TERMS[0], count=2), TERMS[1]), 2),
            ):
                query: dict[str, Any] = {"at": places[seed].id, "top": top, "cost": type(self).part}
                found, expected = (costs(engine.search(wishes, **query)) for engine in (exact, brute_force))
                require(
                    same_costs(found, expected), f"The costs are {found}, not {expected}, for {wishes} with {query}."
                )
