"""The `network` distance: its agreement with SciPy, a walking query's time, and OSMnx's time for the same distances.

python benchmarks/streets.py helsinki monaco.osm.pbf porto-alegre.osm.pbf --grid 1000000
"""

import argparse
import itertools
import logging
import math
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

import recoskq
from recoskq import toolkit
from recoskq_streets.network import ANNEX, BOTH, EVERY_MODE, MODES, NO_STOP, Array, Network, plain_network

KEYWORDS = 5

Query = dict[str, Any]


def median_ms(work: Callable[[Any], object], cases: Iterable[Any]) -> float:
    """Processor time, which other programs disturb less than the clock's."""
    times = []
    for case in cases:
        start = time.process_time()
        work(case)
        times.append(time.process_time() - start)
    return 1000 * statistics.median(times)


def prepared(places: recoskq.Places, mode: str = "walk") -> Any:
    return recoskq.Registry().create("distance", f"network:mode={mode}").prepare(places)


def digraph(network: Network, mode: int) -> Any:
    """The mode's streets for NetworkX and OSMnx, with a node for every node, and their own formula for lengths."""
    import networkx
    import osmnx

    graph, spare = networkx.MultiDiGraph(crs="epsg:4326"), itertools.count(len(network.positions))
    for line, passes in enumerate(network.passes.tolist()):
        for ends in itertools.pairwise(network.nodes[network.offsets[line] : network.offsets[line + 1]].tolist()):
            tail, head = (next(spare) if network.barriers[node] >> mode & 1 else node for node in ends)
            (lat1, lon1), (lat2, lon2) = network.positions[list(ends)].tolist()
            length = float(osmnx.distance.great_circle(lat1, lon1, lat2, lon2, toolkit.EARTH_RADIUS))
            for way, arc in enumerate(((tail, head), (head, tail))):
                if passes >> 2 * mode + way & 1:
                    graph.add_nodes_from([(tail, {"y": lat1, "x": lon1}), (head, {"y": lat2, "x": lon2})])
                    graph.add_edge(*arc, length=length, stops=not passes & NO_STOP)
    return graph


def worst_error(places: recoskq.Places, network: Network, mode: int) -> float:
    """The largest difference from SciPy among 300 nodes of the largest component, in metres."""
    import networkx
    from scipy.sparse.csgraph import dijkstra

    graph = digraph(network, mode)
    main = max(networkx.strongly_connected_components(graph), key=len)
    # A position tells only one node at a spot from the others.
    _, spot, sharing = np.unique(network.positions, axis=0, return_inverse=True, return_counts=True)
    stops = {tail for tail, head, stops in graph.edges(data="stops") if stops and tail in main and head in main}
    usable = sorted(node for node in stops if node < len(spot) and sharing[spot[node]] == 1)
    nodes = np.random.default_rng(0).permutation(usable)[:300]
    rows = list(map({node: row for row, node in enumerate(graph)}.get, nodes.tolist()))
    expected = dijkstra(networkx.to_scipy_sparse_array(networkx.DiGraph(graph), weight="length"), indices=rows)[:, rows]
    there, back = prepared(places, MODES[mode]).table(network.positions[nodes], network.positions[nodes])
    return float(max(np.abs(there - expected).max(), np.abs(back.T - expected).max()))


def queries(places: recoskq.Places, count: int, starts: Array) -> list[Query]:
    """Each has five terms that at least five places have, and begins a few steps from one of the starts."""
    rng = np.random.default_rng(0)
    terms = [term for number, term in enumerate(places.vocabulary.terms) if len(places.having(number)) >= 5]
    return [
        {"keywords": rng.choice(terms, KEYWORDS, replace=False).tolist(), "lat": lat, "lon": lon}
        for lat, lon in (rng.choice(starts, count) + rng.normal(0, 1e-4, (count, 2))).tolist()
    ]


def query_ms(places: recoskq.Places, asked: list[Query]) -> float:
    engine = recoskq.Engine(places, similarity="exact", distance="network")
    if any(engine.search(**query).status == "approximate" for query in asked[:20]):
        raise SystemExit("A query ran out of time.")
    return median_ms(lambda query: engine.search(**query), asked)


class Recorder:
    """A distance that notes the tables which a search asks for."""

    def __init__(self, distance: Any) -> None:
        self.distance, self.symmetric, self.lower_bound = distance, distance.symmetric, distance.lower_bound
        self.tables: list[tuple[Array, Array]] = []

    def __call__(self, origins: Array, targets: Array) -> Any:
        return self.distance(origins, targets)

    def table(self, origins: Array, targets: Array) -> Any:
        self.tables.append((origins.copy(), targets.copy()))
        return self.distance.table(origins, targets)


