"""Derives a bundled city from an OpenStreetMap extract. The same extract gives the same bytes.

python -m recoskq_cities.make helsinki.osm.pbf plugins/recoskq_cities/helsinki.json.gz
"""

import argparse
import gzip
import json
from pathlib import Path

import recoskq


def make(extract: Path, output: Path) -> recoskq.Places:
    places: recoskq.Places = recoskq.Registry().create("reader", "osm").read(extract, False)
    columns = {
        "credit": places.credit,
        "ids": list(places.ids),
        "names": [place.name for place in places],
        "positions": places.positions.tolist(),
        "terms": [places[row].terms for row in range(len(places))],
        "attributes": list(places.attributes or ()),
    }
    text = json.dumps(columns, ensure_ascii=False, separators=(",", ":"))
    output.write_bytes(gzip.compress(text.encode(), mtime=0))
    return places


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("extract", type=Path)
    parser.add_argument("output", type=Path)
    print(make(**vars(parser.parse_args())))
