"""The bundled spatial indexes, and the reader of saved ones."""

import recoskq
from recoskq_indexes.saved import SavedIndexReader


def make_irtree() -> "recoskq.Index":
    """The paper's IR-tree in flat arrays, with a subtree for each term."""
    from recoskq_indexes.irtree import IRTree

    return IRTree()


@recoskq.requires("rtree", install="pip install rtree")
def make_rtree() -> "recoskq.Index":
    """An R-tree for each term, on the Rtree package."""
    from recoskq_indexes.rtrees import RTrees

    return RTrees()


@recoskq.hookimpl
def recoskq_spatial_indexes() -> "recoskq.Factories":
    return {"irtree": make_irtree, "rtree": make_rtree}


@recoskq.hookimpl
def recoskq_readers() -> "recoskq.Factories":
    return {"index": SavedIndexReader}
