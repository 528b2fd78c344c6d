"""The columns of shapes that GeoArrow and GeoParquet declare."""

import json
from typing import Any, NamedTuple

from recoskq_tables.source import distinct

# The encodings that are nested lists of coordinates, as in GeoJSON.
_NESTED = {
    kind.lower(): kind for kind in ("Point", "LineString", "Polygon", "MultiPoint", "MultiLineString", "MultiPolygon")
}


class ShapeColumn(NamedTuple):
    encoding: str
    crs: object


def shape_columns(schema: Any, geo: dict[str, Any]) -> dict[str, ShapeColumn]:
    """By title. `geo` is GeoParquet's account of the table."""
    found = {}
    for title, field in zip(distinct(schema.names), schema, strict=True):
        name, details = _extension_of(field)
        if (column := geo.get("columns", {}).get(field.name)) is not None:
            # GeoParquet's positions are degrees unless it says otherwise.
            found[title] = ShapeColumn(column.get("encoding", "wkb").lower(), column.get("crs", 4326))
        elif name.startswith(("geoarrow.", "ogc.wkb")) and name != "geoarrow.box":
            found[title] = ShapeColumn(name.partition(".")[2], json.loads(details or "{}").get("crs"))
    return found


def _extension_of(field: Any) -> tuple[str, bytes]:
    """An extension type is only a field's metadata, until a library registers it."""
    if hasattr(field.type, "__arrow_ext_serialize__"):
        return field.type.extension_name, field.type.__arrow_ext_serialize__()
    metadata = field.metadata or {}
    return metadata.get(b"ARROW:extension:name", b"").decode(), metadata.get(b"ARROW:extension:metadata", b"")


def shapes_of(column: Any, encoding: str) -> list[Any]:
    """The cells as WKB, WKT or GeoJSON."""
    cells = [cell for chunk in column.chunks for cell in getattr(chunk, "storage", chunk).to_pylist()]
    if kind := _NESTED.get(encoding):
        return [{"type": kind, "coordinates": _coordinates(cell)} if cell else None for cell in cells]
    return cells


def _coordinates(part: Any) -> list[Any]:
    if isinstance(part, dict):
        return [part["x"], part["y"]]
    return part[:2] if part and isinstance(part[0], float) else list(map(_coordinates, part))
