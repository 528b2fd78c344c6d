"""Distances along straight edges, by SciPy and by trying every edge, and random towns to measure in."""

import math
import random

import numpy as np
import pytest

csgraph = pytest.importorskip("scipy.sparse.csgraph")

INF = math.inf


class StreetOracle:
    """`edges` are (tail, head, weight, is one way), between `points` in space."""

    def __init__(self, points, edges, farthest=INF):
        self.points, self.edges, self.farthest = np.asarray(points, float), edges, farthest
        self.weights = np.full((len(points), len(points)), INF)
        for tail, head, weight, one_way in edges:
            for arc in [(tail, head)] + [(head, tail)] * (not one_way):
                self.weights[arc] = min(self.weights[arc], weight)
        self.between = csgraph.dijkstra(csgraph.csgraph_from_dense(self.weights, null_value=INF))

    def snap(self, position):
        feet = []
        for tail, head in sorted({tuple(sorted(edge[:2])) for edge in self.edges}):
            start, along = self.points[tail], self.points[head] - self.points[tail]
            share = min(1.0, max(0.0, (position - start) @ along / (along @ along)))
            share = round(share) if abs(share - round(share)) < 1e-12 else share
            feet.append((math.dist(position, start + share * along), tail, head, share))
        return min(feet)

    def __call__(self, origin, target):
        if tuple(origin) == tuple(target):
            return 0.0
        (gap, a, b, s), (other_gap, c, d, t) = self.snap(np.array(origin)), self.snap(np.array(target))
        if max(gap, other_gap) > self.farthest:
            return INF

        def part(share, tail, head):
            return share * self.weights[tail, head] if share else 0.0

        ways = [
            leaving + self.between[start, end] + arriving
            for start, leaving in ((a, part(s, b, a)), (b, part(1 - s, a, b)))
            for end, arriving in ((c, part(t, c, d)), (d, part(1 - t, d, c)))
        ]
        if (a, b) == (c, d):
            ways.append(part(t - s, a, b) if t >= s else part(s - t, b, a))
        return gap + min(ways) + other_gap


def random_town(seed):
    """Points and edges in the square from 0 to 5, with one-way streets, parallel edges, short cuts and islands."""
    rng = random.Random(seed)
    points = [(rng.uniform(0, 5), rng.uniform(0, 5)) for _ in range(rng.randint(4, 60 if seed % 3 else 14))]
    one_way, least = rng.choice([0, 0.3, 0.6]), rng.choice([1, 1, 0.3, 0])
    edges = []
    for _ in range(rng.randint(len(points), 3 * len(points))):
        tail = rng.randrange(len(points))
        head = rng.choice(sorted(range(len(points)), key=lambda node: math.dist(points[node], points[tail]))[1:4])
        stretch = rng.choice([least, 1, rng.uniform(1, 3)])
        edges.append((tail, head, stretch * math.dist(points[tail], points[head]), rng.random() < one_way))
    return points, edges


def write_edges(path, points, edges):
    """An edge list whose ids are the edges' numbers. Returns the distance's spec."""
    rows = [
        ",".join(map(str, (number, *points[tail], *points[head], weight, one_way)))
        for number, (tail, head, weight, one_way) in enumerate(edges)
    ]
    path.write_text("\n".join(["id,x1,y1,x2,y2,weight,oneway", *rows]))
    return f"network:file={path},snap=100"
