"""Derives a bundled city from an OpenStreetMap extract. The same extract gives the same bytes.

python -m recoskq_cities.make helsinki.osm.pbf plugins/recoskq_cities/helsinki.recoskq
"""

import argparse
from pathlib import Path

import recoskq
from recoskq import toolkit


def make(extract: Path, output: Path) -> recoskq.Places:
    places: recoskq.Places = recoskq.Registry().create("reader", "osm").read(extract, False)
    for report in places.reports:
        report.source = extract.name
    toolkit.save_index(places, output)
    return places


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("extract", type=Path)
    parser.add_argument("output", type=Path)
    print(make(**vars(parser.parse_args())))
