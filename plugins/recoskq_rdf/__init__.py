"""The reader of places described in RDF."""

import recoskq


@recoskq.hookimpl
def recoskq_readers() -> "recoskq.Factories":
    return {}
