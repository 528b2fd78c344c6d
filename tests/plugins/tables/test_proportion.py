"""A small file gets its places or a refusal that names a limit, in little memory and time."""

import bz2
import gzip
import json
import lzma
import struct
import zipfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import openpyxl
import pytest
import shapely

import recoskq
from recoskq import limits

resource = pytest.importorskip("resource", reason="needs limits on a process's memory and time")

ROWS = [["id", "name", "lat", "lon", "keywords"], ["00100", "Inn", 60.1, 24.9, "cafe"]]
INN = recoskq.Place("00100", "Inn", ["cafe"], 60.1, 24.9)
RECORD = {"lat": 60.1, "lon": 24.9, "keywords": "cafe"}
POINT = "<Point><coordinates>24.9,60.1</coordinates></Point>"
MANY = 10_000

PAST_THE_SIZE = "limit of 200 times a file's size or 32 MB"
PAST_THE_MEMORY = r"limit of 15\d MB of memory.*stray cell"
PAST_THE_DEPTH = "limit of 100 levels"


def capped(job, *arguments):
    """Each job gets ten seconds of processor time. Processes that it starts inherit the caps."""
    used = resource.getrusage(resource.RUSAGE_SELF)
    for kind, cap in (
        (resource.RLIMIT_DATA, 600 << 20),
        (resource.RLIMIT_CPU, int(used.ru_utime + used.ru_stime) + 10),
    ):
        resource.setrlimit(kind, (cap, resource.getrlimit(kind)[1]))
    return job(*arguments)


def places_in(file):
    return list(recoskq.load(file))


def streets_in(file):
    town = recoskq.Places([(60.1, 24.9)], [["cafe"]])
    recoskq.Engine(town, similarity="exact", distance=f"network:file={file}").search(["cafe"], lat=60.1, lon=24.9)


@pytest.fixture(scope="module")
def within_caps():
    with pytest.MonkeyPatch.context() as patch, ProcessPoolExecutor(1, get_context("spawn")) as pool:
        # OpenBLAS sets memory aside for each core.
        patch.setenv("OPENBLAS_NUM_THREADS", "1")
        yield lambda file, job=places_in: pool.submit(capped, job, file).result()


def written(file, text):
    file.write_text(text, encoding="utf-8")
    return file


def zipped(file, parts):
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file


def xlsx(file, row, column):
    book = openpyxl.Workbook()
    for cells in ROWS:
        book.active.append(cells)
    book.active.cell(row + 1, column + 1, "x")
    book.save(file)
    return file


def ods(file, row, column):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    table = "".join(f"<table:table-row>{''.join(map(cell, cells))}</table:table-row>" for cells in ROWS)
    table += f'<table:table-row table:number-rows-repeated="{row - 2}"><table:table-cell/></table:table-row>'
    table += (
        f'<table:table-row><table:table-cell table:number-columns-repeated="{column}"/>{cell("x")}</table:table-row>'
    )
    spaces = " ".join(f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{x}:1.0"' for x in ("office", "table", "text"))
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<office:body {spaces}><table:table table:name="A">{table}</table:table></office:body>',
    }
    return zipped(file, parts)


def xlsb(file, row, column):
    def record(kind, body=b""):
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(body)]) + body

    def text(value):
        return struct.pack("<I", len(value)) + value.encode("utf-16-le")

    def cells(number, values):
        row_start = record(0, struct.pack("<I", number) + bytes(13))
        return row_start + b"".join(record(6, struct.pack("<II", at, 0) + text(str(value))) for at, value in values)

    data = cells(0, enumerate(ROWS[0])) + cells(1, enumerate(ROWS[1])) + cells(row, [(column, "x")])
    size = record(148, struct.pack("<4I", 0, row, 0, column))
    link = '<Relationships><Relationship Id="a" Type="{}" Target="{}"/></Relationships>'.format
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    parts = {
        "_rels/.rels": link(f"{kinds}/officeDocument", "xl/workbook.bin"),
        "xl/_rels/workbook.bin.rels": link(f"{kinds}/worksheet", "worksheets/sheet1.bin"),
        "xl/workbook.bin": record(156, bytes(8) + text("a") + text("A")) + record(144) + record(132),
        "xl/worksheets/sheet1.bin": record(129) + size + record(145) + data + record(146) + record(130),
    }
    return zipped(file, parts)


@pytest.mark.parametrize("cell", [(300, 30), (0, 16_383), (1_048_575, 25), (1_048_575, 16_383)], ids=str)
def test_a_stray_cell_in_an_xlsx_file(within_caps, tmp_path, cell):
    assert within_caps(xlsx(tmp_path / "p.xlsx", *cell)) == [INN]


