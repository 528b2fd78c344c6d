"""How often the first answer is right on places with descriptions, and how fast descriptions are read and searched.

    python benchmarks/descriptions.py accuracy models/data/descriptions/dev [--errors] [--rerank MODEL] [--entail MODEL]
    python benchmarks/descriptions.py fit models/data/descriptions/dev
    python benchmarks/descriptions.py speed models/data/descriptions/dev [--places 100000]

The set is two files, `…-places.csv` and `…-wishes.csv`. A wish is right if it gets a place, and every place that it
gets is in its column `right`. The other rankings know no distance, so the places stand in a ring around the visitor.
One further row scatters them over a town, where a nearer place may beat the right one.

`fit` shows the fits that the thresholds in plugins/recoskq_hybrid/sentence_fits.py must part.
Use `fit` and --errors on the development set only: once its errors are read, a set is no test any more.
"""

import argparse
import csv
import os
import re
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from timing import print_row

import recoskq
from recoskq_hybrid.description_search import DescriptionSearch, Library
from recoskq_hybrid.sentence_fits import SHOWN
from recoskq_hybrid.subjects import Subjects
from recoskq_understanding import visitor_model

Row = dict[str, str]
Finder = Callable[[str], list[str]]

_RING, _TOWN, _RERANKED = 300.0, 500.0, 5
_METRES_A_DEGREE = 111_195.0

# The visitor stands on the equator, where a degree is as long either way.
_LON = 10.0


def read_set(stem: str) -> tuple[list[Row], list[Row]]:
    places, wishes = (Path(f"{stem}-{part}.csv").read_text("utf-8").splitlines() for part in ("places", "wishes"))
    return list(csv.DictReader(places)), list(csv.DictReader(wishes))


def right_of(wish: Row) -> set[str]:
    return set(re.split(r"[;\s]+", wish["right"]))


def engine_on(places: Sequence[Row], radii: np.ndarray, as_words: bool = False) -> recoskq.Engine:
    """With `as_words`, the descriptions are terms and no more, as under --text-column with another title."""
    angles = np.random.default_rng(0).uniform(0, 2 * np.pi, len(places))
    positions = np.column_stack([np.sin(angles), np.cos(angles)]) * radii[:, None] / _METRES_A_DEGREE + (0, _LON)
    with (
        tempfile.TemporaryDirectory() as folder,
        (path := Path(folder, "places.csv")).open("w", encoding="utf-8") as file,
    ):
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["id", "name", "category", "words" if as_words else "description", "lat", "lon"])
        for place, position in zip(places, positions.tolist(), strict=True):
            writer.writerow([place["id"], place["name"], place["category"], place["description"], *position])
        file.flush()
        return recoskq.Engine(path, text_column=["words"] * as_words)


def searching(engine: recoskq.Engine, as_keyword: bool = False) -> Finder:
    def find(wish: str) -> list[str]:
        try:
            return [place.id for place in engine.search([wish] if as_keyword else wish, lat=0, lon=_LON).places]
        except recoskq.QueryError:
            return []

    return find


def bm25(places: Sequence[Row]) -> Finder:
    """Okapi BM25 with k1 = 1.5 and b = 0.75, over each place's category and description."""
    counts = [Counter(_words(_text(place))) for place in places]
    lengths = np.array([each.total() for each in counts])

    def find(wish: str) -> list[str]:
        found = np.array([[each[word] for each in counts] for word in _words(wish)])
        having = np.count_nonzero(found, axis=1, keepdims=True)
        rarity = np.log(1 + (len(places) - having + 0.5) / (having + 0.5))
        scores = (rarity * found * 2.5 / (found + 1.5 * (0.25 + 0.75 * lengths / lengths.mean()))).sum(axis=0)
        return [places[scores.argmax()]["id"]] * bool(scores.any())

    return find


def cosine(places: Sequence[Row], encode: Callable[[list[str]], np.ndarray]) -> Finder:
    """One vector for each place's category and description together."""
    vectors = encode(list(map(_text, places)))
    return lambda wish: [places[(vectors @ encode([wish])[0]).argmax()]["id"]]


