"""GPX and KML. GDAL would parse a KML file again for each folder, and read a GPX file's `48,9` as 48."""

import functools
import math
import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from recoskq import DataError
from recoskq.toolkit import TextFile, quoted, read_coordinate
from recoskq_tables.choices import chosen
from recoskq_tables.source import MAX_NESTING, Source, batched, too_deep

_Record = dict[str, Any]

# Each layer's element, and that of its points.
_GPX_LAYERS = {"waypoints": ("wpt", "wpt"), "routes": ("rte", "rtept"), "tracks": ("trk", "trkpt")}
_KML_FIELDS = {"name", "description", "address", "phoneNumber"}
_SPACED_COMMA = re.compile(r"\s*,\s*")
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf)([\w.-]+)""", re.IGNORECASE)
_CUT_SHORT = ("no element found", "unclosed token", "unclosed CDATA section")
_BLOCK = 1 << 16

# Every place carries the names of its folders, so only this many characters of them are kept, from the innermost.
_LONGEST_PATH = 1_000


class _PositionError(Exception):
    """Holds a position as the file has it, which stands in for the geometry so that the load's report can quote it."""


def open_gpx(path: str, file: Path, layer: str | None, encoding: str | None) -> Source:
    wanted, point = _GPX_LAYERS[chosen(path, list(_GPX_LAYERS), layer or "waypoints")]
    records, found, notes = [], set(), list[str]()
    for element in _elements(path, file, encoding, "gpx", ("wpt", "rte", "trk"), notes):
        found.add(element.tag)
        if element.tag == wanted:
            records.append(_gpx_fields(element) | {"geometry": _gpx_geometry(element.iter(point))})
        element.clear()
    others = " or ".join(f"--layer {name}" for name, (tag, _) in _GPX_LAYERS.items() if tag in found - {wanted})
    if others and not records:
        raise DataError(f"{quoted(path)} has no {layer or 'waypoints'}. To read what it has as places, use {others}.")
    if others and layer is None:
        notes.append(f"read only the waypoints. For the rest, add {others}.")
    return _source(path, records, notes)


def _gpx_geometry(points: Iterator[Element]) -> _Record | str | None:
    pairs = [(each.get("lon", ""), each.get("lat", "")) for each in points]
    try:
        return _line([_point(pair, " ".join(pair[::-1])) for pair in pairs])
    except _PositionError as error:
        return str(error).strip() or None


def _gpx_fields(element: Element) -> _Record:
    fields: _Record = {}
    for child in element:
        if child.tag == "extensions":
            values: dict[str, list[str]] = {}
            for each in child.iter():
                if each.text and not len(each):
                    values.setdefault(each.tag, [fields[each.tag]] if each.tag in fields else []).append(each.text)
            fields |= {tag: ";".join(texts) for tag, texts in values.items()}
        elif child.tag == "link":
            fields.setdefault("link", child.get("href"))
        elif child.text and not len(child):
            fields[child.tag] = child.text
    return fields


def open_kml(path: str, file: Path, layer: str | None, encoding: str | None) -> Source:
    """A layer is a folder, with those inside it. Without one, all are read."""
    marks: list[tuple[_Record, list[str]]] = []  # each with its folders, the outermost first
    inside: dict[Element, list[list[str]]] = {}  # the folders of each mark in an element
    notes, links, has_folders = list[str](), 0, False
    for element in _elements(path, file, encoding, "kml", ("Placemark", "Folder", "Document", "NetworkLink"), notes):
        links += element.tag == "NetworkLink"
        if element.tag == "Placemark":
            marks.append((_placemark(element), []))
            inside[element] = [marks[-1][1]]
        else:
            has_folders |= element.tag == "Folder"
            inside[element] = [folders for child in element for folders in inside.pop(child, ())]
            for folders in inside[element] if (name := element.findtext("name", "").strip()) else ():
                # A document's name is the whole map's, so it serves only where there is no other.
                if element.tag == "Folder" or not folders:
                    folders.insert(0, name)
        element.clear()
    if links:
        advice = "which is never followed. Export the linked data itself as KML."
        if not marks:
            raise DataError(f"{quoted(path)} has no places, only a NetworkLink, {advice}")
        notes.append(f"it has a NetworkLink, {advice}")
    names = list(dict.fromkeys(name for _, folders in marks for name in folders))
    wanted = None if layer is None else chosen(path, names, layer)
    path_of = functools.cache(lambda folders: " > ".join(name[:_LONGEST_PATH] for name in folders)[-_LONGEST_PATH:])
    for record, folders in marks if has_folders or len(names) > 1 else ():
        record |= {"folder": path_of(tuple(folders))} if folders else {}
    return _source(path, [record for record, folders in marks if wanted in (None, *folders)], notes)


