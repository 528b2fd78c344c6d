"""Geographic files, through GDAL.

GDAL chooses its driver by a file's content, and some drivers open other files or addresses. So it is handed only local
files that begin as their format should.
"""

import contextlib
import functools
import re
import shutil
import tempfile
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from recoskq import DataError, TextFile, fold, listed, quoted, read_coordinate
from recoskq_tables.cells import filled
from recoskq_tables.formats import GDAL_NAME, extra
from recoskq_tables.source import Batch, Source, distinct, sliced

_XML = rb"(?s)(\xef\xbb\xbf)?\s*+(<\?.*?\?>\s*+|<!--.*?-->\s*+)*+<(\w+:)?"
_BEGINNINGS = {
    ".gpkg": rb"SQLite format 3\0",
    ".shp": rb"\0\0\x27\x0a",
    ".fgb": rb"fgb.fgb\0?",
    ".gpx": _XML + rb"gpx\b",
    ".kml": _XML + rb"kml\b",
}
_OTHER_DRIVERS = re.compile(rb"<(OGR)?VRTData|<OGRWFS|WFS_Capabilities|gdal_streamed_alg", re.IGNORECASE)
_ODD_NUMBER = re.compile(rb"""( l(?:at|on)=["'])(?!-?\d+\.?\d*["'])([^"'<>]*)""")
_SHAPEFILE = (".shp", ".shx", ".dbf", ".prj", ".cpg")
_NEEDED = {".dbf": "its names and categories", ".shx": "the index of its shapes"}

# These say how to draw a place.
_STYLE = ("altitudeMode", "tessellate", "extrude", "visibility", "drawOrder", "icon")

# What programs call the key that they add.
_ROW_NUMBERS = ("fid", "ogc_fid", "objectid")

# A zipped file may be at most this many times its archive's size, plus a gigabyte.
_LARGEST_RATIO = 200


def open_layers(path: str, layer: str | None, encoding: str | None) -> Source:
    pyogrio = extra("pyogrio", "to read this format", path)
    source = Source(path, "feature", (), geometry="geometry")
    with (
        tempfile.TemporaryDirectory() as folder,
        warnings.catch_warnings(record=True) as complaints,
        _titles_as_written(pyogrio),
    ):
        warnings.simplefilter("always", RuntimeWarning)
        file = Path(path).expanduser().absolute()
        if file.suffix.lower() in (".zip", ".kmz"):
            file, layer = _unpacked(path, file, layer, Path(folder))
        elif re.search("[!;]", str(file)):
            # pyogrio takes what follows these marks for a file in an archive, or for an address's parameters.
            for part in _parts(file):
                shutil.copyfile(part, Path(folder, "layer" + part.suffix.lower()))
            file = Path(folder, "layer" + file.suffix.lower())
        _check_beginning(path, file)
        if file.suffix.lower() == ".gpx":
            file = _checked_gpx(source, file, layer, Path(folder))
        try:
            names = _layers(path, file, [name for name, shape in pyogrio.list_layers(file) if shape], layer)
            layers = {name: _read(pyogrio, file, name, encoding) for name in names}
        except (RuntimeError, UnicodeError, LookupError) as error:
            cause = str(error).replace(str(file.with_suffix("")), Path(path).stem).rstrip(".")
            raise DataError(f"Cannot read {quoted(path)}: {cause}. Check that the file is whole.") from None
    source.notes += dict.fromkeys(f"GDAL: {w.message}" for w in complaints[:3] if w.category is RuntimeWarning)
    source.crs = next((meta["crs"] for meta, *_ in layers.values()), None)
    source.batches = _batches(layers)
    return source


@contextlib.contextmanager
def _titles_as_written(pyogrio: Any) -> Iterator[None]:
    """GDAL would turn the accents and spaces in a KML field's name into underscores."""
    option = "LIBKML_LAUNDER_FIELD_NAMES"
    before = pyogrio.get_gdal_config_option(option)
    pyogrio.set_gdal_config_options({option: False})
    try:
        yield
    finally:
        pyogrio.set_gdal_config_options({option: before})


def _read(pyogrio: Any, file: Path, layer: str, encoding: str | None) -> Any:
    read = functools.partial(pyogrio.raw.read, file, layer=layer, datetime_as_string=True)
    # A GeoPackage's primary key is not among its fields, though it may be the publisher's id.
    key = pyogrio.read_info(file, layer=layer)["fid_column"] if file.suffix.lower() == ".gpkg" else ""
    if key and key.lower() not in _ROW_NUMBERS:
        meta, keys, shapes, fields = read(encoding=encoding, return_fids=True)
        return meta | {"fields": [key, *meta["fields"]]}, keys, shapes, [keys, *fields]
    if not encoding and file.suffix.lower() == ".shp" and not _has_part(file, ".cpg"):
        # GDAL takes such a file as Latin-1. Text that is valid UTF-8 hardly ever is.
        with contextlib.suppress(UnicodeError):
            return read(encoding="utf-8")
    return read(encoding=encoding)


def _has_part(file: Path, suffix: str) -> bool:
    return file.with_suffix(suffix).exists() or file.with_suffix(suffix.upper()).exists()