def test_merged_and_padded_cells_beside_a_stray_one(within_caps, tmp_path):
    book = openpyxl.load_workbook(xlsx(tmp_path / "p.xlsx", 1_048_575, 16_383))
    sheet = book.active
    sheet["A3"], sheet["C3"], sheet["D3"] = 7, 60.2, 24.8
    sheet["A3"].number_format = "000"
    sheet.merge_cells("E2:E3")
    book.save(tmp_path / "p.xlsx")
    assert within_caps(tmp_path / "p.xlsx") == [INN, recoskq.Place("007", None, ["cafe"], 60.2, 24.8)]


@pytest.mark.parametrize("write", [ods, xlsb])
def test_a_stray_cell_in_other_zipped_workbooks(within_caps, tmp_path, write):
    file = tmp_path / f"p.{write.__name__}"
    assert within_caps(write(file, 300, 30)) == [INN]
    for column in (12, 90):
        with pytest.raises(recoskq.DataError, match=PAST_THE_MEMORY):
            within_caps(write(file, 1_048_575, column))


def test_a_stray_cell_in_an_xls_file(within_caps):
    """Both files hold `ROWS`, and an x: in AE301, and in the format's last cell, IV65536."""
    assert within_caps(Path(__file__).with_name("stray_near.xls")) == [INN]
    with pytest.raises(recoskq.DataError, match=PAST_THE_MEMORY):
        within_caps(Path(__file__).with_name("stray_far.xls"))


def folders(depth, name="Inns", marks=1):
    inner = f"<Placemark><name>Inn</name>{POINT}</Placemark>" * marks
    return f"<kml>{f'<Folder><name>{name}</name>' * depth}{inner}{'</Folder>' * depth}</kml>"


def test_folders_within_the_limit(within_caps, tmp_path):
    assert within_caps(written(tmp_path / "p.kml", folders(96)))[0].terms == ["inn", "inns"]
    found = within_caps(written(tmp_path / "p.kml", folders(90, "Inns " * 2_000, marks=2_000)))
    assert (len(found), found[-1].terms) == (2_000, ["inn", "inns"])


def nested(depth, opening="[", closing="]"):
    return json.dumps([RECORD | {"more": "?"}]).replace('"?"', f'{opening * depth}"a"{closing * depth}')


def collections(depth):
    return f'wkt,keywords\n"{"GEOMETRYCOLLECTION(" * depth}POINT(1 2){")" * depth}",a\nPOINT(1 2),b\nPOINT(1 2),c\n'


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.kml", folders(97)),
        ("p.kml", folders(5_000)),
        ("p.gpx", f"<gpx>{'<wpt>' * 100_000}"),
        ("p.json", nested(100_000)),
        ("p.json", nested(100_000, '{"a":', "}")),
    ],
    ids=lambda value: value[:6],
)
def test_deep_nesting(within_caps, tmp_path, name, text):
    with pytest.raises(recoskq.DataError, match=PAST_THE_DEPTH):
        within_caps(written(tmp_path / name, text))


def test_json_within_the_limit(within_caps, tmp_path):
    assert within_caps(written(tmp_path / "p.json", nested(98)))[0].attributes == {"more": "a"}


def test_a_deeply_nested_shape_is_skipped(within_caps, tmp_path):
    assert [place.terms for place in within_caps(written(tmp_path / "p.csv", collections(100_000)))] == [["b"], ["c"]]


def wkb_collections(depth, order="<", kind=7, first_part=b""):
    """Collections around a point. Each may hold another part before the next collection."""
    opening = struct.pack(f"{order}BII", order == "<", kind, 1 + bool(first_part)) + first_part
    return opening * depth + shapely.Point(1, 2).wkb


def with_shape(folder, shape, form):
    shapes = {"geometry": [shape, shapely.Point(1, 2).wkb, shapely.Point(1, 2).wkb], "keywords": list("abc")}
    if form == "parquet":
        pytest.importorskip("pyarrow.parquet").write_table(
            pytest.importorskip("pyarrow").table(shapes), folder / "p.parquet"
        )
        return folder / "p.parquet"
    records = [{"geometry": each.hex(), "keywords": word} for each, word in zip(*shapes.values(), strict=True)]
    return written(folder / "p.json", json.dumps(records))


@pytest.mark.parametrize("form", ["parquet", "json"])
@pytest.mark.parametrize(("order", "kind"), [("<", 7), (">", 7), ("<", 1007), ("<", 4), ("<", 10)])
def test_deeply_nested_wkb_is_skipped(within_caps, tmp_path, form, order, kind):
    file = with_shape(tmp_path, wkb_collections(100_000, order, kind), form)
    assert [place.terms for place in within_caps(file)] == [["b"], ["c"]]


@pytest.mark.parametrize("flavor", ["iso", "extended"])
@pytest.mark.parametrize(
    "part",
    ["POINT Z (1 2 3)", "LINESTRING M (1 2 3, 2 3 4)", "MULTIPOLYGON ZM (((0 0 1 1, 1 0 1 1, 1 1 1 1, 0 0 1 1)))"],
)
def test_the_depth_of_wkb_is_counted_past_other_parts(tmp_path, flavor, part):
    shape = shapely.set_srid(shapely.from_wkt(part), 4326)
    first_part = shapely.to_wkb(shape, flavor=flavor, include_srid=flavor == "extended")
    files = (with_shape(tmp_path, wkb_collections(depth, first_part=first_part), "json") for depth in (998, 1000))
    assert [len(places_in(file)) for file in files] == [3, 2]


