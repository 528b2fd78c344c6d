"""Times each feature through each interface that offers it, on Helsinki and on Helsinki repeated many times over.

    python benchmarks/wide.py [--vectors WORD2VEC] [--only TEXT] [--copies 100] [--seed 1]

It needs the `serve` extra and pandas, and takes in `sentence-transformers` if that is installed.
`features.py` lists the features. `loading.py` times the readers, `startup.py` a cold start, and `serving.py` a load.
"""

import argparse
import itertools
import random
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import towns
from features import SCORE, SEARCH, Feature, features, flags
from processes import command, process_seconds, request, server, status_and_length
from timing import figure, print_row

import recoskq

INTERFACES = ("Python", "HTTP", "Batch", "Command")

# A cell is timed for about this many seconds, after as many queries as it takes to see each keyword.
_SECONDS, _WARMING = 0.25, 25


def repeated(city: recoskq.Places, copies: int) -> recoskq.Places:
    """The city's places again and again, side by side. Only the first copy has streets, and the names as they were."""
    places, side = list(city), int(np.ceil(np.sqrt(copies)))
    shifts = np.array([divmod(copy, side) for copy in range(copies)]) * np.ptp(city.positions, axis=0)
    unnamed = [{key: value for key, value in place.attributes.items() if "name" not in key} for place in places]
    return recoskq.Places(
        (shifts[:, None] + city.positions).reshape(-1, 2),
        [place.terms for place in places] * copies,
        names=[place.name and place.name + f" {copy}" * bool(copy) for copy in range(copies) for place in places],
        attributes=[place.attributes for place in places] + unnamed * (copies - 1),
        annexes=city.annexes,
    )


def median_ms(call: Callable[[Any], object], make: Callable[[], Any]) -> float:
    def times(most: int) -> Iterator[float]:
        end = time.perf_counter() + _SECONDS
        for number in range(most):
            argument, start = make(), time.perf_counter()
            if start > end and number >= 5:
                return
            call(argument)
            yield time.perf_counter() - start

    call(make())
    list(times(_WARMING))
    return 1000 * statistics.median(times(200))


def in_python(feature: Feature, engine: recoskq.Engine) -> float | None:
    if not feature.action.python:
        return None
    call = feature.action.python(engine)
    return median_ms(lambda query: call(**query), feature.query)


def over_http(feature: Feature, port: int) -> float | None:
    """One request after another on one connection, each from its first byte to the last of its response."""
    if not (route := feature.action.route):
        return None
    with socket.create_connection(("127.0.0.1", port)) as connection, connection.makefile("rb") as responses:

        def send(message: bytes) -> None:
            connection.sendall(message)
            head = b""
            while (line := responses.readline()).strip():
                head += line
            status, length = status_and_length(head)
            body = responses.read(length)
            if status != 200:
                raise SystemExit(f"{feature.title}: the server answered {status}. {body.decode()}")

        return median_ms(send, lambda: request(*route, feature.query()))


def in_batch(feature: Feature, index: Path, expected_ms: float) -> float | None:
    """The mean of the rows of one worker, by when their lines arrive, without the first ones."""
    sample = feature.ask()
    fits_table = list(sample) == ["keywords", "lat", "lon"] and isinstance(sample["keywords"], list)
    if not (fits_table and feature.action is SEARCH):
        return None
    rows, table = 16 + int(2000 * _SECONDS / expected_ms), index.with_suffix(".csv")
    lines = (f"{';'.join(words)},{lat},{lon}" for words, lat, lon in (feature.ask().values() for _ in range(rows)))
    table.write_text("\n".join(["keywords,lat,lon", *lines]))
    words = command("batch", table, "--data", index, "--workers", 1, *flags({**feature.options, **feature.parts}))
    with subprocess.Popen(words, stdout=subprocess.PIPE) as process:
        arrivals = [time.perf_counter() for _ in process.stdout or ()]
    if process.returncode or len(arrivals) != rows:
        raise SystemExit(f"{feature.title}: the batch ended with {process.returncode}.")
    # Lines come in bursts, so the clock starts where one ends.
    first = max(range(rows // 5, rows // 2), key=lambda row: arrivals[row + 1] - arrivals[row])
    return 1000 * (arrivals[-1] - arrivals[first]) / (rows - 1 - first)


def as_command(feature: Feature, index: Path) -> float | None:
    """One whole process. The other interfaces have filled the caches."""
    if not feature.action.command:
        return None
    data = {} if feature.action is SCORE else {"data": index}
    return 1000 * process_seconds(*feature.action.command(**feature.query()), *flags({**data, **feature.parts}))


def measured(alike: list[Feature], index: Path) -> Iterator[list[float | None]]:
    """Each interface's milliseconds, for each of some features with the same parts."""
    parts: dict[str, Any] = dict(alike[0].parts)
    engine = recoskq.Engine(index, **parts)
    with server("--data", index, "--allow-changes", *flags(parts)) as (_, port):
        for feature in alike:
            python, http = in_python(feature, engine), over_http(feature, port)
            yield [python, http, http and in_batch(feature, index, http), as_command(feature, index)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--vectors", help="a file of word vectors, for `word2vec`")
    parser.add_argument("--only", nargs="+", default=[""], help="the features with one of these texts in their titles")
    parser.add_argument("--copies", type=int, default=100)
    parser.add_argument("--seed", type=int, default=towns.fresh_seed())
    given = parser.parse_args()
    random.seed(given.seed)
    similarities = [f"word2vec:file={given.vectors}"] if given.vectors else []
    similarities += ["sentence-transformers"] if find_spec("sentence_transformers") else []
    chosen = [feature for feature in features(similarities) if any(text in feature.title for text in given.only)]
    city = recoskq.load("helsinki")
    print(f"Milliseconds on {len(city):,} places / on {len(city) * given.copies:,}, with the seed {given.seed}.")
    print_row("Feature", *INTERFACES, header=True)
    with tempfile.TemporaryDirectory() as folder:
        city.save(small := Path(folder, "small.recoskq"))
        repeated(city, given.copies).save(large := Path(folder, "large.recoskq"))
        for _, group in itertools.groupby(chosen, lambda feature: feature.parts):
            alike = list(group)
            for feature, *sizes in zip(alike, measured(alike, small), measured(alike, large), strict=True):
                cells = (" / ".join(figure(ms) for ms in pair if ms) for pair in zip(*sizes, strict=True))
                print_row(feature.title, *cells)


if __name__ == "__main__":
    main()
