"""Times whole `Engine.search` calls on generated places, in the situations that are hard for the search.

    python benchmarks/generated.py [--places 200000] [--seed 1] [--distance manhattan] [--top 5]

Places are clustered or uniform in a square of 100 km, with one to three terms of Zipf frequency. In the
`fuzzy` cases each keyword matches five terms, with different scores.
"""

import argparse
import itertools
import statistics
import time

import numpy as np

import recoskq

SIDE, TERMS = 100_000.0, 2_000
COSTS = {
    "type1": ("type1", (1, 1, 1)),
    "type2": ("type2", (1, 1, 1)),
    "type3": ("type3", (1, 1, 1)),
    "Sum": ("type4:phi1=1,phi2=1", (1, 0, 1)),
    "SumMax": ("type4:phi1=1,phi2=1", (1, 1, 1)),
}

# The ranks of the terms that keywords come from, how far outside the square the user is, and fuzziness.
CASES = {
    "ordinary": (range(20, 500), 0.0, False),
    "fuzzy": (range(20, 500), 0.0, True),
    "frequent": (range(40), 0.0, False),
    "frequent, far": (range(40), SIDE, False),
    "one rare": (range(40), 0.0, False),
}


def generate(count: int, clustered: bool, rng: np.random.Generator) -> recoskq.Places:
    positions = rng.uniform(0, SIDE, (count, 2))
    if clustered:
        centres = rng.uniform(0, SIDE, (50, 2))
        positions = centres[rng.integers(50, size=count)] + rng.normal(0, SIDE / 80, (count, 2))
    chances = 1 / np.arange(10, TERMS + 10)
    drawn = rng.choice(TERMS, (count, 3), p=chances / chances.sum()).tolist()
    terms = [[str(term) for term in row[:size]] for row, size in zip(drawn, rng.integers(1, 4, count), strict=True)]
    terms[0] = ["rare"]
    return recoskq.Places(positions, terms, planar=True)


def similarity(keyword: str, label: str) -> float:
    """A keyword that ends in ~ also matches the next four terms, a little less each."""
    if keyword.endswith("~") and label.isdigit() and 0 <= (step := int(label) - int(keyword[:-1])) < 5:
        return 1 - 0.035 * step
    return float(keyword == label)


def measure(engine: recoskq.Engine, case: str, size: int, cost: str, arguments: argparse.Namespace) -> str:
    ranks, outside, fuzzy = CASES[case]
    rng, times, unproved = np.random.default_rng(arguments.seed), [], 0
    for _ in range(arguments.queries):
        keywords = [f"{rank}{'~' * fuzzy}" for rank in rng.choice(ranks, size, replace=False)]
        if case == "one rare":
            keywords[0] = "rare"
        x, y = engine.places.positions[rng.integers(len(engine.places))] + (2 * outside, 0)
        # The first search scores the keywords, which is the similarity's time and not the search's.
        engine.search(keywords, x=x, y=y, time_limit=0)
        start = time.perf_counter()
        spec, weights = COSTS[cost]
        answer = engine.search(keywords, x=x, y=y, cost=spec, weights=weights, scale=1000, top=arguments.top)
        times.append(1000 * (time.perf_counter() - start))
        unproved += answer.status != "optimal"
    return f"{statistics.median(times):.2f} / {max(times):.1f}{f' ({unproved})' if unproved else ''}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name, default in {"places": 200_000, "seed": 1, "queries": 7, "top": 1}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--costs", nargs="+", choices=COSTS, default=list(COSTS))
    parser.add_argument("--index", default="irtree")
    parser.add_argument("--distance", default="euclidean")
    arguments = parser.parse_args()
    print("Median / slowest ms. In brackets: how many ran out of time.")
    for clustered in (True, False):
        places = generate(arguments.places, clustered, np.random.default_rng(arguments.seed))
        engine = recoskq.Engine(places, similarity=similarity, index=arguments.index, distance=arguments.distance)
        for cost in arguments.costs:
            engine.search(["rare"], x=0, y=0, cost=COSTS[cost][0])
        print(f"\n{'clustered' if clustered else 'uniform':<18}", *(f"{cost:>22}" for cost in arguments.costs))
        for case, size in itertools.product(CASES, (3, 15)):
            cells = (measure(engine, case, size, cost, arguments) for cost in arguments.costs)
            print(f"{case:<15}{size:>3}", *(f"{cell:>22}" for cell in cells), flush=True)


if __name__ == "__main__":
    main()
