import functools
import itertools
import math
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import recoskq
from conftest import EXAMPLES, ids
from oracle import Oracle, every_cost, haversine, random_case
from recoskq import StreetChange
from recoskq.testing import DistanceKit
from recoskq_streets.network import Network
from street_oracle import INF, StreetOracle, csgraph, random_town, write_edges

HALLS = recoskq.load(EXAMPLES / "halls.csv", planar=True)
CORRIDORS = f"network:file={EXAMPLES / 'corridors.csv'}"


def prepared(spec, places=HALLS):
    return recoskq.Registry().create("distance", spec).prepare(places)


def somewhere(seed, points, edges):
    """Nodes, positions anywhere, and a repeat."""
    rng = random.Random(seed)
    positions = [points[edge[0]] for edge in edges[:3]] + [(rng.uniform(-1, 6), rng.uniform(-1, 6)) for _ in range(7)]
    return np.array([*positions, positions[-1]])


def assert_equal_to(oracle, distance, positions):
    expected = np.array([[oracle(origin, target) for target in positions] for origin in positions])
    there, back = distance.table(positions, positions)
    assert there == pytest.approx(expected)
    assert back == pytest.approx(expected.T)
    lines = np.linalg.norm(positions[:, None] - positions, axis=2)
    assert (there >= distance.lower_bound * lines - 1e-9).all()
    return expected


@pytest.mark.parametrize("seed", range(25))
def test_tables_pairs_and_legs_equal_scipys(seed, tmp_path):
    points, edges = random_town(seed)
    distance, positions = prepared(write_edges(tmp_path / "e.csv", points, edges)), somewhere(seed, points, edges)
    expected = assert_equal_to(StreetOracle(points, edges), distance, positions).ravel()
    origins, targets = positions.repeat(len(positions), axis=0), np.tile(positions, (len(positions), 1))
    assert distance(origins, targets) == pytest.approx(expected)
    assert [leg.length for leg in distance.legs(origins, targets)] == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(15))
def test_changes_equal_fresh_streets_and_leave_the_old_ones(seed, tmp_path):
    (points, edges), rng = random_town(seed), random.Random(seed)
    first = distance = prepared(write_edges(tmp_path / "e.csv", points, edges))
    positions, factors = somewhere(seed, points, edges), {}
    for _ in range(5):
        batch = [(rng.randrange(1, len(edges)), rng.choice([INF, INF, 1, 0.2, 3])) for _ in range(rng.randint(1, 3))]
        batch += [(edge, 1) for edge in factors if rng.random() < 0.2]
        factors |= dict(batch)
        distance = distance.changed([StreetChange(str(edge), factor) for edge, factor in batch])
        left = [(a, b, w * f, one) for n, (a, b, w, one) in enumerate(edges) if (f := factors.get(n, 1)) < INF]
        assert_equal_to(StreetOracle(points, left), distance, positions[3:])
    assert_equal_to(StreetOracle(points, edges), first, positions)


@pytest.mark.parametrize("seed", range(20))
def test_answers_equal_brute_force(seed, tmp_path):
    case, (points, edges) = random_case(seed, places=(3, 9), keywords=(1, 3)), random_town(seed)
    engine = case.engine(distance=write_edges(tmp_path / "e.csv", points, edges))
    oracle = functools.cache(StreetOracle(points, edges))
    for options in every_cost(seed):
        answer = case.search(engine, options, top=2)
        costs = [group.cost for group in (answer, *answer.alternatives) if group.cost is not None]
        assert costs == pytest.approx(Oracle(case, oracle, options).ranking()[:2])
        assert answer.status == ("optimal" if costs else "no_match")


