"""Measures every configuration's groups in one way.

A configuration's own route or scores would tell participants whose answer it is, and its costs would not compare.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from recoskq.answer import Answer
from recoskq.costs.formula import Formula
from recoskq.costs.preparing import DEFAULT_COST, prepare_cost
from recoskq.costs.trip import TripCost
from recoskq.data.columns import Array
from recoskq.data.places import Place
from recoskq.evaluation.queries import Query
from recoskq.geometry.ways import lengths_between
from recoskq.judgments.engines import Engines
from recoskq.judgments.experiment import Experiment
from recoskq.judgments.records import Group
from recoskq.matching.own_gaps import PINNED
from recoskq.parts.registry import Registry
from recoskq.query.wish import Wish
from recoskq.routes.route import Route, coordinates
from recoskq.text import Label

# The costs that are sums of their parts, so that choices reveal their weights.
FITTED = (DEFAULT_COST, "type3", "type4:phi1=1,phi2=1")

_ALWAYS_PRICED = (DEFAULT_COST, "type2", *FITTED[1:], "route")
_EQUAL = (1.0, 1.0, 1.0)
_ANY_SIMILARITY = 1e-6
_LONGEST_DESCRIPTION = 400

# From the distances, those between the places, the gaps and the route's length.
Pricer = Callable[[Array, Array, Array, float], float]


class Yardstick:
    """The first configuration's similarity, distance and scale. If any configuration follows streets, so does this."""

    def __init__(self, experiment: Experiment, engines: Engines) -> None:
        first, self._planar = experiment.configurations[0], experiment.places.planar
        along_streets = (each for each in experiment.configurations if _follows_streets(each.unit.settings))
        walker = next(along_streets, first)
        self._settings = first.unit.settings | {"distance": walker.unit.settings["distance"]}
        self._settings |= {"solver": "exact", "index": "irtree", "cost": DEFAULT_COST, "semantic": "mean"}
        self._engines = engines
        self._registry = Registry(first.unit.plugins)
        self._scores: dict[tuple[str, str], float] = {}
        self._pricers = dict(self._pricers_of(experiment))
        scale, straight = self._settings["scale"], "euclidean" if self._planar else "haversine"
        self.about = {
            "similarity": experiment.settings[first.name]["similarity"],
            "distance": experiment.settings[walker.name]["distance"] if self._settings["distance"] else straight,
            "scale": prepare_cost(self._registry, self._planar, DEFAULT_COST, _EQUAL, scale, "mean").scale,
        }

    def _pricers_of(self, experiment: Experiment) -> Iterator[tuple[str, Pricer]]:
        """The bundled costs at equal weights, and each that a configuration has."""
        scale = self._settings["scale"]
        wanted = {(cost, _EQUAL, scale, "mean"): cost for cost in _ALWAYS_PRICED}
        for each in experiment.configurations:
            own = each.unit.settings
            key = own["cost"], tuple(own["weights"]), own["scale"], own["semantic"]
            changes = zip(("weights", "scale", "semantic"), key[1:], (_EQUAL, scale, "mean"), strict=True)
            names = [f"{name}={each.labels[name]}" for name, value, usual in changes if value != usual]
            wanted.setdefault(key, " · ".join([each.labels["cost"], *names]))
        for key, name in wanted.items():
            # `pairwise` charges for terms that participants are not asked about.
            if key[3] != "pairwise" and (pricer := self._pricer(*key)):
                yield name, pricer

    def _pricer(self, spec: Any, weights: tuple[float, ...], scale: float | None, semantic: str) -> Pricer | None:
        cost, unit, _ = prepare_cost(self._registry, self._planar, spec, weights, scale, semantic)
        if not isinstance(cost, TripCost):
            return lambda distances, between, gaps, length: cost(distances, between, gaps)
        if spec != "route":
            return None
        # A trip costs what one place would at the distance of its whole length.
        formula = Formula(math.inf, 1.0, (weights[0], 0.0, weights[2]), unit, semantic)
        return lambda distances, between, gaps, length: formula(np.array([length]), np.zeros(1), gaps)

    @cached_property
    def _part_pricers(self) -> dict[str, list[Pricer]]:
        scale, units = self._settings["scale"], [tuple(row) for row in np.eye(3).tolist()]
        return {cost: [each for unit in units if (each := self._pricer(cost, unit, scale, "mean"))] for cost in FITTED}

    def learn(self, settings: Mapping[str, Any], scores: Mapping[tuple[str, str], float]) -> None:
        """Take over a configuration's scores, by wish and place, if it has this similarity."""
        if settings["similarity"] == self._settings["similarity"]:
            self._scores = {**scores, **self._scores}

    def groups(self, query: Query, answers: Mapping[tuple[str | None, ...], list[str]]) -> Iterator[Group]:
        """`answers` holds the configurations by their answer: a place's id, or None, for each wish.

        A group that cannot be walked under this distance is left out.
        """
        own = self._engines.search(self._settings, query)
        places = own.planner.metric.places
        rows = places.rows_of([id_ for ids in answers for id_ in ids if id_ is not None])
        for ids, configurations in answers.items():
            served = {wish: places[rows[id_]] for wish, id_ in zip(query.keywords, ids, strict=True) if id_ is not None}
            shown: dict[str, Any] = {
                "stops": [],
                "ways": [],
                "length": None,
                "unserved": [w for w in query.keywords if w not in served],
            }
            if not served:
                yield Group(query.id, configurations, shown, {}, {})
                continue
            stops = list({place.id: place for place in served.values()}.values())
            positions = [own.origins[0], *map(coordinates, stops)]
            lengths = lengths_between(own.planner.metric, positions, positions)[0]
            if not np.isfinite(lengths).all():
                continue
            route = _route(own, stops)
            gaps = np.array([1.0 - self._score(query, wish, place.id) for wish, place in served.items()])
            measures = lengths[0, 1:], lengths[1:, 1:], gaps, route.length
            shown |= {
                "stops": [_stop(place, served) for place in route.stops],
                "ways": [list(map(list, leg.geometry)) for leg in route.legs],
                "length": route.length,
            }
            prices = {name: pricer(*measures) for name, pricer in self._pricers.items()}
            parts = {name: [pricer(*measures) for pricer in pricers] for name, pricers in self._part_pricers.items()}
            yield Group(query.id, configurations, shown, prices, parts)

    def _score(self, query: Query, wish: str, place: str) -> float:
        """How well the place matches, even if this similarity would not accept it."""
        if (wish, place) not in self._scores:
            pinned: Any = [Wish(wish, place=place)]
            matches = self._engines.search(self._settings, query._replace(keywords=pinned)).matches
            if matches and matches[0].how == PINNED:
                lenient = self._settings | {"min_similarity": _ANY_SIMILARITY}
                matches = self._engines.search(lenient, query._replace(keywords=pinned)).matches
            self._scores[wish, place] = matches[0].similarity if matches and matches[0].how != PINNED else 0.0
        return self._scores[wish, place]


def _follows_streets(settings: Mapping[str, Any]) -> bool:
    return str(settings["distance"]).partition(":")[0] == "network"


def _route(answer: Answer, stops: list[Place]) -> Route:
    planner: Any = answer.planner
    route: Route = planner.route(answer.origins, stops)
    return route


def _stop(place: Place, served: Mapping[str, Place]) -> dict[str, Any]:
    """What is shown of a place. It has all its kinds, since the one that matched would hint at the similarity."""
    description = place.description
    if len(description) > _LONGEST_DESCRIPTION:
        description = description[: _LONGEST_DESCRIPTION - 1] + "…"
    return {
        "id": place.id,
        "name": place.name,
        "kinds": list(dict.fromkeys(str(Label.of(term)) for term in place.terms)),
        "description": description,
        "position": list(coordinates(place)),
        "wishes": [wish for wish, other in served.items() if other.id == place.id],
    }
