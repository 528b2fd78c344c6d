"""The distance along streets."""

import recoskq


def make_network(
    parts: "recoskq.Registry", mode: str = "walk", file: str | None = None, snap: float | None = None
) -> object:
    """The shortest way along streets, by walk, bike or drive. The streets are the data's own, or those of a file."""
    from recoskq_streets.sources import Streets

    return Streets(mode, file, snap, parts)


@recoskq.hookimpl
def recoskq_location_distances() -> "recoskq.Factories":
    return {"network": make_network}
