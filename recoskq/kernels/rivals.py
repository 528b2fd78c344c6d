"""Rivals are keywords that must not share a place: those of one wish for several places, or all under `distinct`."""

from recoskq.kernels.jit import inlined, step
from recoskq.kernels.layout import Array, Record, View


@inlined
def serves(run: Record, keyword: int) -> bool:
    """Whether the keyword is one of those of the run's wish."""
    return bool(run.keyword <= keyword < run.keyword + run.count)


@inlined
def has_rival(view: View, piece: Record) -> bool:
    """Whether some other keyword may not share a place with the piece's keyword."""
    return bool(view.query[0].distinct or view.runs[piece.run].count > 1)


@inlined
def is_rival(view: View, piece: Record, keyword: int) -> bool:
    """Whether the piece's keyword and this one need different places."""
    return bool(keyword != piece.keyword and (view.query[0].distinct or serves(view.runs[piece.run], keyword)))


@step
def is_taken(view: View, group: Array, piece: Record, before: int) -> bool:
    """Whether a rival among the group's first `before` keywords has the piece's place."""
    taken = False
    for keyword in range(before):
        taken |= group[keyword].place == piece.place and is_rival(view, piece, keyword)
    return taken


@step
def has_clash(view: View, group: Array) -> bool:
    """Whether two rivals share a place in the group, which has a piece for each keyword."""
    clash = False
    for keyword in range(view.query[0].keywords if view.query[0].has_rivals else 0):
        clash |= is_taken(view, group, group[keyword], keyword)
    return clash
