"""Times whole `Engine.search` calls on generated places, in the situations that are hard for the search.

    python benchmarks/generated.py [--places 10000 1000000 10000000] [--seed 1] [--milp 2]

Without `--seed`, the data and the queries are new. It exits with 1 if another solver beats a proved optimum.
"""

import argparse
import itertools

import towns
from comparison import Comparison, add_arguments


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--places", nargs="+", type=int, default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--keywords", nargs="+", type=int, default=[3, 15])
    parser.add_argument("--queries", type=int, default=9, help="in each cell")
    parser.add_argument("--seed", type=int, default=towns.fresh_seed())
    parser.add_argument("--uniform", action="store_true", help="spread the places evenly, not in towns")
    add_arguments(parser)
    given, beaten = parser.parse_args(), 0
    for count in given.places:
        print(f"\n## {count:,} places, seed {given.seed}")
        places = towns.generate(count, given.seed, given.uniform)
        cells = {
            f"{case}, {size}": towns.queries(places, case, size, given.queries, given.seed)
            for case, size in itertools.product(towns.CASES, given.keywords)
        }
        beaten += Comparison(places, cells, given).report()
    return 1 if beaten else 0


if __name__ == "__main__":
    raise SystemExit(main())
