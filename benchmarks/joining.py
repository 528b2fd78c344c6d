"""Measures how well and how fast the records of several sources are joined.

python benchmarks/joining.py copies [DATA...] [--seed 1]    each source against a shifted and respelled copy
python benchmarks/joining.py labelled FOLDER...             real pairs, in the format of the Geo-ER data sets
python benchmarks/joining.py speed [--rows 1000000]         `recoskq build` on two generated CSV files
"""

import argparse
import csv
import logging
import random
import re
import string
import tempfile
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from loading import RECOSKQ, run
from timing import figure, print_row

import recoskq

_METRE = 1 / 111_195


def respelled(name: str, kind: str, chance: random.Random) -> str:
    """The name as another source might write it. Seven of eight names change."""
    words, at = name.split(), chance.randrange(max(len(name) - 1, 1))
    return chance.choice(
        [
            name,
            name.upper(),
            recoskq.fold(name.replace("ä", "ae").replace("ö", "oe").replace("&", "and")),
            name[:at] + name[at + 1 :],
            name[:at] + name[at + 1 : at + 2] + name[at] + name[at + 2 :],
            " ".join([*words[1:], *words[:1]]),
            f"{name} {kind}",
            "".join(words[:2]) + " " + " ".join(words[2:]),
        ]
    ).strip()


def noisy_copy(places: Sequence[recoskq.Place], metres: float, chance: random.Random) -> recoskq.Places:
    """A team's sheet of these places: one plain category, no attributes, and a normal error on each axis."""
    kinds = [str(recoskq.Label.of(place.terms[0])) for place in places]
    positions = np.array([(place.lat, place.lon) for place in places])
    errors = np.array([(chance.gauss(0, metres), chance.gauss(0, metres)) for _ in places]) * _METRE
    errors[:, 1] /= np.cos(np.radians(positions[:, 0]))
    names = [place.name and respelled(place.name, kind, chance) for place, kind in zip(places, kinds, strict=True)]
    ids = [f"copy-{place.id}" for place in places]
    return recoskq.Places(positions + errors, [[kind] for kind in kinds], ids=ids, names=names)


def source_of(places: Sequence[recoskq.Place]) -> recoskq.Places:
    return recoskq.Places(
        np.array([(place.lat, place.lon) for place in places]),
        [place.terms for place in places],
        ids=[place.id for place in places],
        names=[place.name for place in places],
        attributes=[place.attributes for place in places],
    )


def joins(first: recoskq.Places, second: recoskq.Places) -> set[tuple[str, str]]:
    whole = recoskq.load(first, second)
    pairs = ((whole[row].id, id_) for id_, row in whole.rows_of(list(second.ids)).items())
    return {(own, id_) for own, id_ in pairs if own != id_}


def shares(found: set[tuple[str, str]], right: set[tuple[str, str]]) -> list[str]:
    hits = len(found & right)
    return [f"{len(right):,}", f"{hits / max(len(found), 1):.3f}", f"{hits / max(len(right), 1):.3f}"]


def copies(sources: Iterable[str], seed: int) -> None:
    """A tenth of the places are only in the source, and another tenth only in the copy."""
    titles = "Twins", "Precision", "Recall"
    print_row("Data", "Error, m", *titles, *(f"Named: {title.lower()}" for title in titles), header=True)
    for source in sources:
        places = [place for place in recoskq.load(source) if place.terms]
        named = {f"copy-{place.id}" for place in places if place.name}
        for metres in (3, 10, 25):
            chance = random.Random(seed)
            chance.shuffle(places)
            tenth = len(places) // 10
            found = joins(source_of(places[tenth:]), noisy_copy(places[:-tenth], metres, chance))
            right = {(place.id, f"copy-{place.id}") for place in places[tenth:-tenth]}
            of_named = ({pair for pair in pairs if pair[1] in named} for pairs in (found, right))
            print_row(Path(source).name, metres, *shares(found, right), *shares(*of_named))


