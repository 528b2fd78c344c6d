"""Times batches of changes to a running engine, and searches from another thread meanwhile.

    python benchmarks/changes.py [--places 1000000] [--batch 1000] [--rate 20000] [--similarity exact]

Of the changes, 70% move a place and 10% each add, retag and remove one.
"""

import argparse
import itertools
import statistics
import threading
import time
from collections.abc import Callable, Iterator

import numpy as np

import recoskq

SIDE = 100_000.0


class City:
    """Uniform places with Zipf terms, and endless changes to them."""

    def __init__(self, count: int, seed: int, similarity: str) -> None:
        self.rng = np.random.default_rng(seed)
        self.words = [f"kind{number}" for number in range(2_000)]
        self.ids, self.fresh_ids = list(map(str, range(count))), map(str, itertools.count(count))
        places = recoskq.Places(self.rng.uniform(0, SIDE, (count, 2)), self.terms(count), ids=self.ids, planar=True)
        self.engine = recoskq.Engine(places, similarity=similarity)

    def terms(self, count: int) -> list[list[str]]:
        ranks = (len(self.words) ** self.rng.random((count, 2))).astype(int) - 1
        return [[self.words[first], self.words[second]] for first, second in ranks.tolist()]

    def change(self, size: int) -> float:
        """Make one batch, and return its seconds."""
        slots, terms = self.rng.choice(len(self.ids), size, replace=False).tolist(), self.terms(size)
        positions, kinds = self.rng.uniform(0, SIDE, (size, 2)).tolist(), self.rng.integers(9, size=size).tolist()
        start = time.perf_counter()
        with self.engine.changes() as changes:
            made = 0
            for slot, new_terms, (x, y), kind in zip(slots, terms, positions, kinds, strict=True):
                if made == size:
                    break
                made += 1
                if kind == 0 and made < size:
                    made += 1
                    changes.remove(self.ids[slot])
                    self.ids[slot] = next(self.fresh_ids)
                    changes.add(self.ids[slot], new_terms, x=x, y=y)
                elif kind == 1:
                    changes.retag(self.ids[slot], new_terms)
                else:
                    changes.move(self.ids[slot], x=x, y=y)
        return time.perf_counter() - start

    def searches(self, go_on: Callable[[], bool]) -> Iterator[float]:
        """The milliseconds of one five-keyword search after another."""
        rng = np.random.default_rng(1)
        while go_on():
            keywords, (x, y) = [self.words[rank] for rank in rng.choice(100, 5, replace=False)], rng.uniform(0, SIDE, 2)
            start = time.perf_counter()
            self.engine.search(keywords, x=x, y=y)
            yield 1000 * (time.perf_counter() - start)


def summary(times: list[float]) -> str:
    return f"median {statistics.median(times):.3f} ms, 99th percentile {np.percentile(times, 99):.2f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--places", type=int, default=1_000_000)
    parser.add_argument("--batch", type=int, default=1_000)
    parser.add_argument("--changes", type=int, default=300_000, help="enough to include a fresh indexing")
    parser.add_argument("--rate", type=int, default=20_000, help="changes a second beside the searches")
    parser.add_argument("--similarity", default="exact")
    parser.add_argument("--seed", type=int, default=int(time.time()))
    arguments = parser.parse_args()
    city, size, batches = (
        City(arguments.places, arguments.seed, arguments.similarity),
        arguments.batch,
        arguments.changes // arguments.batch,
    )
    quiet = list(itertools.islice(city.searches(lambda: True), 10_000))
    print(f"Seed {arguments.seed}. Searches alone: {summary(quiet)}")
    seconds = [city.change(size) for _ in range(batches)]
    each = summary([1000 * batch for batch in seconds])
    print(f"Changes alone: {size * batches / sum(seconds):,.0f} a second; a batch: {each}")

    def write() -> None:
        for number in range(batches):
            time.sleep(max(0.0, start + number * size / arguments.rate - time.perf_counter()))
            city.change(size)

    start, writer = time.perf_counter(), threading.Thread(target=write)
    writer.start()
    busy = list(city.searches(writer.is_alive))
    rate, ratio = size * batches / (time.perf_counter() - start), statistics.median(busy) / statistics.median(quiet)
    print(f"Both: {rate:,.0f} changes a second; searches {summary(busy)}: {ratio:.2f} times as slow")


if __name__ == "__main__":
    main()
