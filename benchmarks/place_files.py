"""Writes generated places in each format that recoskq reads."""

import csv
import gzip
import json
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

TITLES = ("id", "name", "lat", "lon", "keywords", "wheelchair")
KINDS = ["cafe", "park", "museum", *(f"kind_{number}" for number in range(3, 2_000))]

_XLSX = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_ODS = "urn:oasis:names:tc:opendocument:xmlns"
_SPREADSHEET = "application/vnd.oasis.opendocument.spreadsheet"


def rows(count: int) -> Iterator[tuple[Any, ...]]:
    """Places around Helsinki, each with 1 to 3 keywords that follow Zipf's law."""
    random, weights = np.random.default_rng(0), 1 / np.arange(1, len(KINDS) + 1)
    for start in range(0, count, 100_000):
        size = min(100_000, count - start)
        positions = random.normal((60.17, 24.94), (0.5, 1.0), (size, 2)).round(6).tolist()
        kinds = random.choice(KINDS, (size, 3), p=weights / weights.sum()).tolist()
        for row, (used, access) in enumerate(random.integers(0, 3, (size, 2)).tolist()):
            keywords = ";".join(dict.fromkeys(kinds[row][: used + 1]))
            yield f"{start + row:09}", f"Café {start + row}", *positions[row], keywords, ("yes", "no", "")[access]


def records(count: int) -> Iterator[dict[str, Any]]:
    return (dict(zip(TITLES, row, strict=True)) for row in rows(count))


def write_text(file: Path, start: str, lines: Iterable[str], end: str = "") -> None:
    with file.open("w", encoding="utf-8") as text:
        print(start, file=text)
        text.writelines(line + "\n" for line in lines)
        text.write(end)


def write_csv(file: Path, count: int) -> None:
    opener: Any = gzip.open if file.suffix == ".gz" else open
    with opener(file, "wt", encoding="utf-8", newline="") as text:
        writer = csv.writer(text)
        writer.writerow(TITLES)
        writer.writerows(rows(count))


def write_json(file: Path, count: int) -> None:
    file.write_text(json.dumps(list(records(count))), encoding="utf-8")


def write_json_lines(file: Path, count: int) -> None:
    write_text(file, "", map(json.dumps, records(count)))


def write_geojson(file: Path, count: int) -> None:
    def feature(record: dict[str, Any]) -> dict[str, Any]:
        point = {"type": "Point", "coordinates": [record.pop("lon"), record.pop("lat")]}
        return {"type": "Feature", "geometry": point, "properties": record}

    features = list(map(feature, records(count)))
    file.write_text(json.dumps({"type": "FeatureCollection", "features": features}), encoding="utf-8")


def write_xlsx(file: Path, count: int) -> None:
    def cell(value: object) -> str:
        return f"<c><v>{value}</v></c>" if isinstance(value, float) else f'<c t="inlineStr"><is><t>{value}</t></is></c>'

    def link(kind: str, target: str) -> str:
        return f'<Relationships><Relationship Id="a" Type="{_XLSX}/{kind}" Target="{target}"/></Relationships>'

    table = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in (TITLES, *rows(count)))
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("_rels/.rels", link("officeDocument", "xl/workbook.xml"))
        archive.writestr("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/sheet1.xml"))
        archive.writestr(
            "xl/workbook.xml",
            f'<workbook xmlns:r="{_XLSX}"><sheets><sheet name="places" r:id="a"/></sheets></workbook>',
        )
        archive.writestr("xl/worksheets/sheet1.xml", f"<worksheet><sheetData>{table}</sheetData></worksheet>")


def write_ods(file: Path, count: int) -> None:
    def cell(value: object) -> str:
        if isinstance(value, float):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'

    spaces = " ".join(f'xmlns:{name}="{_ODS}:{name}:1.0"' for name in ("office", "table", "text"))
    table = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in (TITLES, *rows(count)))
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("mimetype", _SPREADSHEET, zipfile.ZIP_STORED)
        archive.writestr("META-INF/manifest.xml", f'<manifest:manifest xmlns:manifest="{_ODS}:manifest:1.0"/>')
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="places">'
            f"{table}</table:table></office:spreadsheet></office:body></office:document-content>",
        )


def write_parquet(file: Path, count: int) -> None:
    _write_arrow(file, list(records(count)))


