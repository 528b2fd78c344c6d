"""An OpenStreetMap file, read in passes whose filters run in C++, so that Python sees only what it needs.

Nodes are read before ways, in a pass of their own, because Overpass writes ways first.
"""

import ctypes
import datetime
import itertools
import re
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import osmium
from osmium.filter import IdFilter, InvertFilter, KeyFilter, TagFilter
from osmium.osm import ALL, NODE, NOTHING, WAY

from recoskq import DataError
from recoskq.toolkit import TextFile, quoted
from recoskq_osm.shapes import LonLat

# A way's nodes: each one's id, and its position if the file has it.
Way = list[tuple[int, LonLat | None]]

_XML = re.compile(r"(osm|xml|osm\.xml)(\.gz|\.bz2)?")

# Every field that XML may hold and that is read here.
_COPY = "osh.pbf,pbf_compression=none,add_metadata=timestamp,locations_on_ways=true"
_DELETED = re.compile(rb"""<([nwr])(?=[^<>]*\saction=["']delete["'])[^<>]*?\sid=["'](-?\d+)""")

# No real edit is older than this.
_EARLIEST = "2004-01-01T00:00:00Z"


class _Header(NamedTuple):
    box: tuple[float, float, float, float] | None  # the west, south, east and north of the extract, if it tells them
    stamp: str  # when it was made, in ISO 8601, or empty
    deleted: set[tuple[str, int]]  # the objects that an editor has marked so, such as `("w", 123)`


class Source:
    """A file that is opened once for its places, and again for each annex, perhaps in another process.

    `file_format` is an ending that osmium knows, such as `pbf` or `osm.gz`. A pass over XML takes ten times as long as
    one over PBF, so XML is converted when it is first opened. The copy is kept in memory, compressed, since a file
    could outlive the process.
    """

    def __init__(self, shown: str, file_format: str) -> None:
        # Osmium would hand a relative name that looks like a URL to curl.
        self.shown, self.path, self._format = shown, Path(shown).expanduser().absolute(), file_format
        self._converted: tuple[bytes, _Header] | None = None

    @contextmanager
    def opened(self) -> Iterator["OsmFile"]:
        try:
            with tempfile.TemporaryDirectory() as folder:
                yield self._open(Path(folder))
        except DataError:
            raise
        except OSError as error:
            cause = error.strerror or error
            raise DataError(f"Cannot read {quoted(self.shown)}: {cause}. Check the path and the file.") from None
        except (RuntimeError, ValueError, osmium.InvalidLocationError) as error:
            raise DataError(
                f"{self.shown!r} cannot be read as OpenStreetMap data ({error}). Check that the file is whole, and "
                "that its name ends as its format does: .osm.pbf, .osm, .osm.gz or .osm.bz2."
            ) from None

    def _open(self, folder: Path) -> "OsmFile":
        copy_path = folder / "copy.pbf"
        copy = osmium.io.File(str(copy_path), _COPY)
        if self._converted:
            packed, header = self._converted
            copy_path.write_bytes(zlib.decompress(packed))
            return OsmFile(copy, header, folder)
        header = self._header()
        original = OsmFile(osmium.io.File(str(self.path), self._format), header, folder)
        if not _XML.fullmatch(self._format):
            return original
        original.write(copy, ALL, [])
        self._converted = zlib.compress(copy_path.read_bytes(), level=1), header
        return OsmFile(copy, header, folder)

    def _header(self) -> _Header:
        self.path.open("rb").close()
        # Read first, since this pass also refuses a compressed file that is past the limit on unpacked size.
        deleted = _deleted(self.path) if _XML.fullmatch(self._format) or self._format.startswith("opl.") else set()
        with osmium.io.Reader(osmium.io.File(str(self.path), self._format), NOTHING) as reader:
            header = reader.header()
        box = header.box()
        low, high = box.bottom_left, box.top_right
        sides = (low.lon, low.lat, high.lon, high.lat) if box.valid() and box.size() > 0 else None
        return _Header(sides, header.get("osmosis_replication_timestamp"), deleted)


