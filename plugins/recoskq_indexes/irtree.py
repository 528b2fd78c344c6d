"""The `irtree` index.

In the paper's IR-tree, each node knows its box and the terms below it. Here the tree branches by term
first and by space after that, so every node has exactly one term below it, and its box fits that term's
places. A search for a rare term then never visits the nodes of the frequent ones.
"""

from collections.abc import Sequence

from recoskq import Places, kernels


class IRTree:
    def build(self, places: Places) -> "TermTrees":
        """Pack a k-d tree for each term, unless the places hold the trees from a saved index or an earlier build."""
        if places.trees is None:
            places.trees = kernels.pack(places.space, *places.by_term)
        return TermTrees(places.trees)


class TermTrees:
    def __init__(self, block: kernels.Block) -> None:
        self.block = block

    def nearest(self, term: int, point: Sequence[float], count: int) -> kernels.Array:
        return kernels.nearest(self.block, term, point, count)

    def within(self, term: int, point: Sequence[float], radius: float) -> kernels.Array:
        return kernels.within(self.block, term, point, radius)
