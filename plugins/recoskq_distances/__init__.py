"""The bundled distances."""

import recoskq


def make_haversine() -> object:
    """The great circle, in metres. Geographic data only."""
    from recoskq_distances.formulas import Haversine

    return Haversine()


def make_euclidean() -> object:
    """The straight line. On geographic data, the chord in metres."""
    from recoskq_distances.formulas import ByData, Chord, Euclidean

    return ByData(planar=Euclidean(), geographic=Chord())


def make_manhattan() -> object:
    """The sum of the two axes' distances. On geographic data, north-south plus east-west metres."""
    from recoskq_distances.formulas import ByData, Manhattan, MeridianAndParallel

    return ByData(planar=Manhattan(), geographic=MeridianAndParallel())


@recoskq.hookimpl
def recoskq_location_distances() -> "recoskq.Factories":
    return {"haversine": make_haversine, "euclidean": make_euclidean, "manhattan": make_manhattan}