def write_overture(file: Path, count: int) -> None:
    import shapely

    def place(id_: str, name: str, lat: float, lon: float, keywords: str, _: str) -> dict[str, Any]:
        first, *others = keywords.split(";")
        return {
            "id": id_,
            "geometry": shapely.to_wkb(shapely.Point(lon, lat)),
            "bbox": {"xmin": lon, "xmax": lon, "ymin": lat, "ymax": lat},
            "sources": [{"dataset": "generated", "record_id": id_, "confidence": 0.9}],
            "names": {"primary": name},
            "categories": {"primary": first, "alternate": others or None},
            "confidence": 0.9,
            "websites": [f"https://example.org/{id_}"],
            "addresses": [{"freeform": f"Street {id_[-3:]}", "locality": "Helsinki", "country": "FI"}],
        }

    _write_arrow(file, [place(*row) for row in rows(count)])


def _write_arrow(file: Path, places: list[dict[str, Any]]) -> None:
    import pyarrow.parquet

    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(places), file)


def write_with_gdal(file: Path, count: int) -> None:
    import pyogrio
    import shapely

    columns = dict(zip(TITLES, map(np.array, zip(*rows(count), strict=True)), strict=True))
    points = shapely.to_wkb(shapely.points(columns.pop("lon"), columns.pop("lat")))
    pyogrio.raw.write(file, points, list(columns.values()), list(columns), geometry_type="Point", crs="EPSG:4326")


def write_kml(file: Path, count: int) -> None:
    marks = (
        f'<Placemark><name>{name}</name><ExtendedData><Data name="keywords"><value>{keywords}</value></Data>'
        f"</ExtendedData><Point><coordinates>{lon},{lat}</coordinates></Point></Placemark>"
        for _, name, lat, lon, keywords, _ in rows(count)
    )
    write_text(file, '<kml xmlns="http://www.opengis.net/kml/2.2"><Document>', marks, "</Document></kml>")


def write_gpx(file: Path, count: int) -> None:
    points = (
        f'<wpt lat="{lat}" lon="{lon}"><name>{name}</name><type>{keywords}</type></wpt>'
        for _, name, lat, lon, keywords, _ in rows(count)
    )
    write_text(file, '<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1">', points, "</gpx>")


def write_rdf(file: Path, count: int) -> None:
    """Seven statements for each place, in schema.org's words."""
    start, place, between, end = _RDF[file.suffix]
    places = (place.format(**record) for record in records(count))
    file.write_text(start + between.join(places) + end, encoding="utf-8")


_SCHEMA, _SYNTAX = "http://schema.org/", "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_IRI = "http://example.org/{id}"
_RDF = {
    ".ttl": (
        f"@prefix : <{_SCHEMA}> .\n",
        f"<{_IRI}>" + ' a :Restaurant ; :name "{name}" ; :keywords "{keywords}" ;'
        " :geo [ a :GeoCoordinates ; :latitude {lat} ; :longitude {lon} ] .",
        "\n",
        "\n",
    ),
    ".nt": (
        "",
        f'<{_IRI}> <{_SYNTAX}type> <{_SCHEMA}Restaurant> .\n<{_IRI}> <{_SCHEMA}name> "{{name}}" .\n'
        f'<{_IRI}> <{_SCHEMA}keywords> "{{keywords}}" .\n<{_IRI}> <{_SCHEMA}geo> _:g{{id}} .\n'
        f'_:g{{id}} <{_SYNTAX}type> <{_SCHEMA}GeoCoordinates> .\n_:g{{id}} <{_SCHEMA}latitude> "{{lat}}" .\n'
        f'_:g{{id}} <{_SCHEMA}longitude> "{{lon}}" .',
        "\n",
        "\n",
    ),
    ".jsonld": (
        '{"@context": "https://schema.org", "@graph": [\n',
        '{{"@id": "' + _IRI + '", "@type": "Restaurant", "name": "{name}", "keywords": "{keywords}",'
        ' "geo": {{"@type": "GeoCoordinates", "latitude": {lat}, "longitude": {lon}}}}}',
        ",\n",
        "]}",
    ),
    ".rdf": (
        f'<rdf:RDF xmlns:rdf="{_SYNTAX}" xmlns="{_SCHEMA}">\n',
        f'<Restaurant rdf:about="{_IRI}">' + "<name>{name}</name><keywords>{keywords}</keywords><geo><GeoCoordinates>"
        "<latitude>{lat}</latitude><longitude>{lon}</longitude></GeoCoordinates></geo></Restaurant>",
        "\n",
        "</rdf:RDF>",
    ),
}


def write_index(file: Path, count: int) -> None:
    import recoskq

    recoskq.load(list(records(count))).save(file)
