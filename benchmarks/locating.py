"""Times positions by name on large generated data: a table with addresses, and an OpenStreetMap extract.

python benchmarks/locating.py [--size 1000000]
"""

import argparse
import itertools
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import osmium

import recoskq
from recoskq import toolkit
from recoskq.geometry.locator import Locator

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aeiou"]
_HOUSES, _STREETS, _ASKED = 25, 40, 30


def _seconds(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


class Region:
    """Towns of 40 streets with 25 houses each. Every town has a Main Street, and a branch of one chain."""

    def __init__(self, size: int) -> None:
        self.random = random = np.random.default_rng(0)
        self.rows = rows = np.arange(size)
        self.of_street, self.of_town, self.numbers = rows // _HOUSES, rows // (_HOUSES * _STREETS), rows % _HOUSES + 1
        self.towns = self._words(self.of_town[-1] + 1)
        words = self._words(self.of_street[-1] + 1)
        self.streets = [f"{word} Road" if n % _STREETS else "Main Street" for n, word in enumerate(words)]
        self.names = [f"Cafe {word}" if n % 1000 != 500 else "Burger Hut" for n, word in enumerate(self._words(size))]
        self.centres = random.uniform((40, 0), (50, 15), (len(self.towns), 2))
        offsets = np.column_stack([self.of_street % _STREETS * 5e-4, self.numbers * 4e-4])
        self.positions = (self.centres[self.of_town] + offsets).round(7)

    def _words(self, count: int) -> list[str]:
        picks = self.random.integers(len(_SYLLABLES), size=(count, 4)).tolist()
        return ["".join(map(_SYLLABLES.__getitem__, pick)).title() for pick in picks]

    def address(self, row: int) -> str:
        return f"{self.numbers[row]} {self.streets[self.of_street[row]]}"

    def table(self) -> recoskq.Places:
        """Its one column holds whole addresses, which is the most work to take apart."""
        towns = [f"{10000 + n} {town}" for n, town in enumerate(self.towns)]
        columns = {"address": [f"{self.address(row)}, {towns[self.of_town[row]]}" for row in self.rows.tolist()]}
        return recoskq.Places(self.positions, [["cafe"]] * len(self.rows), names=self.names, attributes=columns)

    def extract(self, path: Path) -> Path:
        """Each house is a node, and one in fifty is a cafe."""
        with (text := path.with_suffix(".opl")).open("w") as file:
            for row, (lat, lon) in enumerate(self.positions.tolist()):
                cafe = f",amenity=cafe,name={self.names[row]}" * (row % 50 == 0)
                tags = f"addr:housenumber={self.numbers[row]},addr:street={self.streets[self.of_street[row]]}{cafe}"
                print(f"n{row + 1} T{tags.replace(' ', '%20%')} x{lon} y{lat}", file=file)
            for n, (town, (lat, lon)) in enumerate(zip(self.towns, self.centres, strict=True), len(self.rows) + 1):
                print(f"n{n} Tplace=town,name={town} x{lon + 0.005:.7f} y{lat + 0.01:.7f}", file=file)
            for n, street in enumerate(self.streets):
                nodes = ",".join(f"n{row + 1}" for row in self.rows[n * _HOUSES : (n + 1) * _HOUSES])
                print(f"w{n + 1} Thighway=residential,name={street.replace(' ', '%20%')} N{nodes}", file=file)
        with osmium.io.Reader(str(text)) as reader, osmium.SimpleWriter(str(path)) as writer:
            osmium.apply(reader, writer)
        return path

    def questions(self) -> dict[str, list[str]]:
        rows = [row for row in self.random.integers(len(self.rows) // 50, size=_ASKED) * 50 if row % 500]
        towns = [self.towns[self.of_town[row]] for row in rows]
        return {
            "a place": [self.names[row] for row in rows],
            "a town": towns,
            "an address": list(map(self.address, rows)),
            "7 Main St, TOWN": [f"7 Main St, {town}" for town in towns],
            "a chain, TOWN": [f"Burger Hut, {town}" for town in towns],
            "refused, as every town has one": ["Main St", "7 Main St", "Burger Hut", "Burger Hut, Main St"],
            "a misspelling": [f"{town}x" for town in towns[:5]],
        }


def _milliseconds(ask: Callable[[str], object], texts: Iterable[str]) -> str:
    times, answered = [], 0
    for text in texts:
        start = time.process_time()
        with suppress(recoskq.QueryError):
            answered += bool(ask(text))
        times.append(1000 * (time.process_time() - start))
    return f"{answered} of {len(times)} answered, median {statistics.median(times):.1f} ms, longest {max(times):.1f} ms"


def report(title: str, places: recoskq.Places, region: Region, folder: Path) -> None:
    annexes = [annex for annex in (*places.annexes, *places.own_gazetteers) if annex.kind in ("towns", "addresses")]
    seconds, arrays = _seconds(lambda: [array for annex in annexes for array in annex.arrays.values()])
    print(f"{title}: gazetteers made in {seconds:.1f} s, {sum(array.nbytes for array in arrays) / 1e6:.0f} MB")
    seconds, _ = _seconds(lambda: places.save(folder / f"{title}.recoskq"))
    print(f"  the rest of saving: {seconds:.1f} s")
    locator, questions = Locator(toolkit.open_index(folder / f"{title}.recoskq")), region.questions()
    for kind, texts in questions.items():
        print(f"  {kind}: {_milliseconds(lambda text: locator.origin(None, None, None, None, text), texts)}")
    typed = [text[:end] for text, end in itertools.product([*questions["a town"][:3], "Main St"], range(1, 8))]
    print(f"  completing: {_milliseconds(locator.complete, typed)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1_000_000, help="addresses")
    region = Region(parser.parse_args().size)
    with tempfile.TemporaryDirectory() as name:
        report("table", region.table(), region, Path(name))
        reader = recoskq.Registry().create("reader", "osm")
        report("extract", reader.read(region.extract(Path(name, "region.osm.pbf")), False), region, Path(name))
