"""The reader of OpenStreetMap files."""

import os
import re

import recoskq

_OSM_NAME = re.compile(r"\.(pbf|o5m|(osm|xml|osm\.xml|opl)(\.gz|\.bz2)?)$", re.IGNORECASE)


@recoskq.requires("osmium", "shapely", install="pip install osmium shapely")
class OsmReader:
    """An OpenStreetMap extract: .osm.pbf, or XML, which may be compressed."""

    def accepts(self, source: object) -> bool:
        return isinstance(source, str | os.PathLike) and bool(_OSM_NAME.search(os.fspath(source)))

    def read(self, source: object, planar: bool) -> "recoskq.Places":
        from recoskq_osm.extract import read_osm

        path = _path(source)
        ending = _OSM_NAME.search(path)
        return read_osm(path, ending[1].lower() if ending else "")


def _path(source: object) -> str:
    if not isinstance(source, str | os.PathLike):
        raise recoskq.DataError(f"This reader needs a file's path, not a {type(source).__name__}.")
    return str(os.fspath(source))


@recoskq.hookimpl
def recoskq_readers() -> "recoskq.Factories":
    return {"osm": OsmReader}