class OsmFile:
    """`locations` is a filter that remembers the nodes that pass it, and gives ways their positions.

    `folder` is for temporary files.
    """

    def __init__(self, file: Any, header: _Header, folder: Path) -> None:
        self.file, self.folder = file, folder
        self.box, self._stamp, self.deleted = header
        self._positions = osmium.index.create_map("flex_mem")
        self.locations = osmium.NodeLocationsForWays(self._positions)
        self.locations.ignore_errors()
        self._last_edit = _EARLIEST

    def note_edit(self, time: str) -> None:
        """`time` is in ISO 8601, or empty."""
        if time > self._last_edit:
            self._last_edit = time

    @property
    def date(self) -> datetime.date | None:
        """The day on which the extract was made, or if it does not tell, the day of the last edit that was noted."""
        with suppress(ValueError):
            return datetime.date.fromisoformat(self._stamp[:10])
        return datetime.date.fromisoformat(self._last_edit[:10]) if self._last_edit > _EARLIEST else None

    def read(self, entities: Any, *filters: Any) -> Iterator[Any]:
        processor: Any = osmium.FileProcessor(self.file, entities)
        for each in filters:
            processor.with_filter(each)
        items = (item for item in processor if not item.deleted)
        return (item for item in items if (item.type_str(), item.id) not in self.deleted) if self.deleted else items

    def write(self, target: Any, entities: Any, *chains: list[Any]) -> None:
        """Writes the objects that pass the first chain of filters, then those that pass the second, and so on."""
        writer = osmium.SimpleWriter(target, overwrite=True)
        try:
            for chain in chains:
                with osmium.io.Reader(self.file, entities) as reader:
                    osmium.apply(reader, *chain, writer)
            writer.close()
        except BaseException:
            _abandon(writer)
            raise

    def forget_nodes_off_earth(self) -> None:
        """Makes `locations` treat a node with an impossible position as one that the file lacks. This is slow."""
        self._positions.clear()
        on_earth = SimpleNamespace(node=lambda node: not node.location.valid())
        with osmium.io.Reader(self.file, NODE) as reader:
            osmium.apply(reader, on_earth, self.locations)

    def ways(self, ids: set[int], *handlers: Any) -> Iterator[Any]:
        return (way for way in (self.read(WAY, *by_id(ids), *handlers) if ids else ()) if way.id in ids)

    def completed(self, ways: dict[int, Way]) -> dict[int, Way]:
        """These ways, with the positions that `locations` cannot give."""
        # Overpass's `out geom` writes positions into the ways themselves, and no nodes.
        bare = {way for way, nodes in ways.items() if not any(point for _, point in nodes)}
        ways = ways | {way.id: nodes_of(way) for way in self.ways(bare)}
        # Nodes with negative ids are not in osmium's index.
        new = {node for nodes in ways.values() for node, point in nodes if node < 0 and point is None}
        if not new:
            return ways
        late = {node.id: position_of(node) for node in self.read(NODE) if node.id in new}
        return {way: [(node, point or late.get(node)) for node, point in nodes] for way, nodes in ways.items()}


def _abandon(writer: Any) -> None:
    try:
        writer.close()
    except Exception:
        # Freeing a writer that cannot be closed would abort the whole process, so it is never freed.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(writer))


def _deleted(path: Path) -> set[tuple[str, int]]:
    """JOSM saves a deleted object with its tags and `action='delete'`, which osmium does not read."""
    found: set[tuple[str, int]] = set()
    with TextFile(path).binary() as stream:
        while text := stream.read(1 << 22) + stream.readline():
            if b"action=" in text:
                found.update((kind.decode(), int(id_)) for kind, id_ in _DELETED.findall(text))
    return found


def tags_of(item: Any) -> dict[str, str]:
    # Running off the end of the tags throws an exception in C++, which takes longer than reading them.
    return dict(itertools.islice(item.tags, len(item.tags)))


def position_of(node: Any) -> LonLat | None:
    location = node.location
    return (location.lon, location.lat) if location.valid() else None


def nodes_of(way: Any) -> Way:
    return [(node.ref, position_of(node)) for node in way.nodes]


def by_id(ids: set[int]) -> list[Any]:
    """Filters that pass these objects. An editor gives new ones negative ids, for which all objects must pass."""
    return [IdFilter(ids)] if min(ids, default=-1) >= 0 else []


def any_of(*chains: list[Any]) -> Any:
    """A filter for the objects that pass every filter of some chain: those that do not fail all the chains."""
    return InvertFilter(*(InvertFilter(*chain) for chain in chains))


def having(terms: set[str]) -> Any:
    """A filter for the objects with any of these tags. Testing a key once is quicker than testing it for each value."""
    by_key = defaultdict(list)
    for key, _, value in (term.partition("=") for term in terms):
        by_key[key].append((key, value))
    return any_of(*([KeyFilter(key), TagFilter(*tags)] for key, tags in by_key.items()))
