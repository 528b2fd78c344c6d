"""Writes a synthetic data set, and a study of it."""

import csv
import json
import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import recoskq
from recoskq.cache import drafted
from recoskq.errors import DataError, SpecError, listed, quoted
from recoskq.evaluation.study import whole
from recoskq.limits import MAX_KEYWORDS
from recoskq.progress import progress_bar
from recoskq.space import arguments_of, position_fault
from recoskq.synthetic.lexicon import Lexicon
from recoskq.synthetic.people import People
from recoskq.synthetic.town import Floats, Numbers, Town, draw_places, zipf_shares

NAMES = ("places.csv", "users.csv", "queries.csv", "study.toml")
LAYOUTS = ("clustered", "uniform")


def generate(
    output: str | os.PathLike[str],
    *,
    places: int = 10_000,
    queries: int = 100,
    users: int = 20,
    keywords: int = 3,
    seed: int = 0,
    layout: str = "clustered",
    clusters: int = 20,
    size: float = 10_000,
    centre: tuple[float, float] = (60.17, 24.94),
    planar: bool = False,
    ontology: str | os.PathLike[str] | None = None,
    terms_per_place: int = 3,
    zipf: float = 1.0,
    other_words: float = 1.0,
    overwrite: bool = False,
) -> Path:
    """Write places, users, queries and a study to the folder `output`. Returns the study's path.

    `size` is the side of the square in metres, or in its own unit if `planar`. A place has from 1 to
    `terms_per_place` terms, the k-th commonest in proportion to k to the power of `-zipf`. `other_words` is the
    share of keywords that avoid the data's words. The same arguments give the same files.
    """
    given = dict(locals())
    _check(given)
    folder, lexicon = Path(output).expanduser(), Lexicon(ontology)
    if not overwrite and (taken := [name for name in NAMES if os.path.lexists(folder / name)]):
        raise DataError(
            f"{quoted(str(folder))} has {listed(taken)} already. Choose another folder, or add --overwrite."
        )
    # The town, the places and the people each have a random stream, so more queries leave the places as they were.
    of_town, of_places, of_people = np.random.default_rng(seed).spawn(3)
    town = Town(of_town, size, None if planar else centre, clusters if layout == "clustered" else 0)
    terms = [lexicon.terms[number] for number in of_town.permutation(len(lexicon.terms))]
    batches = draw_places(town, of_places, places, zipf_shares(len(terms), zipf), terms_per_place)
    columns, counts = ["id", *(arguments_of(planar)), "keywords"], np.zeros(len(terms), np.int64)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with ExitStack() as drafts:
            to_places, to_users, to_queries, to_study = (drafts.enter_context(drafted(folder / name)) for name in NAMES)
            _write(to_places, columns, _place_rows(town, batches, terms, counts, places))
            used = {term: count for term, count in zip(terms, counts.tolist(), strict=True) if count}
            people = People(of_people, town, lexicon, used, other_words)
            _write(to_users, [*columns, "relevant"], [people.users(users, keywords)])
            _write(to_queries, [*columns, "relevant", "user"], [people.queries(queries, keywords)])
            to_study.write_text(_study(given, folder, people.distinct_keywords), "utf-8")
    except OSError as error:
        raise DataError(f"Cannot write to {quoted(str(folder))}: {error.strerror}. Choose another folder.") from None
    if other_words and not people.has_other_words:
        logging.getLogger("recoskq").warning("The ontology has no other words for the terms, so queries use their own.")
    return folder / NAMES[-1]


def _check(given: dict[str, Any]) -> None:
    counts = {"places": 10**9, "queries": 10**6, "users": 10**6, "clusters": 10**6}
    for name, most in (counts | {"keywords": MAX_KEYWORDS, "terms_per_place": 32}).items():
        whole(name, given[name], 1, most)
    whole("seed", given["seed"], 0, 2**63 - 1)
    for name, (least, greatest) in {"size": (1, 10**7), "zipf": (0, 10), "other_words": (0, 1)}.items():
        if not (isinstance(given[name], int | float) and least <= given[name] <= greatest):
            raise SpecError(f"{name} = {quoted(given[name])} must be a number from {least} to {greatest:,}.")
    if given["layout"] not in LAYOUTS:
        raise SpecError(f"There is no layout {quoted(given['layout'])}. Choose from: {listed(LAYOUTS)}.")
    try:
        lat, lon = given["centre"]
        fault = position_fault(lat, lon, False)
    except (TypeError, ValueError):
        fault = "it is not two numbers"
    if fault:
        raise SpecError(f"The centre {quoted(given['centre'])} is no position: {fault}. Write it like 60.17,24.94.")


def _write(path: Path, header: list[str], batches: Iterable[Iterable[Iterable[Any]]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        for rows in batches:
            writer.writerows(rows)


def _place_rows(
    town: Town, batches: Iterable[tuple[Floats, Numbers]], terms: list[str], counts: NDArray[np.int64], total: int
) -> Iterator[Iterable[Iterable[Any]]]:
    """The rows of each batch. It adds each term's places to `counts`."""
    pieces, done = np.array([*(f";{term}" for term in terms), ""], object), 0
    with progress_bar("Places", total=total) as bar:
        for points, numbers in batches:
            counts += np.bincount(numbers[numbers >= 0], minlength=len(terms))
            cells = [cell[1:] for cell in pieces[numbers].sum(axis=1)]
            yield zip(range(done + 1, done + len(points) + 1), *town.positions(points), cells, strict=True)
            done += len(points)
            bar.update(len(points))


def _study(given: dict[str, Any], folder: Path, distinct: int) -> str:
    paths = ("output", "overwrite", "ontology")
    made_with = ", ".join(f"{name}={value}" for name, value in given.items() if name not in paths)
    hybrid, ontology = "hybrid", "ontology"
    if given["ontology"] is not None:
        file = os.path.relpath(Path(given["ontology"]).expanduser().resolve(), folder.resolve())
        hybrid, ontology = f"hybrid:ontology={file}", f"ontology:file={file}"
    sizes = [size for size in (given["places"] // 100, given["places"] // 10, given["places"]) if size]
    # A study draws its longer queries from the keywords of those that there are.
    keywords = [count for count in (1, 2, 4, 8) if 4 * count <= min(distinct, given["queries"])] or [1]
    return f"""# Made by recoskq {recoskq.__version__} with {made_with}
title = "Synthetic places ({given["layout"]}, seed {given["seed"]})"
caveats = "The places and queries are synthetic. Their words come from the ontology, which favours its readers."
data = "places.csv"
queries = "queries.csv"
planar = {json.dumps(bool(given["planar"]))}
scale = {given["size"] / 10}
seed = {given["seed"]}
similarity = {{ ontology = {_quoted(ontology)} }}

[experiments.similarities]
similarity = {{ ontology = {_quoted(ontology)}, hybrid = {_quoted(hybrid)}, wordnet = "wordnet", exact = "exact" }}

[experiments.costs]
cost = ["type1", "type2", "type3"]

[experiments.solvers]
solver = ["exact", "greedy"]
scaling = {{ keywords = {keywords}, places = {sizes}, users = [1, 2, 4] }}
"""


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
