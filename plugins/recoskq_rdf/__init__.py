"""The reader of places described in RDF."""

import math
import os
import re
from pathlib import Path

import recoskq
from recoskq_rdf.shape_depth import is_too_deep
from recoskq_rdf.zip_names import inner_name

__all__ = ["is_too_deep", "position_of_wkt"]

_RDF_NAME = re.compile(r"\.(jsonld|json-ld|ttl|turtle|trig|n3|nt|nq|nquads|rdf|owl|rdf\.xml)(\.gz|\.bz2|\.xz)?$", re.I)

# Other formats share these endings, so the file's beginning decides. GeoJSON may have a context too.
_SIGNS = {
    ".json": re.compile(rb'(?s)(?!.*"type"\s*:\s*"Feature(Collection)?").*"@(context|graph|type)"\s*:'),
    ".xml": re.compile(rb"(?s).*<(\w+:)?RDF\s"),
}
_BEGINNING = 1 << 16


def position_of_wkt(literal: str, planar: bool) -> tuple[float, float]:
    """The `(lat, lon)` of a GeoSPARQL literal, which may name its coordinate system. NaN if it is malformed."""
    from shapely.errors import ShapelyError

    from recoskq_rdf.geometry import of_wkt

    try:
        return of_wkt(literal, planar)
    except recoskq.DataError:
        raise
    except (ShapelyError, ValueError):
        return math.nan, math.nan


@recoskq.requires("pyoxigraph", "shapely", install="pip install pyoxigraph shapely")
class RdfReader:
    """Places in JSON-LD, Turtle, RDF/XML or N-Triples: schema.org, DATAtourisme, WGS84 or GeoSPARQL."""

    def accepts(self, source: object) -> bool:
        if not isinstance(source, str | os.PathLike):
            return False
        file = Path(os.path.expanduser(source))
        if _RDF_NAME.search(inner_name(file)):
            return True
        sign = _SIGNS.get(file.suffix.lower())
        if not sign or not os.path.isfile(file) or not os.access(file, os.R_OK):
            return False
        with file.open("rb") as stream:
            return bool(sign.match(stream.read(_BEGINNING)))

    def read(self, source: object, planar: bool) -> "recoskq.Places":
        from recoskq_rdf.reading import read_rdf

        if not isinstance(source, str | os.PathLike):
            raise recoskq.DataError(f"RDF is read from a file's path, not from a {type(source).__name__}.")
        return read_rdf(str(os.fspath(source)), planar)


@recoskq.hookimpl
def recoskq_readers() -> "recoskq.Factories":
    return {"rdf": RdfReader}
