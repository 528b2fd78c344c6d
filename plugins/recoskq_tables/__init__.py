"""The readers of tables and of geographic files.

Each format gives a `Source` of titled columns. `roles` chooses what each column means, and `loading` makes the places.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass

import recoskq
from recoskq_tables import formats
from recoskq_tables.choices import Choices, each_of


@dataclass(frozen=True, kw_only=True)
class TableReader(Choices):
    """CSV, a workbook, Parquet, JSON or GeoJSON, a data frame, or a list of dictionaries."""

    sheet: str | Sequence[str] = ()

    fallback = True

    def accepts(self, source: object) -> bool:
        return _exists(source) or formats.is_in_memory(source)

    def read(self, source: object, planar: bool) -> "recoskq.Places":
        from recoskq_tables.loading import load

        return load(formats.open_table(source, self, each_of(self.sheet)), self, planar)


@dataclass(frozen=True, kw_only=True)
class GisReader(Choices):
    """A GeoPackage, shapefile, FlatGeobuf, GPX or KML file, zipped or not."""

    layer: str | Sequence[str] = ()

    def accepts(self, source: object) -> bool:
        return _exists(source) and formats.is_gis(formats.path_of(source))

    def read(self, source: object, planar: bool) -> "recoskq.Places":
        from recoskq_tables.gis_files import open_gis
        from recoskq_tables.loading import load

        path, layers = formats.path_of(source), each_of(self.layer) or [""]
        return load({layer: open_gis(path, layer or None, self.encoding) for layer in layers}, self, planar)


def _exists(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and os.path.exists(os.path.expanduser(source))


@recoskq.hookimpl
def recoskq_readers() -> "recoskq.Factories":
    return {"gis": GisReader, "table": TableReader}
