"""What a backdrop paints at a position, worked out as a canvas does it."""

import recoskq
from recoskq.maps.backdrop import Streets, backdrop


def winding(ring, lat, lon):
    turns = 0
    for (lat0, lon0), (lat1, lon1) in zip(ring, [*ring[1:], ring[0]], strict=True):
        if (lat0 <= lat) != (lat1 <= lat) and lon < lon0 + (lat - lat0) / (lat1 - lat0) * (lon1 - lon0):
            turns += 1 if lat1 > lat0 else -1
    return turns


def painted(shapes, lat, lon):
    """The kinds of area that cover the position, under the non-zero rule."""
    kinds = {shape["kind"] for shape in shapes} - {"river", "stream", "rail"}
    return {kind for kind in kinds if sum(winding(each["points"], lat, lon) for each in shapes if each["kind"] == kind)}


def backdrop_of(source, *box):
    engine = source if isinstance(source, recoskq.Engine) else recoskq.Engine(source, similarity="exact")
    return backdrop(engine.metric.places, Streets(engine.metric), box)
