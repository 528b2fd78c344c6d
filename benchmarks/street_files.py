"""Writes a generated town, a square grid of streets, in each format that holds streets."""

import itertools
import math
from collections.abc import Iterator
from pathlib import Path

from place_files import rows, write_text

# The degrees between two crossings.
_BLOCK = 0.001

_Crossing = tuple[int, float, float]  # its id, latitude and longitude


def crossings(edges: int) -> list[_Crossing]:
    side = math.isqrt(edges // 2)
    grid = itertools.product(range(side), repeat=2)
    return [(id_, round(60.17 + y * _BLOCK, 7), round(24.94 + x * _BLOCK, 7)) for id_, (y, x) in enumerate(grid, 1)]


def _edges(grid: list[_Crossing]) -> Iterator[tuple[int, tuple[_Crossing, _Crossing]]]:
    side = math.isqrt(len(grid))
    eastward = (pair for pair in itertools.pairwise(grid) if pair[0][0] % side)
    return enumerate(itertools.chain(eastward, zip(grid, grid[side:], strict=False)), 1)


def write_edge_list(file: Path, count: int) -> None:
    lines = (
        f"{start[1]},{start[2]},{end[1]},{end[2]},{120 + id_ % 50},{'no' if id_ % 9 else 'yes'},Street {id_ // 10}"
        for id_, (start, end) in _edges(crossings(count))
    )
    write_text(file, "from_lat,from_lon,to_lat,to_lon,weight,oneway,name", lines)


def write_graphml(file: Path, count: int) -> None:
    """As OSMnx does: an edge for each direction, and a third of them with a bend."""
    keys = {"x": "node", "y": "node", "osmid": "edge", "name": "edge", "length": "edge", "geometry": "edge"}

    def data(**fields: object) -> str:
        return "".join(f'<data key="{key}">{value}</data>' for key, value in fields.items() if value)

    def lines() -> Iterator[str]:
        yield from (f'<key id="{key}" for="{of}" attr.name="{key}" attr.type="string"/>' for key, of in keys.items())
        yield '<graph edgedefault="directed">'
        yield from (f'<node id="{id_}">{data(x=lon, y=lat)}</node>' for id_, lat, lon in grid)
        for id_, ends in _edges(grid):
            bend = f"{ends[0][2] + _BLOCK / 4:.7f} {ends[0][1] + _BLOCK / 4:.7f}"
            for start, end in (ends, ends[::-1]):
                line = "" if id_ % 3 else f"LINESTRING ({start[2]} {start[1]}, {bend}, {end[2]} {end[1]})"
                fields = data(osmid=id_, name=f"Street {id_ // 10}", length=120 + id_ % 50, geometry=line)
                yield f'<edge source="{start[0]}" target="{end[0]}">{fields}</edge>'

    grid = crossings(count // 2)
    write_text(file, '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">', lines(), "</graph></graphml>")


def write_osm(file: Path, count: int) -> None:
    """For each place there are two streets of one block, and a building. A fifth of the places are their buildings."""
    grid, text = crossings(2 * count), file.with_suffix(".opl")
    nodes, ways = [f"n{id_} x{lon} y{lat}" for id_, lat, lon in grid], []
    for id_, (start, end) in _edges(grid):
        tags = f"highway={('residential', 'footway', 'service')[id_ % 3]},name=Street%20%{id_ // 10},surface=asphalt"
        ways.append(f"w{id_} T{tags}{'' if id_ % 9 else ',oneway=yes'} Nn{start[0]},n{end[0]}")
    for (crossing, lat, lon), (_, name, _, _, keywords, access) in zip(grid, rows(count), strict=False):
        tags = (
            f"amenity={keywords},name={name.replace(' ', '%20%')},wheelchair={access or 'limited'},addr:city=Helsinki"
        )
        corners = range(len(nodes) + 1, len(nodes) + 5)
        for id_, (y, x) in zip(corners, ((1, 1), (1, 3), (3, 3), (3, 1)), strict=True):
            nodes.append(f"n{id_} x{lon + x * _BLOCK / 4:.7f} y{lat + y * _BLOCK / 4:.7f}")
        if crossing % 5:
            nodes.append(f"n{len(nodes) + 1} T{tags} x{lon + _BLOCK / 2:.7f} y{lat + _BLOCK / 2:.7f}")
        ring = ",".join(f"n{id_}" for id_ in (*corners, corners[0]))
        ways.append(f"w{len(ways) + 1} Tbuilding=yes{'' if crossing % 5 else ',' + tags} N{ring}")
    write_text(text, "", nodes + ways)

    import osmium

    with osmium.SimpleWriter(file) as writer:
        osmium.apply(text, writer)
    text.unlink()
