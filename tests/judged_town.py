"""A small study for the tests of evaluation by people."""

from contextlib import contextmanager

import numpy as np

from recoskq.judgments.experiment import read_experiment
from recoskq.judgments.sittings import Sittings, open_store

KINDS = ("cafe", "park", "museum")

# Names that occur nowhere else, so that a test can look for them in what a browser gets.
WEIGHTS = {"zeta_near": [8, 1, 1], "zeta_compact": [1, 8, 1], "zeta_apt": [1, 1, 8], "zeta_blunt": [1, 1, 0]}

SIMILARITY = '''
def by_stars(keyword, label):
    """A "cafe 3" matches cafe by 0.7, and a "cafe 0" fully."""
    kind, _, stars = label.partition(" ")
    return 1 - int(stars) / 10 if kind == keyword else 0.0
'''


def write_study(folder, queries=60, names=("Place {}",)):
    """The file of a study on a plane, where places differ in both distance and meaning."""
    random = np.random.default_rng(0)
    places = [
        f"p{row},{names[row % len(names)].format(row)},{x:.4f},{y:.4f},{KINDS[row % 3]} {random.integers(8)}"
        for row, (x, y) in enumerate(random.uniform(0, 3, (150, 2)))
    ]
    asked = [
        f"q{row},{x:.4f},{y:.4f},{';'.join(KINDS)}" for row, (x, y) in enumerate(random.uniform(0, 3, (queries, 2)))
    ]
    (folder / "places.csv").write_text("\n".join(["id,name,x,y,keywords", *places]))
    (folder / "queries.csv").write_text("\n".join(["id,x,y,keywords", *asked]))
    (folder / "zeta.py").write_text(SIMILARITY)
    lines = [
        'title = "The zeta study"\ndata = "places.csv"\nqueries = "queries.csv"\nplanar = true',
        'similarity = "zeta.py:by_stars"\nmin_similarity = 0.1\n[weights]',
        *(f"{name} = {weights}" for name, weights in WEIGHTS.items()),
    ]
    (folder / "study.toml").write_text("\n".join(lines))
    return folder / "study.toml"


@contextmanager
def serving(study, file, each):
    """The address of the study's comparison."""
    from recoskq.judgments.app import app_of
    from recoskq.web.settings import Settings
    from serving import running

    experiment = read_experiment(study)
    with (
        open_store(file, experiment) as store,
        running(app_of(Sittings(store, each), experiment.places, Settings(tiles=None))) as url,
    ):
        yield url
