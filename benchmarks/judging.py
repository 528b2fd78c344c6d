"""How well the fit recovers the weights of simulated participants, and how long the steps of a comparison take.

python benchmarks/judging.py recovery [--study examples/judging.toml] [--seeds 100]
python benchmarks/judging.py times
"""

import argparse
import itertools
import tempfile
import time
from pathlib import Path

import numpy as np

from recoskq.judgments.analysis import Analysis
from recoskq.judgments.experiment import read_experiment
from recoskq.judgments.fitting import fit
from recoskq.judgments.preparing import prepare
from recoskq.judgments.records import Comparison
from recoskq.judgments.simulation import Crowd
from recoskq.judgments.sittings import AIMS, Sittings
from recoskq.judgments.store import Store
from recoskq.judgments.terminal import as_text

TOLERANCE = 0.05

# The participants' noise and diversity.
CROWDS = ((0.01, 0.0), (0.02, 0.0), (0.04, 0.0), (0.02, 0.3))


def recovery(comparison: Comparison, seeds: int) -> None:
    """Each seed draws the true weights evenly from all that sum to 1, and 15 participants make 20 choices each."""
    print("| Noise | Diversity | Aim | Held-out choices predicted | Within 0.05 | Median error | Intervals that hold |")
    for (noise, diversity), aim in itertools.product(CROWDS, AIMS):
        errors, accuracies, held = [], [], list[bool]()
        for seed in range(seeds):
            truth = np.random.default_rng([seed, 1]).dirichlet([1, 1, 1])
            crowd = Crowd(truth.tolist(), noise=noise, diversity=diversity, aim=aim, seed=seed)
            found = fit("type1", crowd.judge(comparison).priced, seed)
            values, lows, highs = np.array(found.weights if found else [[None] * 3] * 3, float).T
            errors.append(np.nan_to_num(np.abs(values - truth), nan=1.0).max())
            accuracies += [found.accuracy.value or 0.0] if found else []
            held += [] if np.isnan(values).any() else ((lows <= truth) & (truth <= highs)).tolist()
        within = np.mean(np.array(errors) <= TOLERANCE)
        figures = f"{np.mean(accuracies):.0%} | {within:.0%} | {np.median(errors):.3f} | {np.mean(held or np.nan):.0%}"
        print(f"| {noise} | {diversity} | `{aim}` | {figures} |", flush=True)


def times(comparison: Comparison) -> None:
    """Milliseconds of CPU time. A step is a judgment written to the disk, and the next pair handed out."""
    for participants, aim in itertools.product((15, 100), AIMS):
        with tempfile.TemporaryDirectory() as folder, Store(Path(folder, "judged.sqlite"), create=True) as store:
            store.begin(comparison)
            steps, chance = [], np.random.default_rng(0)
            for participant in range(participants):
                sittings = Sittings(store, aim=aim if participant == participants - 1 else AIMS[0])
                trial = sittings.trial(str(participant))[1]
                while trial:
                    start = time.process_time()
                    is_a = trial.a.prices["type1"] < trial.b.prices["type1"] + chance.logistic(0, 0.02)
                    store.judge(str(participant), trial.number, "a" if is_a else "b", [(*trial.a.stops[0], 2)])
                    trial = sittings.trial(str(participant))[1]
                    steps.append(time.process_time() - start)
            start = time.process_time()
            as_text(Analysis(comparison, *store.judgments()))
            report = time.process_time() - start
        step = np.mean(steps[-20:])
        print(f"{len(steps):,} choices, aim {aim}: a step {step * 1e3:.1f}, the analysis {report * 1e3:.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("recovery", "times"))
    parser.add_argument("--study", default=Path(__file__).parents[1] / "examples" / "judging.toml")
    parser.add_argument("--only")
    parser.add_argument("--seeds", type=int, default=100)
    arguments, start = parser.parse_args(), time.process_time()
    comparison = prepare(read_experiment(arguments.study, arguments.only))
    print(f"{len(comparison.pairs):,} pairs, prepared in {time.process_time() - start:.1f} s of CPU time")
    if arguments.part == "recovery":
        recovery(comparison, arguments.seeds)
    else:
        times(comparison)


if __name__ == "__main__":
    main()