def _parts(file: Path) -> list[Path]:
    others = [file.with_suffix(suffix) for suffix in _SHAPEFILE] if file.suffix.lower() == ".shp" else []
    return [file, *filter(Path.exists, others)]


def _unpacked(path: str, file: Path, layer: str | None, folder: Path) -> tuple[Path, str | None]:
    """The archive's file in `folder`, under a name of ours, and the layer that is still to be chosen."""
    try:
        with zipfile.ZipFile(file) as archive:
            members = [Path(name) for name in TextFile.members(archive)]
            files = {member.stem: member for member in members if GDAL_NAME.search(member.name)}
            if len(files) != 1:
                files, layer = {"": files[_chosen(path, list(files), layer)]}, None
            (main,) = files.values()
            for member in members:
                if member.with_suffix("") == main.with_suffix("") and member.suffix.lower() in (
                    main.suffix.lower(),
                    *_SHAPEFILE,
                ):
                    if archive.getinfo(member.as_posix()).file_size > _LARGEST_RATIO * file.stat().st_size + 1e9:
                        raise DataError(f"{quoted(path)} unpacks to far more than its size. Unpack it yourself.")
                    with (
                        archive.open(member.as_posix()) as packed,
                        (folder / f"layer{member.suffix.lower()}").open("wb") as copy,
                    ):
                        shutil.copyfileobj(packed, copy)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, KeyError) as error:
        raise DataError(f"Cannot unpack {quoted(path)}: {error}. Check that the file is whole.") from None
    return folder / f"layer{main.suffix.lower()}", None if layer == main.stem else layer


def _check_beginning(path: str, file: Path) -> None:
    with file.open("rb") as opened:
        beginning = opened.read(1 << 16)
    suffix = file.suffix.lower()
    if suffix not in _BEGINNINGS:
        raise DataError(f"{quoted(path)} is not one of {listed(_BEGINNINGS)}. Leave out --reader, or convert it.")
    if not re.match(_BEGINNINGS[suffix], beginning) or _OTHER_DRIVERS.search(beginning):
        raise DataError(f"{quoted(path)} does not hold what a {suffix} file does. Export it again.")
    for part, content in _NEEDED.items() if suffix == ".shp" else ():
        if not _has_part(file, part):
            raise DataError(f"{quoted(path)} has no {part} file beside its .shp file, which holds {content}. Add it.")


def _checked_gpx(source: Source, file: Path, layer: str | None, folder: Path) -> Path:
    """The file, or a copy with its odd numbers rewritten. GDAL would read `48,9` as 48, and a word as 0."""

    def rewritten(found: re.Match[bytes]) -> bytes:
        number = read_coordinate(found[2].decode(errors="replace"), degrees=True)
        return found[1] + (b"nan" if number is None else b"%r" % number)

    content, odd = _ODD_NUMBER.subn(rewritten, file.read_bytes())
    if layer is None and (b"<trk" in content or b"<rte" in content):
        source.notes.append("read only the waypoints. For the rest, add --layer tracks or --layer routes.")
    if odd:
        file = folder / "layer.gpx"
        file.write_bytes(content)
    return file


def _layers(path: str, file: Path, names: list[str], wanted: str | None) -> list[str]:
    """The layer to read. The folders of a KML file are all read."""
    suffix = file.suffix.lower()
    if wanted is None and suffix == ".gpx":
        return ["waypoints"]
    return names if wanted is None and (suffix == ".kml" or len(names) < 2) else [_chosen(path, names, wanted)]


def _chosen(path: str, names: list[str], wanted: str | None) -> str:
    for name in names:
        if wanted is not None and fold(name) == fold(str(wanted)):
            return name
    problem = "several layers" if wanted is None else f"no layer {quoted(wanted)}"
    raise DataError(f"{quoted(path)} has {problem}. Choose some with --layer: {listed(map(quoted, names))}.")


def _batches(layers: dict[str, Any]) -> Iterator[Batch]:
    """All layers as one table, less the fields that no feature has."""
    layers = {name: layer for name, layer in layers.items() if len(layer[2])}
    tables = []
    for name, (meta, _, shapes, fields) in layers.items():
        titles = distinct(["geometry", *meta["fields"]])
        # Widened as a number, a single-precision 4.1 would read 4.099999904632568.
        fields = [field.astype(str).astype(float) if field.dtype == "float32" else field for field in fields]
        columns = dict(zip(titles, (shapes, *fields), strict=True))
        tables.append(columns | ({"folder": [name] * len(shapes)} if len(layers) > 1 else {}))
    titles = [
        title
        for title in dict.fromkeys(title for table in tables for title in table)
        if title == "geometry" or (title not in _STYLE and any(filled(table.get(title, ()), 1) for table in tables))
    ]
    count = sum(len(table["geometry"]) for table in tables)
    joined = {
        title: [cell for table in tables for cell in table.get(title, [None] * len(table["geometry"]))]
        if len(tables) > 1
        else tables[0][title]
        for title in titles
    }
    return sliced(joined, count)