@pytest.mark.parametrize(("number", "mode"), [(0, "walk"), (1, "bike"), (2, "drive")])
def test_helsinki_equals_scipy(helsinki, number, mode):
    from scipy.sparse import csr_array

    streets, arcs = Network.from_arrays(helsinki.places.annexes[0].arrays), {}
    is_barred, fresh, stops = streets.barriers >> number & 1, itertools.count(len(streets.positions)), set()
    for line, passes in enumerate(streets.passes.tolist()):
        for a, b in itertools.pairwise(streets.nodes[streets.offsets[line] : streets.offsets[line + 1]].tolist()):
            length = haversine(streets.positions[a], streets.positions[b])
            a, b = (next(fresh) if is_barred[node] else node for node in (a, b))
            arcs |= {arc: length for bit, arc in ((1, (a, b)), (2, (b, a))) if passes >> 2 * number & bit}
            stops |= {a} if passes < 64 and (a, b) in arcs and a < len(is_barred) else set()
    graph = csr_array((list(arcs.values()), tuple(zip(*arcs, strict=True))), shape=(next(fresh),) * 2)
    labels = csgraph.connected_components(graph, connection="strong")[1]
    inside = {a for a, b in arcs if labels[a] == labels[b] == np.bincount(labels).argmax()}
    nodes = random.Random(0).sample(sorted(stops & inside), 80)
    distance, positions = prepared(f"network:mode={mode}", helsinki.places), streets.positions[nodes]
    expected = csgraph.dijkstra(graph, indices=nodes)[:, nodes]
    assert distance.table(positions, positions)[0] == pytest.approx(expected, abs=1e-4)


def test_a_leg_is_as_long_as_its_geometry(helsinki):
    origins, targets = helsinki.places.positions[:600:4], helsinki.places.positions[1:601:4]
    for mode, (slowest, fastest) in {"walk": (3, 5.001), "drive": (4.999, 60)}.items():
        legs = prepared(f"network:mode={mode}", helsinki.places).legs(origins, targets)
        ways = [leg for leg in legs if 0 < leg.length < INF]
        assert len(ways) > 130
        for length, seconds, geometry in ways:
            assert sum(itertools.starmap(haversine, itertools.pairwise(geometry))) == pytest.approx(length, abs=0.01)
            assert slowest <= length / seconds * 3.6 <= fastest


@pytest.mark.parametrize("cost", ["type1", "type3"])
def test_half_fetched_rows_do_not_make_the_search_thrash(cost):
    engine = recoskq.Engine("helsinki", similarity="exact", distance="network:mode=drive")
    words = "cafe restaurant museum park sushi bar pub hotel bakery pizza clothes books".split()
    for step in range(6):
        answer = engine.search(words, lat=60.1732 - step / 1000, lon=24.9432, cost=cost, time_limit=20)
        assert (answer.status, answer.statistics.nodes < 20_000) == ("optimal", True)


def test_the_museums_halls(tmp_path):
    engine = recoskq.Engine(HALLS, similarity="exact", distance=CORRIDORS)
    # The Dutch masters are nearer in a straight line, but up the stairs.
    assert ids(engine.search(["paintings"], at="entrance")) == ["modern"]
    with engine.changes() as changes:
        changes.close_street("escalator")
    engine.save(tmp_path / "museum.recoskq")
    reopened = recoskq.Engine(tmp_path / "museum.recoskq", similarity="exact", distance="network")
    for each in engine, reopened:
        assert [(m.place.id, m.distance) for m in each.search(["paintings"], at="entrance").matches] == [("dutch", 80)]
    with reopened.changes() as changes:
        changes.reweight_street("escalator", 1)
    assert reopened.search(["paintings"], at="entrance").matches[0].distance == 50
    assert engine.search(["paintings"], x=900, y=0).unmatched[0].reason == "unreachable"


def test_threads_get_the_same_distances(helsinki):
    distance, positions = prepared("network:mode=bike", helsinki.places), helsinki.places.positions

    def row(start):
        return distance.table(positions[start:][:3], positions[start::9])

    with ThreadPoolExecutor(4) as pool:
        assert all(map(np.array_equal, pool.map(row, range(40)), map(row, range(40))))


@pytest.mark.parametrize(
    ("change", "message"),
    [(("stair", 2), "no street 'stair'.*'stairs'"), *((("stairs", bad), "factor") for bad in (0, -1, math.nan, "x"))],
)
def test_a_bad_change_is_named(change, message):
    with pytest.raises(recoskq.QueryError, match=message):
        prepared(CORRIDORS).changed([StreetChange(*change)])


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("network", "no streets.*file="),
        ("network:mode=fly", "'fly'.*walk, bike, drive"),
        ("network:snap=0", "above 0"),
        ("network:file=helsinki", "geographic streets, but the places are planar"),
        *((f"network:file=missing.{end}", f"missing.{end}") for end in ("csv", "graphml", "osm.pbf", "recoskq")),
    ],
)
def test_what_cannot_serve_is_refused(spec, message):
    with pytest.raises(recoskq.RecoskqError, match=message):
        prepared(spec)


