"""A network made ready for one mode of travel."""

import threading
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from recoskq_streets.graph import build_arcs, build_graph
from recoskq_streets.network import BOTH, Array, Network
from recoskq_streets.paths import Workspace, allocate
from recoskq_streets.snapping import build_tree

if TYPE_CHECKING:
    from recoskq_streets.street_names import Labels


class PreparedNetwork:
    """One mode's graph, arcs and segment tree. Street changes do not alter them, so changed distances share them."""

    def __init__(self, network: Network, mode: int) -> None:
        self.network, self.mode = network, mode
        self.graph = graph = build_graph(network, mode)
        self.symmetric = bool((graph.edges["passes"] == BOTH).all())
        self.out = build_arcs(graph)
        self.tree = build_tree(graph)
        self._threads = threading.local()

    @property
    def workspace(self) -> Workspace:
        """The calling thread's own memory for searches, which is allocated on first use."""
        try:
            workspace: Workspace = self._threads.workspace
        except AttributeError:
            workspace = self._threads.workspace = allocate(self.out)
        return workspace

    @cached_property
    def labels(self) -> "Labels":
        from recoskq_streets.street_names import Labels

        return Labels(self.network)

    @cached_property
    def _ratios(self) -> Array:
        """Each line's least weight for a unit of its length; infinite for one that this mode cannot use."""
        edges = self.graph.edges
        ratios = np.full(len(self.network.passes), np.inf)
        weights, lengths = edges["weight"], edges["length"]
        of_edge = np.divide(weights, lengths, out=np.full(len(edges), np.inf), where=lengths > 0)
        np.minimum.at(ratios, edges["line"], of_edge)
        return ratios

    def lower_bound(self, factors: Array) -> float:
        """The largest ratio such that no edge, nor the way to the street, costs less than it times its length."""
        with np.errstate(invalid="ignore", over="ignore"):
            return float(np.fmin.reduce(self._ratios * factors, initial=1.0))

    @cached_property
    def edge_offsets(self) -> Array:
        """Where each line's edges begin."""
        counts = np.bincount(self.graph.edges["line"], minlength=len(self.network.passes))
        return np.concatenate([[0], counts.cumsum()])
