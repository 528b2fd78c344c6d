"""The reader of OpenStreetMap files."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

import recoskq
from recoskq import toolkit

if TYPE_CHECKING:
    from recoskq_osm.kinds import KINDS, is_kind
    from recoskq_osm.shapes import middles
    from recoskq_osm.tags import CREDIT, Description, describe
    from recoskq_osm.unnamed import PERHAPS_PRIVATE, without_perhaps_private

__all__ = [
    "CREDIT",
    "KINDS",
    "PERHAPS_PRIVATE",
    "Description",
    "OsmReader",
    "describe",
    "is_kind",
    "middles",
    "without_perhaps_private",
]

__getattr__ = toolkit.lazy_exports(
    __name__,
    {
        "kinds": ["KINDS", "is_kind"],
        "shapes": ["middles"],
        "tags": ["CREDIT", "Description", "describe"],
        "unnamed": ["PERHAPS_PRIVATE", "without_perhaps_private"],
    },
)

_OSM_NAME = re.compile(r"\.(pbf|o5m|(osm|xml|osm\.xml|opl)(\.gz|\.bz2)?)$", re.IGNORECASE)


@recoskq.requires("osmium", "shapely", install="pip install osmium shapely")
class OsmReader:
    """An OpenStreetMap extract: .osm.pbf, or XML, which may be compressed."""

    def accepts(self, source: object) -> bool:
        if not isinstance(source, str | os.PathLike) or not (ending := _OSM_NAME.search(os.fspath(source))):
            return False
        file = Path(os.path.expanduser(source))
        if ending[1].lower() != "xml" or not os.path.isfile(file) or not os.access(file, os.R_OK):
            return True
        # RDF shares this ending.
        with file.open("rb") as stream:
            return not re.search(rb"<(\w+:)?RDF\s", stream.read(1 << 16))

    def read(self, source: object, planar: bool) -> "recoskq.Places":
        from recoskq_osm.extract import read_osm

        return read_osm(*_path_and_format(source))

    def streets(self, source: object) -> "recoskq.Annex":
        """The extract's streets alone. It need have no places."""
        from recoskq_osm.extract import street_annex

        return street_annex(*_path_and_format(source))


def _path_and_format(source: object) -> tuple[str, str]:
    if not isinstance(source, str | os.PathLike):
        raise recoskq.DataError(f"This reader needs a file's path, not a {type(source).__name__}.")
    path = str(os.fspath(source))
    ending = _OSM_NAME.search(path)
    return path, ending[1].lower() if ending else ""


@recoskq.hookimpl
def recoskq_readers() -> "recoskq.Factories":
    return {"osm": OsmReader}
