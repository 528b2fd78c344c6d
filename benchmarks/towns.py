"""Generated places and queries. The area grows with the number of places, so the density stays the same."""

import math

import numpy as np
from timing import Query

import recoskq

TERMS, PLACES_A_TOWN, TOWN_RADIUS, AREA_A_PLACE = 2_000, 20_000, 1_250.0, 10_000.0
METRES_A_DEGREE = 111_195.0

# A term that one place has, far outside the rest.
RARE, RARE_AT = "rare", (-30_000.0, -30_000.0)

# The ranks of the terms that keywords come from, and how far the user is from all places.
CASES = {
    "ordinary": (range(20, 500), 0.0),
    "frequent": (range(40), 0.0),
    "frequent, far": (range(40), 100_000.0),
    "one rare": (range(40), 0.0),
}


def fresh_seed() -> int:
    return int(np.random.default_rng().integers(1_000_000))


def generate(count: int, seed: int, uniform: bool = False, planar: bool = True, access: bool = False) -> recoskq.Places:
    """Places with one to three terms of Zipf frequency. With `access`, a third have `wheelchair=yes`."""
    rng, side = np.random.default_rng(seed), math.sqrt(count * AREA_A_PLACE)
    centres = rng.uniform(0, side, (max(1, count // PLACES_A_TOWN), 2))
    positions = centres[rng.integers(len(centres), size=count)] + rng.normal(0, TOWN_RADIUS, (count, 2))
    if uniform:
        positions = rng.uniform(0, side, (count, 2))
    chances, words = 1 / np.arange(10, TERMS + 10), np.array(list(map(str, range(TERMS))), object)
    terms: list[tuple[str, ...]] = []
    for size in (1, 2, 3):
        drawn = np.sort(rng.choice(TERMS, ((count + size - 1) // 3, size), p=chances / chances.sum()))
        # A place must not draw one term twice.
        drawn = (drawn + np.arange(size)) % TERMS if size > 1 else drawn
        terms += zip(*words[drawn].T, strict=True)
    positions[0], terms[0] = RARE_AT, (RARE,)
    attributes = {"wheelchair": rng.choice(["yes", "no", ""], count).tolist()} if access else None
    return recoskq.Places(
        positions if planar else positions / METRES_A_DEGREE, terms, attributes=attributes, planar=planar
    )


def queries(places: recoskq.Places, case: str, size: int, count: int, seed: int) -> list[Query]:
    """Queries near a random place, or east of all. The same seed gives the same ones, planar or not."""
    (ranks, outside), rng = CASES[case], np.random.default_rng(seed)
    unit, axes = (1.0, ("x", "y")) if places.planar else (METRES_A_DEGREE, ("lat", "lon"))
    present, made = set(places.vocabulary.terms), []
    words = [str(rank) for rank in ranks if str(rank) in present]
    for _ in range(count):
        keywords = rng.choice(words, size, replace=False).tolist()
        position = places.positions[rng.integers(1, len(places))] + rng.normal(0, 100, 2) / unit
        if outside:
            position[0] = places.positions[:, 0].max() + outside / unit
        if case == "one rare":
            keywords[0] = RARE
        made.append({"keywords": keywords, **dict(zip(axes, position.tolist(), strict=True))})
    return made