def reranking(engine: recoskq.Engine, name: str, entails: bool) -> Finder:
    """The search's few best places, put in order by a cross-encoder. This needs the extra `sentence-transformers`."""
    from sentence_transformers import CrossEncoder

    model = CrossEncoder(name)

    def find(wish: str) -> list[str]:
        answer = engine.search([wish], lat=0, lon=_LON, top=_RERANKED)
        if len(best := [place for each in (answer, *answer.alternatives) for place in each.places]) < 2:
            return [place.id for place in best]
        if entails:
            pairs = [(f"{place.terms[0]}. {place.description}", f"This place offers: {wish}.") for place in best]
            scores = model.predict(pairs, apply_softmax=True)[:, model.config.label2id["entailment"]]
        else:
            scores = model.predict([(wish, f"{place.terms[0]}. {place.description}") for place in best])
        return [best[scores.argmax()].id]

    return find


def accuracy(places: list[Row], wishes: list[Row], arguments: argparse.Namespace) -> None:
    ring, town = np.full(len(places), _RING), _TOWN * np.sqrt(np.random.default_rng(1).random(len(places)))
    engine, subject = engine_on(places, ring), Subjects(visitor_model()).of
    finders = {
        "`hybrid`, given a sentence": searching(engine),
        "`hybrid`, given one keyword": searching(engine, as_keyword=True),
        f"The same, scattered within {_TOWN:.0f} m": searching(engine_on(places, town), as_keyword=True),
        "Descriptions' words as terms": searching(engine_on(places, ring, as_words=True)),
        "BM25": bm25(places),
        "Plain cosine, bundled model": cosine(places, lambda texts: np.array(list(map(subject, texts)))),
    }
    for name in arguments.cosine:
        encoder = recoskq.Registry().create("similarity", "embedding", model=name).encoder
        finders[f"Plain cosine, {name}"] = cosine(places, encoder.encode)
    for name in arguments.rerank + arguments.entail:
        finders[f"One keyword, then {name}"] = reranking(engine, name, name in arguments.entail)
    traits = sorted({wish["trait"] for wish in wishes})
    print_row("", f"All {len(wishes)}", *traits, "CPU ms")
    for title, find in finders.items():
        start = time.process_time()
        found = [find(wish["wish"]) for wish in wishes]
        taken = (time.process_time() - start) / len(wishes)
        right = np.array([bool(ids) and right_of(wish) >= set(ids) for wish, ids in zip(wishes, found, strict=True)])
        shares = [right[[wish["trait"] == trait for wish in wishes]].mean() for trait in traits]
        print_row(title, *(f"{share:.2f}" for share in (right.mean(), *shares)), f"{taken * 1e3:.1f}")
        for row in np.flatnonzero(~right) if arguments.errors and title.startswith("`hybrid`") else ():
            print(f"    {wishes[row]['wish']!r} got {found[row]}, not {wishes[row]['right']}")
    quoted = [_is_quoted(engine, wish["wish"], []) for wish in wishes]
    misquoted = [_is_quoted(engine, wish["wish"], sorted(right_of(wish))) for wish in wishes]
    print(f"\nA sentence is quoted for {np.mean(quoted):.2f}; with the right places hidden, {np.mean(misquoted):.2f}")


def _is_quoted(engine: recoskq.Engine, keyword: str, hidden: list[str]) -> bool:
    return any(match.quote for match in engine.search([keyword], lat=0, lon=_LON, exclude=hidden).matches)


def fit(places: list[Row], wishes: list[Row], arguments: argparse.Namespace) -> None:
    kinds, engine = {place["id"]: place["category"] for place in places}, engine_on(places, np.ones(len(places)))
    vocabulary = engine.places.vocabulary
    search = DescriptionSearch(engine.places, Library(visitor_model()), lambda word: set(vocabulary.spelled(word)))
    groups: dict[str, list[float]] = {"Right": [], "Wrong, same kind": [], "Wrong, other kind": []}
    for wish in wishes:
        right = right_of(wish)
        rows = np.flatnonzero([place["id"] in right for place in places]).astype(np.int32)
        for place, own in zip(places, search.fits(search.question(wish["wish"], rows)).tolist(), strict=True):
            kind = "same" if place["category"] in map(kinds.get, right) else "other"
            groups["Right" if place["id"] in right else f"Wrong, {kind} kind"].append(own)
    print_row("A place's fit", "5%", "25%", "50%", "75%", "95%", "Shown", "Denied")
    for title, fits in groups.items():
        shares = np.mean(np.array(fits) >= SHOWN), np.mean(np.array(fits) < 0)
        print_row(title, *(f"{each:.2f}" for each in (*np.percentile(fits, [5, 25, 50, 75, 95]), *shares)))


