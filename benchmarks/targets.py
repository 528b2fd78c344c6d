"""Times the default cost in each situation that has a target of its own, beside the plain query that it is held to.

    python benchmarks/targets.py [--large 10000000] [--seed 1]

`first_time.py` gives the ratios to a peer, and `nevada.py` those of `greedy` to the optimum.
"""

import argparse
from collections.abc import Sequence
from typing import Any

import numpy as np
import towns
from timing import Query, figure, median_ms, print_row, timed

import recoskq

SMALL, SIZES, QUERIES, REPEATS = 100_000, (3, 6, 15), 60, 7

# Each means several kinds of place.
BROAD = "art kids food drinks music outdoors shopping sport history health nightlife coffee books money rest".split()


def measure(engine: recoskq.Engine, queries: Sequence[Query], **options: Any) -> float:
    return median_ms(timed(engine, queries, REPEATS, **options))


def generated(engine: recoskq.Engine, seed: int, case: str = "ordinary", **options: Any) -> list[float]:
    return [measure(engine, towns.queries(engine.places, case, size, QUERIES, seed), **options) for size in SIZES]


def exact_engine(places: recoskq.Places) -> recoskq.Engine:
    return recoskq.Engine(places, similarity="exact")


def print_ratios(title: str, target: int, times: Sequence[float], plain: Sequence[float]) -> None:
    cells = [f"{figure(ms)} / {figure(base)} = {ms / base:.1f}" for ms, base in zip(times, plain, strict=True)]
    is_met = all(ms <= target * base for ms, base in zip(times, plain, strict=True))
    print_row(title, *cells, f"{target}: {'met' if is_met else 'missed'}")


def rare_keywords(engine: recoskq.Engine, seed: int) -> float:
    """Three of the rarest tenth of the terms, which leaves little but overhead."""
    rng, places = np.random.default_rng(seed), engine.places
    rarest = np.bincount(places.term_numbers).argsort()[: towns.TERMS // 10]
    words = [places.vocabulary.terms[term] for term in rarest]
    queries = towns.queries(places, "ordinary", 3, QUERIES, seed)
    return measure(engine, [{**query, "keywords": rng.choice(words, 3, replace=False).tolist()} for query in queries])


def meanings(similarity: str, seed: int) -> tuple[list[float], list[float]]:
    """On Helsinki: broad keywords, and with `exact` similarity the terms that they were answered with."""
    engine, rng = recoskq.Engine("helsinki", similarity=similarity), np.random.default_rng(seed)
    plain, times, plain_times = exact_engine(engine.places), [], []
    for size in SIZES:
        positions = engine.places.positions[rng.integers(len(engine.places), size=QUERIES)].tolist()
        queries = [{"keywords": rng.choice(BROAD, size, False).tolist(), "lat": a, "lon": b} for a, b in positions]
        terms = [{**query, "keywords": [match.term for match in engine.search(**query).matches]} for query in queries]
        times.append(measure(engine, queries))
        plain_times.append(measure(plain, [query for query in terms if query["keywords"]]))
    return times, plain_times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--large", type=int, default=10_000_000, help=f"places, to compare with {SMALL:,}")
    parser.add_argument("--seed", type=int, default=towns.fresh_seed())
    parser.add_argument("--similarities", nargs="*", default=["hybrid", "embedding"])
    given = parser.parse_args()
    seed, small = given.seed, exact_engine(towns.generate(SMALL, given.seed))
    tiny = exact_engine(towns.generate(SMALL // 10, seed))
    print(f"Seed {seed}. Three rare keywords: {1000 * rare_keywords(tiny, seed):.0f} µs, for a target of 60.")
    print_row("Median ms / plain ms", *(f"{size} keywords" for size in SIZES), "Target", header=True)
    plain = generated(small, seed)
    print_ratios("Geographic", 3, generated(exact_engine(towns.generate(SMALL, seed, planar=False)), seed), plain)
    print_ratios("`top=5`", 3, generated(small, seed, top=5), plain)
    tagged = exact_engine(towns.generate(SMALL, seed, access=True))
    print_ratios("A filter", 3, generated(tagged, seed, where={"wheelchair": "yes"}), plain)
    for similarity in given.similarities:
        print_ratios(f"`{similarity}` / `exact` on Helsinki", 3, *meanings(similarity, seed))
    large = exact_engine(towns.generate(given.large, seed))
    for case in ("ordinary", "one rare"):
        title = f"{given.large:,} / {SMALL:,} places, {case}"
        print_ratios(title, 2, generated(large, seed, case), generated(small, seed, case))


if __name__ == "__main__":
    main()
