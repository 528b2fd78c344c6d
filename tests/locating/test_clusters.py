import networkx as nx
import numpy as np
import pytest

from recoskq.locating.clusters import clusters, middle


@pytest.mark.parametrize("seed", range(20))
def test_clusters_are_the_linked_sets(seed):
    # Points on the grid that they are snapped to make the comparison exact.
    points = np.random.default_rng(seed).integers(0, (60, 40, 6), (120, 3)).astype(float)
    graph = nx.from_numpy_array(np.linalg.norm(points[:, None] - points, axis=2) <= 4)
    assert sorted(map(list, clusters(points, 4))) == sorted(map(sorted, nx.connected_components(graph)))


def test_a_stray_point_does_not_move_the_middle():
    points = np.array([[x, 0.0, 0.0] for x in (0, 1, 2, 3, 900)])
    assert middle(points, np.ones(5)) == 2
    assert middle(points, np.array([9.0, 1, 1, 1, 1])) == 0