def speed(places: list[Row], wishes: list[Row], arguments: argparse.Namespace) -> None:
    """Embedding is timed on the set's descriptions, numbered to differ. The large town repeats those vectors."""
    from recoskq_hybrid.description_vectors import DescriptionVectors, hashes_of, vectors_of

    model, random, count = visitor_model(), np.random.default_rng(0), arguments.places
    texts = [f"{row}: " + places[row % len(places)]["description"].replace(". ", f" {row}. ") for row in range(count)]
    some = texts[: arguments.embedded]
    model.encode(["The model loads on first use."])
    with tempfile.TemporaryDirectory() as folder:
        os.environ["RECOSKQ_CACHE"], cache = folder, os.environ.get("RECOSKQ_CACHE", "")
        for title in ("Embedding", "Embedding again, from the cache"):
            wall, cpu = time.perf_counter(), time.process_time()
            vectors, numbers = vectors_of(some, model, [])
            wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
            print(f"{title}: {len(some) / wall:,.0f} descriptions a second, {len(some) / cpu:,.0f} a CPU second")
        os.environ["RECOSKQ_CACHE"] = cache
        print(f"A description has {len(vectors.codes) / len(some):.1f} sentences")
        order = (keys := hashes_of(texts)).argsort()
        like = numbers[order % len(places)]
        where, offsets = recoskq.toolkit.spans(vectors.offsets[like], vectors.offsets[like + 1])
        annex = DescriptionVectors(keys[order], offsets, vectors.codes[where]).as_annex(model)
        own = [[places[row % len(places)]["category"]] for row in range(count)]
        for title, terms in (("the set's kinds", own), ("all restaurants", [["restaurant"]] * count)):
            town = recoskq.Places(
                random.random((count, 2)) + np.array([-0.5, _LON - 0.5]),
                terms,
                attributes={"description": texts},
                annexes=[annex],
            )
            town.save(path := Path(folder, f"{title}.recoskq"))
            engine = recoskq.Engine(path)
            for as_keyword in (True, False):
                find, times = searching(recoskq.Engine(engine.places), as_keyword), []
                for wish in wishes:
                    start = time.process_time()
                    find(wish["wish"])
                    times.append((time.process_time() - start) * 1e3)
                figures = (
                    f"median {statistics.median(times):.1f}, 95% {np.percentile(times, 95):.1f}, first {times[0]:.0f}"
                )
                print(f"{count:,} places, {title}, a new {'keyword' if as_keyword else 'sentence'}: {figures} CPU ms")


def _text(place: Row) -> str:
    return f"{place['category']}. {place['description']}"


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", recoskq.fold(text))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    tasks = {task.__name__: task for task in (accuracy, fit, speed)}
    parser.add_argument("task", choices=tasks)
    parser.add_argument("set", help="the files' path, up to -places.csv")
    parser.add_argument("--errors", action="store_true", help="list the wishes that went wrong")
    parser.add_argument("--cosine", action="append", default=[], metavar="MODEL", help="a further embedding model")
    parser.add_argument("--rerank", action="append", default=[], metavar="MODEL", help="a cross-encoder of relevance")
    parser.add_argument("--entail", action="append", default=[], metavar="MODEL", help="an entailment model")
    parser.add_argument("--places", type=int, default=100_000)
    parser.add_argument("--embedded", type=int, default=3_000, help="how many descriptions to time embedding on")
    arguments = parser.parse_args()
    tasks[arguments.task](*read_set(arguments.set), arguments)


if __name__ == "__main__":
    main()
