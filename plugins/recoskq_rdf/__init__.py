"""The reader of places described in RDF."""

import itertools
import math
import os
import re
import zipfile
from pathlib import Path

import recoskq

_RDF_NAME = re.compile(r"\.(jsonld|json-ld|ttl|turtle|trig|n3|nt|nq|nquads|rdf|owl|rdf\.xml)(\.gz|\.bz2|\.xz)?$", re.I)

# Other formats share these endings, so the file's beginning decides. GeoJSON may have a context too.
_SIGNS = {
    ".json": re.compile(rb'(?s)(?!.*"type"\s*:\s*"Feature(Collection)?").*"@(context|graph|type)"\s*:'),
    ".xml": re.compile(rb"(?s).*<(\w+:)?RDF\s"),
}
_BEGINNING = 1 << 16

_DEEPEST_SHAPE = 100
_BRACKETS = {"(": 1, "[": 1, ")": -1, "]": -1}


def inner_name(file: Path) -> str:
    """The file's name, or that of the one file in a zip archive."""
    if file.suffix.lower() != ".zip":
        return file.name
    try:
        with zipfile.ZipFile(file) as archive:
            (name,) = recoskq.TextFile.members(archive)
    except (OSError, ValueError, zipfile.BadZipFile):
        return file.name
    return name


def is_too_deep(shape: str) -> bool:
    """Whether a shape in WKT or GeoJSON is nested past the limit. GEOS would run out of stack, and end the process."""
    # Only collections and curves hold other shapes to any depth, and each names its kind.
    if len(shape) <= _DEEPEST_SHAPE or sum(map(shape.lower().count, ("collection", "curve", "surface"))) < 2:
        return False
    steps = map(_BRACKETS.__getitem__, re.findall(r"[][()]", shape))
    return max(itertools.accumulate(steps), default=0) > _DEEPEST_SHAPE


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