def read_labelled(folder: Path) -> tuple[list[recoskq.Places], dict[tuple[str, str], bool]]:
    """The two sources, in which a record's id is its text, and each labelled pair."""
    lines = [line.split("\t") for file in sorted(folder.glob("*.txt")) for line in file.read_text("utf-8").splitlines()]
    labels = {(f"1 {first}", f"2 {second}"): label.strip() == "1" for first, second, label in lines}
    sources = []
    for side in zip(*labels, strict=True):
        ids = list(dict.fromkeys(side))
        records = [dict(re.findall(r"COL (\w+) VAL (.*?) ?(?=COL |$)", id_)) for id_ in ids]
        positions = [(float(record["latitude"]), float(record["longitude"])) for record in records]
        names, addresses = ([record[key].strip() for record in records] for key in ("name", "address"))
        # The data has no categories. A feature that all share tells no kind.
        terms = [["listed=yes"]] * len(ids)
        sources.append(recoskq.Places(positions, terms, ids=ids, names=names, attributes={"address": addresses}))
    return sources, labels


def labelled(folders: Iterable[str]) -> None:
    print_row("Sources", "Twins", "Precision", "Recall", "Joins with no label", header=True)
    for folder in map(Path, folders):
        sources, labels = read_labelled(folder)
        found, right = joins(*sources), {pair for pair, is_twin in labels.items() if is_twin}
        print_row("/".join(folder.parts[-2:]), *shares(found & labels.keys(), right), len(found - labels.keys()))


def write_sources(folder: str, count: int, kilometres: float) -> None:
    """Two files that share nine in ten places, in a square of this size."""
    chance, kinds = random.Random(0), ["cafe", "restaurant", "hotel", "museum", "park", "bakery", "bar", "pharmacy"]
    words = ["".join(chance.choices(string.ascii_lowercase, k=chance.randint(4, 9))).title() for _ in range(200_000)]
    with Path(folder, "a.csv").open("w", newline="") as one, Path(folder, "b.csv").open("w", newline="") as other:
        first, second = csv.writer(one), csv.writer(other)
        first.writerow(["id", "name", "lat", "lon", "keywords", "wheelchair"])
        second.writerow(["id", "name", "lat", "lon", "keywords", "opening_hours"])
        for row in range(count + count // 10):
            name, kind = " ".join(chance.choices(words, k=chance.randint(1, 3))), chance.choice(kinds)
            lat, lon = (chance.random() * kilometres * 1000 * _METRE for _ in range(2))
            if row < count:
                first.writerow([f"a{row}", name, f"{lat + 1:.6f}", f"{lon + 1:.6f}", f"amenity={kind}", "yes"])
            if row >= count // 10:
                position = (f"{axis + 1 + chance.gauss(0, 10) * _METRE:.6f}" for axis in (lat, lon))
                second.writerow([f"b{row}", respelled(name, kind, chance), *position, kind, "Tu-Su 10:00-18:00"])


def speed(count: int) -> None:
    print_row("Rows in each", "Square, km", "`recoskq build`, s", "CPU s", "Peak MB", "Places", header=True)
    for rows, kilometres in ((1_000, 2), (count, 300), (count, 30)):
        with tempfile.TemporaryDirectory() as folder:
            # A child's peak memory starts from its parent's, so this process stays small.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(write_sources, folder, rows, kilometres).result()
            built = run(*RECOSKQ, "build", f"{folder}/a.csv", f"{folder}/b.csv", "--output", f"{folder}/both")
            print_row(f"{rows:,}", kilometres, *map(figure, built), f"{len(recoskq.load(f'{folder}/both')):,}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=("copies", "labelled", "speed"))
    parser.add_argument("data", nargs="*", default=["helsinki"])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rows", type=int, default=1_000_000)
    given = parser.parse_args()
    logging.getLogger("recoskq").setLevel(logging.ERROR)
    if given.measure == "copies":
        copies(given.data, given.seed)
    elif given.measure == "labelled":
        labelled(given.data)
    else:
        speed(given.rows)


if __name__ == "__main__":
    main()
