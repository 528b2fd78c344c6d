import math
import random
import tracemalloc

import numpy as np
import pytest

import recoskq
from recoskq_taxonomies import taxonomy_building
from recoskq_taxonomies.concept_pairs import Pairs, Targets
from recoskq_taxonomies.measures import MEASURES, apply_measure, choose_measure
from recoskq_taxonomies.taxonomy import Taxonomy
from recoskq_taxonomies.taxonomy_building import build_taxonomy


def build(parents):
    arrays, concept_of = build_taxonomy(parents)
    return Taxonomy(arrays), concept_of


def score(parents, one, other, measure, **options):
    taxonomy, concept_of = build(parents)
    pairs = Pairs(Targets(taxonomy, [concept_of[other]]), [concept_of[one]])
    return apply_measure(choose_measure(measure, **options), pairs).item()


# root ─ food ─ restaurant ─ pizzeria, diner
#      │      └ cafe
#      └ culture ─ museum
TREE = [[], [], [1], [2], [2], [1], [], [6]]
FOOD, RESTAURANT, PIZZERIA, DINER, CAFE, CULTURE, MUSEUM = range(1, 8)

# From restaurant to cafe: l = 2, h = 1 and D = 3. Of 8 concepts, 5 are at or below food and 3 at or below restaurant,
# so the information is 1 - ln 5 / ln 8 = 0.226024 for food, 0.471679 for restaurant and 1 for cafe.
ON_PAPER = {
    "closeness": 0.666667,  # 1 - 2/6
    "li": 0.359995,  # 0.670320 * 0.537050
    "path": 0.333333,
    "wu-palmer": 0.5,  # 2 / (2 + 2)
    "leacock-chodorow": 0.435425,  # -ln(3/7) / ln 7
    "resnik": 0.226024,
    "lin": 0.307165,  # 0.452048 / 1.471679
    "jiang-conrath": 0.490184,  # 1 - (1.471679 - 0.452048) / 2
    "wpath": 0.344634,  # 1 / (1 + 2 * 0.950815)
}


@pytest.mark.parametrize("measure", MEASURES)
def test_measures_on_paper(measure):
    assert score(TREE, RESTAURANT, CAFE, measure) == pytest.approx(ON_PAPER[measure], abs=2e-6)


@pytest.mark.parametrize("measure", MEASURES)
def test_a_concept_scores_one_with_itself(measure):
    assert [score(TREE, node, node, measure) for node in range(len(TREE))] == [1.0] * len(TREE)


def test_options_on_paper():
    assert score(TREE, PIZZERIA, DINER, "li", alpha=0.5, beta=1) == pytest.approx(0.367879 * 0.964028, abs=1e-6)
    assert score(TREE, PIZZERIA, DINER, "wpath", k=1) == pytest.approx(1 / 3)


def test_a_path_goes_by_a_common_ancestor_and_not_by_a_common_child():
    assert score([*TREE, [PIZZERIA, MUSEUM]], PIZZERIA, MUSEUM, "path") == pytest.approx(1 / 6)


@pytest.mark.parametrize(
    ("measure", "options", "message"),
    [
        ("cosine", {}, "no measure 'cosine'.*wu-palmer"),
        ("path", {"alpha": 1.0}, "alpha belongs to the measure li"),
        ("li", {"beta": -1.0}, "beta=-1.0"),
        ("li", {"alpha": math.nan}, "alpha=nan"),
        ("wpath", {"k": 2.0}, "from 0 to 1"),
    ],
)
def test_bad_measures(measure, options, message):
    with pytest.raises(recoskq.SpecError, match=message):
        choose_measure(measure, **options)


def test_a_users_function_is_a_measure():
    assert score(TREE, PIZZERIA, CAFE, lambda pairs: 0.5**pairs.length) == 0.125
    for wrong, message in [(lambda pairs: pairs.length, "the score 3.0"), (lambda pairs: [1, 1, 1], "shaped like")]:
        with pytest.raises(recoskq.PartError, match=message):
            score(TREE, PIZZERIA, CAFE, wrong)


def brute_force(parents):
    """Fewest edges up, by Floyd and Warshall; depths; and sizes, all by node. Edges within a cycle cost nothing."""
    nodes = range(len(parents))

    def closure(edges):
        up = np.full((len(nodes), len(nodes)), np.inf)
        np.fill_diagonal(up, 0)
        for child, parent, cost in edges:
            up[child, parent] = min(up[child, parent], cost)
        for by in nodes:
            up = np.minimum(up, up[:, [by]] + up[[by]])
        return up

    edges = [(child, parent) for child in nodes for parent in parents[child] if parent]
    reaches = np.isfinite(closure((*edge, 1) for edge in edges))
    same = reaches & reaches.T
    edges += [(node, 0) for node in nodes[1:] if (reaches[node] == same[node]).all()]
    weighted = [(child, parent, int(not same[child, parent])) for child, parent in edges]
    up, depths = closure(weighted), [0] * len(nodes)
    for _ in nodes:
        for child, parent, cost in weighted:
            depths[child] = max(depths[child], depths[parent] + cost)
    leaders = [node for node in nodes if not same[node, :node].any()]
    return up, np.array(depths), np.isfinite(up[leaders]).sum(axis=0)


@pytest.mark.parametrize("seed", range(40))
def test_against_brute_force(seed, monkeypatch):
    monkeypatch.setattr(taxonomy_building, "_BLOCK", 7)
    rng = random.Random(seed)
    count = rng.randint(2, 30)
    parents = [[], *(rng.choices(range(node), k=rng.choice([0, 1, 1, 2, 3])) for node in range(1, count))]
    for _ in range(seed % 4):
        parents[rng.randrange(1, count)].append(rng.randrange(1, count))
    up, depths, sizes = brute_force(parents)
    taxonomy, concept_of = build(parents)
    assert taxonomy.depths[concept_of].tolist() == depths.tolist()
    assert taxonomy.sizes[concept_of].tolist() == sizes.tolist()

    targets = rng.choices(range(count), k=5)
    prepared = Targets(taxonomy, [concept_of[node] for node in targets])
    pairs = Pairs(prepared, concept_of)
    for row, target in enumerate(targets):
        for walk, steps in [(taxonomy.ancestors, up[target]), (taxonomy.descendants, up[:, target])]:
            expected = {concept_of[node] for node in np.flatnonzero(np.isfinite(steps))}
            assert walk(concept_of[target]).tolist() == sorted(expected)
        for source in range(count):
            lengths = up[source] + up[target]
            common = np.isfinite(lengths)
            assert pairs.length[row, source] == lengths.min()
            assert pairs.common_depth[row, source] == depths[common].max()
            information = 1 - math.log(sizes[common].min()) / math.log(sizes[0])
            assert pairs.common_information[row, source] == pytest.approx(information)
            assert prepared.below([concept_of[source]])[row] == np.isfinite(up[target, source])
    for measure in MEASURES.values():
        assert ((apply_measure(measure, pairs) == 1) == (pairs.length == 0)).all()


def test_a_deep_ladder_needs_no_recursion_and_little_memory():
    count = 10_000
    # Numbered from the bottom, so that the search for cycles goes the whole way up at once.
    parents = [[], *([above for above in (node + 1, node + 2) if above <= count] for node in range(1, count + 1))]
    tracemalloc.start()
    taxonomy, concept_of = build(parents)
    pairs = Pairs(Targets(taxonomy, concept_of), [concept_of[1]])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (taxonomy.greatest_depth, taxonomy.sizes[1], pairs.length[count, 0]) == (count, count, count // 2)
    assert peak < 30e6
