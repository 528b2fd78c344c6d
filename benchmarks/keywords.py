"""Times matching one keyword against a data set's terms, when it is new and when it was seen before.

python benchmarks/keywords.py DATA [--planar] [--similarity hybrid]
"""

import argparse
import random
import statistics
import string
import time

import recoskq
from recoskq.matching.matcher import Matcher


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("--planar", action="store_true")
    parser.add_argument("--similarity", default="hybrid")
    arguments = parser.parse_args()
    places = recoskq.Engine(arguments.data, planar=arguments.planar, similarity="exact").places
    matcher = Matcher(recoskq.Registry().create("similarity", arguments.similarity), "under test", places)
    rng, labels = random.Random(1), [str(label) for label in places.vocabulary.labels]
    kinds = {
        "a term's label": rng.sample(labels, 200),
        "a typo": [label[:-2] + label[-1] for label in rng.sample(labels, 200)],
        "a phrase": [f"{rng.choice(labels)} for visitors" for _ in range(200)],
        "nonsense": ["".join(rng.choices(string.ascii_lowercase, k=8)) for _ in range(200)],
    }
    # Whatever loads on first use does so here.
    for keyword in ("animals", "somewhere to wash a car", "xqzvk"):
        matcher.meaning(keyword, None)
    print(f"{len(labels):,} terms. Median and 95th percentile.")
    for kind, keywords in kinds.items():
        figures = []
        for unit, name in ((1e3, "ms new"), (1e6, "µs seen")):
            times = []
            for keyword in keywords:
                start = time.perf_counter()
                matcher.meaning(keyword, None)
                times.append(unit * (time.perf_counter() - start))
            figures.append(f"{statistics.median(times):6.2f} {statistics.quantiles(times, n=20)[-1]:6.2f} {name}")
        print(f"{kind:<16}", *figures, sep="   ")


if __name__ == "__main__":
    main()
