"""The distance along streets."""

import recoskq


@recoskq.hookimpl
def recoskq_location_distances() -> "recoskq.Factories":
    return {}
