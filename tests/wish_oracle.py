"""The definitions of wishes and of users' costs, written out plainly, and random cases for them."""

import itertools
import operator
import random
from collections import Counter
from dataclasses import dataclass

import numpy as np

import recoskq
from oracle import INF, Case, Oracle, random_case

SIGNS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}


@recoskq.monotone
def huddle(distances, between, gaps):
    return distances.max() + between.sum(axis=1).max() + 5 * gaps.max()


@recoskq.monotone
def ring(distances, between, gaps):
    """It falls as a near place moves away, so nothing may be pruned by distance. It is negative at times."""
    return float(max(abs(distances - 3)) + between.max() + gaps.sum() - 1)


@recoskq.monotone
def total(distances, between, gaps):
    return distances.sum() + gaps.mean()


total.radius = lambda price: price


def scattered(distances, between, gaps):
    """It declares nothing, rewards spread, and forbids some groups."""
    spread = between.max()
    return INF if spread == INF or len(distances) == 3 else distances.mean() - spread + gaps.sum()


def averaged(distances, between, gaps):
    """It is not monotone, but has a bound of its own."""
    return distances.mean() + 3 * gaps.max()


averaged.bound = lambda distances, between, gaps: distances.sum() / len(gaps) + 3 * gaps.max()

FUNCTIONS = [huddle, ring, total, scattered, averaged]


@dataclass
class RichCase(Case):
    names: list
    attributes: list
    wishes: list
    distinct: bool

    def places(self):
        columns = {"ids": range(len(self.terms)), "names": self.names, "attributes": self.attributes}
        return recoskq.Places(self.positions, self.terms, planar=self.planar, **columns)

    def similarity(self, word, label):
        return self.scores.get((word, label), 0.0)

    def engine(self, **parts):
        return recoskq.Engine(self.places(), similarity=self.similarity, **parts)

    def search(self, engine, options, **more):
        return super().search(engine, options, self.wishes, distinct=self.distinct, **more)


def random_rich_case(seed, places=(4, 11), most_places=4, centre=None):
    """The wishes have different keywords, and want up to `most_places` places together."""
    case, rng = (
        random_case(seed, places, (1, min(3, most_places)), terms=5, centre=centre),
        random.Random(f"{seed} wishes"),
    )
    count, is_named = len(case.terms), rng.choice([0, 0.5, 0.5, 1])
    attributes = [
        {"rating": rng.choice([None, 1, 2.5, 4, 5, rng.random()]), "dogs": rng.choice([None, "yes", "yes", "no"])}
        for _ in range(count)
    ]
    attributes[0] = {"rating": 3, "dogs": "yes"}
    wishes, spare = [], most_places - len(case.keywords)
    for word in case.keywords:
        wish = {"keyword": word, "count": 1 + rng.randint(0, spare) * (rng.random() < 0.6)}
        spare -= wish["count"] - 1
        if rng.random() < 0.4:
            wish["prefer"] = rng.choice(["rating", "-rating"])
        if rng.random() < 0.3:
            wish["where"] = rng.choice([{"dogs": "yes"}, {"dogs": "!=no"}, {"rating": ">=2.5"}, {"rating": "<4"}])
        if rng.random() < 0.15:
            wish["exclude"] = [str(rng.randrange(count))]
        if rng.random() < 0.15:
            wish["exclude_terms"] = [rng.choice(rng.choice(case.terms))]
        if rng.random() < 0.15 and wish["count"] == 1:
            wish["place"] = str(rng.randrange(count))
        wishes.append(wish)
    names = [f"place {row}" if rng.random() < is_named else "" for row in range(count)]
    return RichCase(**vars(case), names=names, attributes=attributes, wishes=wishes, distinct=rng.random() < 0.35)


def passes(attributes, where):
    for key, wanted in where.items():
        sign, value = wanted.rstrip("0123456789."), attributes[key]
        if value is None:
            return False
        if not (SIGNS[sign](value, float(wanted[len(sign) :])) if sign in SIGNS else value == "yes"):
            return False
    return True


