"""Finds a geographic file, also in an archive, and hands it to the module for its format."""

import re
import shutil
import tempfile
import zipfile
import zlib
from pathlib import Path

from recoskq import DataError
from recoskq.toolkit import TextFile, listed, quoted
from recoskq_tables.choices import chosen
from recoskq_tables.formats import GIS_SUFFIXES, MARKUP, is_gis_name
from recoskq_tables.gdal import open_layer
from recoskq_tables.markup import open_gpx, open_kml
from recoskq_tables.source import Source

_SHAPEFILE = (".shp", ".shx", ".dbf", ".prj", ".cpg")


def open_gis(path: str, layer: str | None, encoding: str | None) -> Source:
    file = Path(path).expanduser().absolute()
    with tempfile.TemporaryDirectory() as folder:
        if file.suffix.lower() in (".zip", ".kmz"):
            file, layer = _unpacked(path, file, layer, Path(folder))
        if markup := MARKUP.search(file.name):
            return (open_gpx if markup[1].lower() == "gpx" else open_kml)(path, file, layer, encoding)
        if not is_gis_name(file.name):
            raise DataError(f"{quoted(path)} is not one of {listed(GIS_SUFFIXES)}. Leave out --reader, or convert it.")
        if re.search("[!;]", str(file)):
            # pyogrio takes what follows these marks for a file in an archive, or for an address's parameters.
            for part in filter(Path.exists, map(file.with_suffix, _suffixes(file))):
                shutil.copyfile(part, _copy_of(part, Path(folder)))
            file = _copy_of(file, Path(folder))
        return open_layer(path, file, layer, encoding)


def _suffixes(file: Path) -> set[str]:
    """Those of the files that belong together."""
    return {file.suffix, *_SHAPEFILE, *map(str.upper, _SHAPEFILE)} if file.suffix.lower() == ".shp" else {file.suffix}


def _copy_of(part: Path, folder: Path) -> Path:
    return folder / f"layer{part.suffix.lower()}"


def _unpacked(path: str, file: Path, layer: str | None, folder: Path) -> tuple[Path, str | None]:
    """The archive's file in `folder`, under a name of ours, and the layer that is still to be chosen."""
    try:
        with zipfile.ZipFile(file) as archive:
            members = {Path(name): archive.getinfo(name) for name in TextFile.members(archive)}
            files = {member.stem: member for member in members if is_gis_name(member.name)}
            main = files[next(iter(files)) if len(files) == 1 else chosen(path, list(files), layer)]
            parts = members.keys() & map(main.with_suffix, _suffixes(main))
            TextFile(path).check_unpacked(sum(members[part].file_size for part in parts))
            for part in parts:
                with archive.open(members[part]) as packed, _copy_of(part, folder).open("wb") as copy:
                    shutil.copyfileobj(packed, copy)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise DataError(f"Cannot unpack {quoted(path)}: {error}. Check that the file is whole.") from None
    return _copy_of(main, folder), None if len(files) > 1 or layer == main.stem else layer