def test_damaged_arrays_never_reach_a_kernel():
    arrays = dict(prepared(CORRIDORS).changed([StreetChange("exit", 2)]).annexes[0].arrays)
    faults = [{name: array[:-1]} for name, array in arrays.items() if len(array)]
    faults += [{name: arrays[name] + step} for name in ("nodes", "offsets", "label_numbers") for step in (-1, 1)]
    faults += [{"weights": -arrays["weights"]}, {"factors": arrays["factors"] * np.nan}, {"facts": np.array([2, 0, 0])}]
    for fault in faults:
        places = recoskq.Places([(0, 0)], [["a"]], planar=True, annexes=[recoskq.Annex("streets", arrays | fault)])
        with pytest.raises(recoskq.DataError, match="saved streets"):
            prepared("network", places)


def test_edge_lists_as_people_write_them(tmp_path):
    text = "Our halls\n\nSource;Target;Length (m);to x;to y\nENTRANCE;corner;2,5;9;9\ncorner;Greek hall;;;\n"
    (tmp_path / "e.csv").write_text(text, encoding="utf-8-sig", newline="\r\n")
    distance = prepared(f"network:file={tmp_path / 'e.csv'}")
    assert distance([(40, 0)], [(0, 0)]) == pytest.approx([2.5 + math.hypot(31, 9)])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("from,to,weight\negypt,rome,1", "line 2: no place has the id or name 'rome'"),
        ("from,to,weight\negypt,cafe,-1", "line 2: the weight '-1'"),
        ("from;to;weight\negypt;cafe;1,234", "ambiguous"),
        ("from,to,oneway\negypt,cafe,maybe", "'maybe'"),
        ("from,to,minutes\negypt,cafe,3", "no column weight.*'minutes'"),
        ("lat1,lon1,lat2,lon2\n1,2,3,4", "planar places needs"),
        ("from,to,weight,onewya\negypt,cafe,3,yes", "'onewya'.*call it oneway"),
        ("from,to,weight,Direction\negypt,cafe,3,yes", "'Direction'"),
        ("from,to\n", "no streets"),
        ("", "is empty"),
    ],
)
def test_a_faulty_edge_list_is_named(tmp_path, text, message):
    (tmp_path / "e.csv").write_text(text)
    with pytest.raises(recoskq.RecoskqError, match=message):
        prepared(f"network:file={tmp_path / 'e.csv'}")


@pytest.mark.parametrize("uphill", [300, 500])
def test_graphml_with_a_bent_two_way_street(tmp_path, uphill):
    networkx = pytest.importorskip("networkx")
    graph = networkx.MultiDiGraph(crs="epsg:4326")
    graph.add_nodes_from((node, {"x": str(node / 1000), "y": "0"}) for node in (0, 2, 3))
    graph.add_edge(0, 2, length="300", osmid="[7, 8]", geometry="LINESTRING (0 0, 0.001 0.001, 0.002 0)")
    graph.add_edge(2, 0, length=str(uphill), osmid="[8, 7]", geometry="LINESTRING (0.002 0, 0.001 0.001, 0 0)")
    graph.add_edge(2, 3, length="100", osmid="9", name="['Quay', 'Pier']")
    networkx.write_graphml(graph, tmp_path / "g.graphml")
    places, spec = recoskq.Places([(0, 0)], [["a"]]), f"network:file={tmp_path / 'g.graphml'}"
    distance, bend, ends = prepared(spec, places), [(0.001, 0.001)], [(0, 0), (0, 0.002)]
    assert np.array(distance.table(bend, ends))[:, 0] == pytest.approx(np.array([[uphill, 300], [300, uphill]]) / 2)
    slower = distance.changed([StreetChange("way/8", 2), StreetChange("pier", 3)])
    assert slower([(0, 0)], [(0, 0.002)]) == pytest.approx([600])
    graph.graph["crs"] = "epsg:32635"
    networkx.write_graphml(graph, tmp_path / "g.graphml")
    with pytest.raises(recoskq.DataError, match="epsg:32635"):
        prepared(spec, places)


class TestWalking(DistanceKit):
    part, source, changes = "network", "helsinki", (StreetChange("Mannerheimintie", 0.5),)


class TestDriving(DistanceKit):
    part, source, changes = "network:mode=drive", "helsinki", (StreetChange("Mannerheimintie", INF),)