class WishOracle(Oracle):
    """A stop is a keyword and a number, for each place that its wish gets. `gone` are places that were removed."""

    def __init__(self, case, distance, options, gone=(), origins=None):
        is_function = callable(options["cost"])
        super().__init__(case, distance, options | {"cost": "type4:phi1=1,phi2=1"} if is_function else options)
        self.function, origins = options["cost"] if is_function else None, origins or [case.origin]
        self.reach = [max(distance(origin, position) for origin in origins) for position in case.positions]
        self.usable = [
            place not in gone
            and self.reach[place] <= options.get("radius", INF)
            and all(distance(origin, position) + distance(position, origin) < INF for origin in origins)
            for place, position in enumerate(case.positions)
        ]
        self.by_wish = {wish["keyword"]: self._gaps(wish, gone) for wish in case.wishes}

    def _gaps(self, wish, gone):
        case = self.case
        best = [max(case.scores.get((wish["keyword"], term), 0.0) for term in terms) for terms in case.terms]
        matches = {place: score for place, score in enumerate(best) if score >= 0.3 and place not in gone}
        sign = -1 if wish.get("prefer") == "-rating" else 1
        rated = {place: sign * value for place in matches if (value := case.attributes[place]["rating"]) is not None}
        gaps = {}
        for place, score in matches.items():
            merit = sum(rated[place] >= other for other in rated.values()) / len(rated) if place in rated else 0.5
            gaps[place] = 1 - score * (merit if "prefer" in wish else 1)
        if "place" in wish:
            gaps = {int(wish["place"]): gaps.get(int(wish["place"]), 0.0)}
        return {
            place: gap
            for place, gap in gaps.items()
            if self.usable[place]
            and passes(case.attributes[place], wish.get("where", {}))
            and str(place) not in wish.get("exclude", ())
            and not set(case.terms[place]) & set(wish.get("exclude_terms", ()))
        }

    def is_valid(self, stops):
        holders = Counter(place if self.case.distinct else (word, place) for (word, _), place in stops.items())
        return max(holders.values(), default=1) == 1

    def most_served(self):
        """How many places the wishes can get together."""
        stops = [(wish["keyword"], number) for wish in self.case.wishes for number in range(wish["count"])]
        choices = itertools.product(*([None, *self.by_wish[word]] for word, _ in stops))
        tries = (
            {stop: place for stop, place in zip(stops, each, strict=True) if place is not None} for each in choices
        )
        return max(len(each) for each in tries if self.is_valid(each))

    def serve(self, stops):
        """Settle which stops are served, since the definitions leave that open where `distinct` cannot serve all."""
        self.gaps = {stop: self.by_wish[stop[0]] for stop in stops}

    def cost(self, stops):
        if not self.is_valid(stops):
            return INF
        case, group = self.case, sorted(set(stops.values()))
        if self.function:
            between = [
                [0.0 if a == b else self.distance(case.positions[a], case.positions[b]) for b in group] for a in group
            ]
            gaps = [self.gaps[stop][place] for stop, place in stops.items()]
            return self.function(np.array([self.reach[place] for place in group]), np.array(between), np.array(gaps))
        return super().cost(stops)

    def keyword_of(self, stop):
        return stop[0]

    def better_move(self, stops):
        """A move that the tie rule should have made, if there is one."""
        cost, names = self.cost(stops), self.case.names
        for stop, current in stops.items():
            own = round(self.gaps[stop][current], 12), not names[current], self.reach[current]
            for place, gap in self.gaps[stop].items():
                better = (round(gap, 12), not names[place], self.reach[place] * (1 + 1e-9) + 1e-7) < own
                if better and self.cost({**stops, stop: place}) <= cost + abs(cost) * 1e-10:
                    return stop, place
        return None


def stops_of(answer):
    seen = Counter()
    return {(m.keyword, seen.update([m.keyword]) or seen[m.keyword] - 1): int(m.place.id) for m in answer.matches}