def _placemark(mark: Element) -> _Record:
    record: _Record = {"id": mark.get("id")} if mark.get("id") else {}
    for each in mark.iter():
        if each.tag in _KML_FIELDS and each.text:
            record.setdefault(each.tag, each.text)
        elif each.tag in ("Data", "SimpleData") and (value := each.findtext("value", each.text or "").strip()):
            title = each.get("name", "")
            # Exports repeat the name among the data.
            record[title.lower() if title.lower() in ("id", *_KML_FIELDS) else title] = value
    try:
        return record | {"geometry": _kml_geometry(mark)}
    except _PositionError as error:
        return record | {"geometry": str(error)}


def _kml_geometry(mark: Element) -> _Record | None:
    shapes = []
    for each in mark.iter():
        if each.tag in ("Point", "LineString"):
            shapes.append(_line(_points(each.findtext("coordinates", ""))))
        elif each.tag == "Polygon":
            rings = [_points(ring.text or "") for ring in each.iter("coordinates")]
            shapes.append({"type": "Polygon", "coordinates": [ring + ring[:1] for ring in rings]})
        elif each.tag == "Track":
            shapes.append(_line(_points(" ".join(",".join((at.text or "").split()) for at in each.iter("coord")))))
    shapes = list(filter(None, shapes))
    several = {"type": "GeometryCollection", "geometries": shapes} if shapes else None
    return shapes[0] if len(shapes) == 1 else several


def _points(text: str) -> list[list[float]]:
    """From `lon,lat` or `lon,lat,height`, with spaces between the points."""
    points = [point.split(",") for point in _SPACED_COMMA.sub(",", text).split()]
    if any(len(point) > 3 for point in points):
        # Some programs put a comma before that space too.
        points = [point.strip(",").split(",") for point in text.split()]
    return [_point(point, ",".join(point)) for point in points]


def _point(axes: Sequence[str], written: str) -> list[float]:
    if len(axes) in (2, 3) and math.isfinite(sum(point := [_degrees(axes[0]), _degrees(axes[1])])):
        return point
    raise _PositionError(written)


def _degrees(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan if (number := read_coordinate(text, degrees=True)) is None else number


def _line(points: list[list[float]]) -> _Record | None:
    if len(points) == 1:
        return {"type": "Point", "coordinates": points[0]}
    return {"type": "LineString", "coordinates": points} if points else None


def _source(path: str, records: list[_Record], notes: list[str]) -> Source:
    return Source(path, "feature", batched(records), 4326, "geometry", notes)


def _elements(
    path: str, file: Path, encoding: str | None, root: str, tags: Collection[str], notes: list[str]
) -> Iterator[Element]:
    """Those with these tags, as each ends. Prefixes are dropped, since files often fail to declare them."""
    builder, ended, bare = TreeBuilder(), list[Element](), functools.cache(lambda tag: tag.rpartition(":")[2])

    depth = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if (depth := depth + 1) > MAX_NESTING:
            raise too_deep(path)
        builder.start(bare(tag), attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        if (element := builder.end(bare(tag))).tag in tags:
            ended.append(element)

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.EndElementHandler, parser.CharacterDataHandler, parser.buffer_text = end, builder.data, True
    # Programs declare UTF-8 whatever they write, so only another declaration is believed.
    with TextFile(file).binary() as opened:
        declared = _DECLARED.match(opened.read(_BLOCK))
    text = TextFile(file, stated := encoding or (declared[1].decode() if declared else None))
    text.shown = quoted(path)
    with text.text() as decoded:
        beginning = decoded.read(_BLOCK)
        block = beginning.lstrip("\ufeff \t\r\n")
        blank_lines = beginning.removesuffix(block).count("\n")
        try:
            while block:
                parser.Parse(block)
                yield from ended
                ended.clear()
                block = decoded.read(_BLOCK)
            parser.Parse("", True)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            advice = "Check that it is whole." if cause in _CUT_SHORT else "In a text, write & as &amp; and < as &lt;."
            where = f"line {error.lineno + blank_lines}, column {error.offset + 1}"
            raise DataError(f"Cannot read {quoted(path)} at {where}: {cause}. {advice}") from None
    yield from ended
    if not (stated or str(text.encoding).startswith("utf")):
        notes.append(f"read as {text.encoding}. If accents look wrong, name the encoding with --encoding.")
    if builder.close().tag != root:
        raise DataError(f"{quoted(path)} does not hold what a .{root} file does. Export it again.")
