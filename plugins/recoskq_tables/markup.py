"""GPX and KML. GDAL would parse a KML file again for each folder, and read a GPX file's `48,9` as 48."""

import functools
import math
import re
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from recoskq import DataError, quoted, read_coordinate
from recoskq_tables.cells import columns_of
from recoskq_tables.choices import chosen
from recoskq_tables.source import Source, sliced

_Record = dict[str, Any]

# Each layer's element, and that of its points.
_GPX_LAYERS = {"waypoints": ("wpt", "wpt"), "routes": ("rte", "rtept"), "tracks": ("trk", "trkpt")}
_KML_FIELDS = {"name", "description", "address", "phoneNumber"}
_SPACED_COMMA = re.compile(r"\s*,\s*")
_BLOCK = 1 << 16


def open_gpx(path: str, file: Path, layer: str | None, encoding: str | None) -> Source:
    wanted, point = _GPX_LAYERS[chosen(path, list(_GPX_LAYERS), layer or "waypoints")]
    records, found = [], Counter[str]()
    for element in _elements(path, file, encoding, "gpx", ("wpt", "rte", "trk")):
        found[element.tag] += 1
        if element.tag == wanted:
            line = [[_degrees(each.get("lon", "")), _degrees(each.get("lat", ""))] for each in element.iter(point)]
            records.append(_gpx_fields(element) | {"geometry": _line(line)})
        element.clear()
    source = _source(path, records)
    if layer is None and found.keys() - {"wpt"}:
        source.notes.append("read only the waypoints. For the rest, add --layer tracks or --layer routes.")
    return source


def _gpx_fields(element: Element) -> _Record:
    fields: _Record = {}
    for child in element:
        if child.tag == "extensions":
            for each in child.iter():
                if each.text and not len(each):
                    fields[each.tag] = f"{fields[each.tag]};{each.text}" if each.tag in fields else each.text
        elif child.tag == "link":
            fields.setdefault("link", child.get("href"))
        elif child.text and not len(child):
            fields[child.tag] = child.text
    return fields


def open_kml(path: str, file: Path, layer: str | None, encoding: str | None) -> Source:
    """A layer is a folder. Without one, all are read."""
    marks: dict[Element, _Record] = {}
    for element in _elements(path, file, encoding, "kml", ("Placemark", "Folder", "Document")):
        if element.tag == "Placemark":
            marks[element] = _placemark(element)
        elif name := element.findtext("name", "").strip():
            for mark in element.findall("Placemark"):
                marks[mark]["folder"] = name
        element.clear()
    records = list(marks.values())
    folders = dict.fromkeys(record.get("folder") for record in records)
    if layer is not None:
        folders = {chosen(path, list(filter(None, folders)), layer): None}
        records = [record for record in records if record.get("folder") in folders]
    for record in records if len(folders) == 1 else ():
        record.pop("folder", None)
    return _source(path, records)


def _placemark(mark: Element) -> _Record:
    record: _Record = {"id": mark.get("id")} if mark.get("id") else {}
    shapes = []
    for each in mark.iter():
        if each.tag in _KML_FIELDS and each.text:
            record.setdefault(each.tag, each.text)
        elif each.tag in ("Data", "SimpleData") and (value := each.findtext("value", each.text or "").strip()):
            title = each.get("name", "")
            # Exports repeat the name among the data.
            record[title.lower() if title.lower() in ("id", *_KML_FIELDS) else title] = value
        elif each.tag in ("Point", "LineString"):
            shapes.append(_line(_points(each.findtext("coordinates", ""))))
        elif each.tag == "Polygon":
            rings = [_points(ring.text or "") for ring in each.iter("coordinates")]
            shapes.append({"type": "Polygon", "coordinates": [ring + ring[:1] for ring in rings]})
        elif each.tag == "Track":
            shapes.append(_line(_points(" ".join(",".join((at.text or "").split()) for at in each.iter("coord")))))
    shapes = list(filter(None, shapes))
    several = {"type": "GeometryCollection", "geometries": shapes} if shapes else None
    return record | {"geometry": shapes[0] if len(shapes) == 1 else several}


def _points(text: str) -> list[list[float]]:
    """From `lon,lat` or `lon,lat,height`, with spaces between the points."""
    points = [point.split(",") for point in _SPACED_COMMA.sub(",", text).split()]
    if any(len(point) > 3 for point in points):
        # Some programs put a comma before that space too.
        points = [point.strip(",").split(",") for point in text.split()]
    return [[_degrees(point[0]), _degrees(point[1])] if len(point) in (2, 3) else [math.nan] * 2 for point in points]


def _degrees(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan if (number := read_coordinate(text, degrees=True)) is None else number


def _line(points: list[list[float]]) -> _Record | None:
    if len(points) == 1:
        return {"type": "Point", "coordinates": points[0]}
    return {"type": "LineString", "coordinates": points} if points else None


def _source(path: str, records: list[_Record]) -> Source:
    return Source(path, "feature", sliced(columns_of(records), len(records)), 4326, "geometry")


def _elements(path: str, file: Path, encoding: str | None, root: str, tags: Collection[str]) -> Iterator[Element]:
    """Those with these tags, as each ends. Prefixes are dropped, since files often fail to declare them."""
    builder, ended, bare = TreeBuilder(), list[Element](), functools.cache(lambda tag: tag.rpartition(":")[2])

    def end(tag: str) -> None:
        if (element := builder.end(bare(tag))).tag in tags:
            ended.append(element)

    try:
        parser = expat.ParserCreate(encoding)
        parser.StartElementHandler = lambda tag, attributes: builder.start(bare(tag), attributes)
        parser.EndElementHandler, parser.CharacterDataHandler, parser.buffer_text = end, builder.data, True
        with file.open("rb") as opened:
            block = opened.read(_BLOCK).lstrip()
            while block:
                parser.Parse(block)
                yield from ended
                ended.clear()
                block = opened.read(_BLOCK)
        parser.Parse(b"", True)
        yield from ended
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise DataError(f"Cannot read {quoted(path)}: {error}. Check that the file is whole.") from None
    if builder.close().tag != root:
        raise DataError(f"{quoted(path)} does not hold what a .{root} file does. Export it again.")