def feature(record):
    return {"type": "Feature", "geometry": {"type": "Point", "coordinates": [24.9, 60.1]}, "properties": record}


def placemark(record):
    data = "".join(f'<Data name="{key}"><value>{value}</value></Data>' for key, value in record.items())
    return f"<Placemark><ExtendedData>{data}</ExtendedData>{POINT}</Placemark>"


OWN_KEYS = {
    "list.json": lambda own: json.dumps([RECORD | each for each in own]),
    "lines.json": lambda own: "\n".join(json.dumps(RECORD | each) for each in own),
    "by_id.json": lambda own: json.dumps({f"p{number}": RECORD | each for number, each in enumerate(own)}),
    "features.json": lambda own: json.dumps([feature({"keywords": "cafe"} | each) for each in own]),
    "marks.kml": lambda own: f"<kml>{''.join(placemark({'keywords': 'cafe'} | each) for each in own)}</kml>",
}


@pytest.mark.parametrize("name", OWN_KEYS)
def test_records_with_keys_of_their_own(within_caps, tmp_path, name):
    own = [{f"k{number}": f"v{number}"} for number in range(MANY)]
    own[-1]["wheelchair"] = "no"
    assert [place.attributes for place in within_caps(written(tmp_path / name, OWN_KEYS[name](own)))] == own


def test_keys_of_their_own_that_hold_objects_or_terms(within_caps, tmp_path):
    records = [RECORD | {f"k{n}": {"a": n}, f"tag {n}": f"t{n}"} for n in range(4_000)]
    last = within_caps(written(tmp_path / "p.json", json.dumps(records)))[-1]
    assert (last.terms, last.attributes) == (["t3999", "cafe"], {"k3999.a": "3999"})


def test_short_rows_under_a_wide_header(within_caps, tmp_path):
    def table(more):
        return "lat,lon,keywords" + "".join(f",k{number}" for number in range(more)) + "\n" + "1,2,a\n" * 3_000

    assert len(within_caps(written(tmp_path / "p.csv", table(limits.MAX_MISSING_CELLS)))) == 3_000
    with pytest.raises(recoskq.DataError, match="limit of 500 a row"):
        within_caps(written(tmp_path / "p.csv", table(50_000)))


def bomb(file, megabytes=600):
    """Each of these formats may be several streams, one after another."""
    pack = {".gz": gzip, ".bz2": bz2, ".xz": lzma}[file.suffix].compress
    file.write_bytes(pack("lat,lon,keywords\n1,2,café\n".encode()) + pack(b"1,2,a\n" * 166_667) * megabytes)
    return file


@pytest.mark.parametrize(
    "name", ["p.csv.gz", "p.csv.bz2", "p.json.xz", "p.kml.gz", "p.ttl.gz", "p.osm.bz2", "p.opl.gz"]
)
def test_a_stream_that_unpacks_without_end(within_caps, tmp_path, name):
    with pytest.raises(recoskq.DataError, match=PAST_THE_SIZE):
        within_caps(bomb(tmp_path / name))


@pytest.mark.parametrize("name", ["s.csv.gz", "s.graphml.gz"])
def test_streets_that_unpack_without_end(within_caps, tmp_path, name):
    with pytest.raises(recoskq.DataError, match=PAST_THE_SIZE):
        within_caps(bomb(tmp_path / name), streets_in)


@pytest.mark.parametrize(
    ("name", "part"),
    [("p.zip", "p.csv"), ("p.zip", "p.gpkg"), ("p.zip", "p.ttl"), ("p.kmz", "doc.kml"), ("p.xlsx", "xl/styles.xml")],
)
def test_an_archive_past_the_limit(within_caps, tmp_path, name, part):
    with pytest.raises(recoskq.DataError, match=PAST_THE_SIZE):
        within_caps(zipped(tmp_path / name, {part: b" " * (limits.MAX_UNPACKED_AT_ANY_RATIO + 1)}))


def test_a_file_at_the_limit(within_caps, tmp_path):
    text = json.dumps([RECORD]).ljust(limits.MAX_UNPACKED_AT_ANY_RATIO)
    (tmp_path / "p.json.gz").write_bytes(gzip.compress(text.encode()))
    assert len(within_caps(tmp_path / "p.json.gz")) == 1


def test_parquet_that_repeats_one_row(tmp_path):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    table = arrow.table({title: arrow.repeat(cell, 3_000_000) for title, cell in RECORD.items()})
    parquet.write_table(table, tmp_path / "p.parquet")
    with pytest.raises(recoskq.DataError, match=PAST_THE_SIZE):
        recoskq.load(tmp_path / "p.parquet")
