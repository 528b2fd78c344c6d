"""The definitions, written out plainly and sharing no code with the product, and random cases for them."""

import itertools
import math
import random
from dataclasses import dataclass

import numpy as np

import recoskq

INF = math.inf
RADIUS = 6_371_008.8
PHIS = list(itertools.product((INF, 1, -INF), (1, INF)))
WEIGHTS = [(1, 1, 1), (1, 1, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 0, 1), (0, 1, 1), (3, 1, 2), (1, 4, 9)]
SEMANTICS = ["mean", "max", "pairwise"]


def euclidean(a, b):
    return math.dist(a, b)


def manhattan(a, b):
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def haversine(a, b):
    lat1, lon1, lat2, lon2 = map(math.radians, (*a, *b))
    h = math.sin((lat2 - lat1) / 2) ** 2 + math.cos(lat1) * math.cos(lat2) * math.sin((lon2 - lon1) / 2) ** 2
    return 2 * RADIUS * math.asin(math.sqrt(h))


def one_way(a, b):
    """Asymmetric, not a metric, above 0 at one position, with a dead end and pairs that have no way."""
    if (a[0] == 2 and b[0] != 2) or (a[1], b[1]) == (1, 4):
        return INF
    return 0.25 + math.dist(a, b) * (0.5 if a[0] < b[0] else 2.0) + (3.0 if a[1] + b[1] == 5 else 0.0)


def vectorised(distance, **declared):
    def function(origins, targets):
        return np.array([distance(a, b) for a, b in zip(origins.tolist(), targets.tolist(), strict=True)])

    function.__dict__.update(declared)
    return function


def tabulated(distance, **declared):
    """The same with a `table`, of which the engine asks only for parts of rows."""
    function = vectorised(distance, **declared)

    def table(origins, targets):
        pairs = [[(distance(a, b), distance(b, a)) for b in targets.tolist()] for a in origins.tolist()]
        return np.moveaxis(np.array(pairs), 2, 0)

    function.table = table
    return function


@dataclass
class Case:
    positions: list
    terms: list
    scores: dict
    keywords: list
    origin: tuple
    planar: bool

    def engine(self, **parts):
        places = recoskq.Places(self.positions, self.terms, ids=range(len(self.terms)), planar=self.planar)
        return recoskq.Engine(places, similarity=lambda word, label: self.scores.get((word, label), 0.0), **parts)

    def search(self, engine, options, keywords=None, **more):
        where = dict(zip(("x", "y") if self.planar else ("lat", "lon"), self.origin, strict=True))
        return engine.search(keywords or self.keywords, **where, **options, min_similarity=0.3, **more)


def random_case(seed, places=(3, 12), keywords=(1, 4), terms=7, most_terms=3, centre=None):
    """Half of the cases lie on a small grid, so that positions are shared and costs tie."""
    rng = random.Random(seed)
    grid = rng.random() < 0.5

    def position():
        x, y = (rng.randint(0, 5), rng.randint(0, 5)) if grid else (rng.uniform(0, 5), rng.uniform(0, 5))
        if centre is None:
            return x, y
        return min(90.0, centre[0] + (x - 2.5) * 0.004), (centre[1] + (y - 2.5) * centre[2] + 180) % 360 - 180

    vocabulary = [f"t{number}" for number in range(terms)]
    words = [f"k{number}" for number in range(rng.randint(*keywords))]
    count = rng.randint(*places)
    levels = rng.choice([[1.0], [1.0, 0.8, 0.6, 0.2], [rng.random() for _ in range(9)]])
    return Case(
        positions=[position() for _ in range(count)],
        terms=[rng.sample(vocabulary, rng.randint(1, most_terms)) for _ in range(count)],
        scores={
            (word, term): rng.choice(levels) for word in words for term in rng.sample(vocabulary, rng.randint(1, 3))
        },
        keywords=words,
        origin=position(),
        planar=centre is None,
    )


def every_cost(seed, unit=1.0):
    rng = random.Random(seed)
    for (phi1, phi2), semantic in itertools.product(PHIS, SEMANTICS):
        yield {
            "cost": f"type4:phi1={phi1},phi2={phi2}",
            "weights": rng.choice(WEIGHTS),
            "scale": unit * rng.choice([1, 5, 30]),
            "semantic": semantic,
        }


class Oracle:
    def __init__(self, case, distance, options):
        self.case, self.distance, self.options = case, distance, options
        self.phi1, self.phi2 = (float(part.split("=")[1]) for part in options["cost"].split(","))
        self.reach = [distance(case.origin, position) for position in case.positions]
        self.gaps = {}
        for word in case.keywords:
            best = [max(case.scores.get((word, term), 0.0) for term in terms) for terms in case.terms]
            gaps = {
                place: 1 - score
                for place, score in enumerate(best)
                if score >= 0.3 and self.reach[place] + distance(case.positions[place], case.origin) < INF
            }
            if gaps:
                self.gaps[word] = gaps

    def cost(self, assignment):
        case, group = self.case, set(assignment.values())
        reach = {INF: max, 1: sum, -INF: min}[self.phi1](self.reach[place] for place in group)
        pairs = itertools.permutations(group, 2)
        spread = max((self.distance(case.positions[a], case.positions[b]) for a, b in pairs), default=0.0)
        gaps = [self.gaps[word][place] for word, place in assignment.items()]
        terms = [term for place in group for term in case.terms[place]]
        words = list(map(self.keyword_of, assignment))
        semantic = {
            "mean": sum(gaps) / len(gaps),
            "max": max(gaps),
            "pairwise": max(1 - case.scores.get((word, term), 0.0) for word in words for term in terms),
        }[self.options["semantic"]]
        weights, scale = self.options["weights"], self.options["scale"]
        parts = zip(weights, (reach / scale, spread / scale, semantic), strict=True)
        return (sum if self.phi2 == 1 else max)(
            [weight / sum(weights) * part if weight else 0.0 for weight, part in parts]
        )

    def keyword_of(self, key):
        """The keyword that a key of an assignment stands for."""
        return key

    def ranking(self, gaps=None):
        """The finite costs of the distinct groups, cheapest first."""
        gaps, cheapest = gaps or self.gaps, {}
        for places in itertools.product(*gaps.values()) if gaps else ():
            group = frozenset(places)
            cheapest[group] = min(cheapest.get(group, INF), self.cost(dict(zip(gaps, places, strict=True))))
        return sorted(cost for cost in cheapest.values() if cost < INF)

    def better_places(self, assignment):
        """Each keyword with each place that matches it better, or as well and is nearer."""
        for word, current in assignment.items():
            gaps = self.gaps[word]
            for place, gap in gaps.items():
                if (gap, self.reach[place] * (1 + 1e-9) + 1e-7) < (gaps[current], self.reach[current]):
                    yield word, place

    def better_move(self, assignment):
        """A move that the tie rule should have made, if there is one."""
        ceiling = self.cost(assignment) * (1 + 1e-10)
        for word, place in self.better_places(assignment):
            if self.cost({**assignment, word: place}) <= ceiling:
                return word, place
        return None


def assignment(answer):
    return {match.keyword: int(match.place.id) for match in answer.matches}