def against_osmnx(places: recoskq.Places, network: Network, asked: list[Query]) -> tuple[float, float]:
    """Our time and NetworkX's for the tables of a query.

    NetworkX has the advantages: OSMnx's simplified graph, positions snapped to nodes beforehand, one search for each
    distinct origin of the query, no way back, and a cutoff at the farthest distance that we found.
    """
    import networkx
    import osmnx

    graph, recorder = osmnx.simplify_graph(digraph(network, 0)), Recorder(prepared(places))
    engine, ours, theirs = recoskq.Engine(places, similarity="exact", distance=recorder), [], []
    junctions = np.array(list(max(networkx.strongly_connected_components(graph), key=len)))
    lats, lons = np.array([(graph.nodes[node]["y"], graph.nodes[node]["x"]) for node in junctions.tolist()]).T
    for query in asked:
        recorder.tables = []
        engine.search(**query)
        ours.append(recorder.tables)
        cutoffs: dict[int, float] = {}
        for origins, targets in recorder.tables:
            lengths = osmnx.distance.great_circle(origins[:, :1], origins[:, 1:], lats, lons)
            nodes = junctions[lengths.argmin(axis=1)].tolist()
            for node, row in zip(nodes, recorder.distance.table(origins, targets)[0], strict=True):
                cutoffs[node] = max(cutoffs.get(node, 0.0), row[np.isfinite(row)].max(initial=0.0))
        theirs.append(cutoffs)
    search = networkx.single_source_dijkstra_path_length
    return (
        median_ms(lambda tables: [recorder.distance.table(*table) for table in tables], ours),
        median_ms(lambda cutoffs: [search(graph, *item, weight="length") for item in cutoffs.items()], theirs),
    )


def grid(nodes: int) -> recoskq.Places:
    """Blocks of 50 m around (0, 0), with a place for every four junctions. Grids of any size have the same centre."""
    half, step = math.isqrt(nodes) // 2, math.degrees(50 / toolkit.EARTH_RADIUS)
    cells = np.mgrid[-half:half, -half:half].reshape(2, -1).T
    rows = np.arange(len(cells)).reshape(2 * half, -1)
    # A street is ten blocks long.
    lines = [line[at : at + 11] for line in (*rows, *rows.T) for at in range(0, 2 * half - 1, 10)]
    offsets, passes = np.cumsum([0, *map(len, lines)]), np.full(len(lines), BOTH * EVERY_MODE)
    labels = [[f"way/{number}"] for number in range(len(lines))]
    network = plain_network(cells * step, offsets, np.concatenate(lines), passes, labels, planar=False)
    homes = cells[(cells % 2 == 0).all(axis=1)]
    noise = np.sin(homes @ [[12.9898, 39.346, 73.156], [78.233, 11.135, 52.235]]) * 43758.5453 % 1
    terms = [[f"kind{number}"] for number in (60 * noise[:, 2] ** 2).astype(int).tolist()]
    annex = recoskq.Annex(ANNEX, network._replace(mapped=True).tidied().to_arrays())
    return recoskq.Places((homes + noise[:, :2]) * step, terms, annexes=[annex])


def cities(sources: list[str], count: int) -> Iterator[str]:
    yield "| City | Nodes | Worst error, m | Query, ms | Its distances, ms | NetworkX's, ms | Ratio |"
    yield "|---" * 7 + "|"
    for source in sources:
        places = recoskq.load(source)
        network, asked = Network.from_arrays(places.annexes[0].arrays), queries(places, count, places.positions)
        error = max(worst_error(places, network, mode) for mode in range(len(MODES)))
        query, (ours, theirs) = query_ms(places, asked), against_osmnx(places, network, asked[:20])
        figures = f"{error:.1e} | {query:.2f} | {ours:.2f} | {theirs:.1f} | {theirs / ours:.0f}"
        yield f"| {Path(source).name} | {len(network.positions):,} | {figures} |"


def grids(sizes: list[int], count: int) -> Iterator[str]:
    yield "\n| Grid's nodes | Query, ms | Opening the streets, ms | Reweighting one, ms | Closing one, ms |"
    yield "|---" * 5 + "|"
    asked = queries(grid(10_000), count, np.random.default_rng(0).uniform(-0.005, 0.005, (count, 2)))
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            grid(size).save(Path(folder, "grid.recoskq"))
            places = recoskq.load(Path(folder, "grid.recoskq"))
            figures = [query_ms(places, asked), median_ms(prepared, [places] * 3)]
            for factor in (2.0, math.inf):
                batches = [[recoskq.StreetChange(f"way/{way}", factor)] for way in range(100, 1000, 100)]
                figures.append(median_ms(prepared(places).changed, batches))
            yield f"| {size:,} | {' | '.join(f'{figure:.2f}' for figure in figures)} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", default=["helsinki"], help="OpenStreetMap extracts")
    parser.add_argument("--grid", type=int, default=1_000_000, help="the nodes of the large grid")
    parser.add_argument("--queries", type=int, default=200)
    options = parser.parse_args()
    logging.getLogger("recoskq").setLevel(logging.ERROR)
    for row in itertools.chain(
        cities(options.sources, options.queries), grids([10_000, options.grid], options.queries)
    ):
        print(row, flush=True)
