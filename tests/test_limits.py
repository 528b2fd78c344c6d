"""Each stated limit can be reached, and is refused just past it and far past it, in little memory and time."""

import itertools
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest

import recoskq
from recoskq import limits

resource = pytest.importorskip("resource", reason="needs limits on a process's memory and time")

WORDS = [f"k{number}" for number in range(limits.MAX_KEYWORDS)]
HERE = {"x": 0.5, "y": 0.5}


def people(count):
    return (recoskq.Person([WORDS[number % 4]], x=number / count, y=0) for number in range(count))


# For each limit: its value, a size far past it, and a search of a given size.
LIMITS = {
    "keywords": (limits.MAX_KEYWORDS, 10**9, lambda town, n: town.search((f"k{k}" for k in range(n)), **HERE)),
    "keyword": (limits.MAX_KEYWORD_LENGTH, 10**7, lambda town, n: town.search(["k0", "a" * n], **HERE)),
    "sentence": (limits.MAX_SENTENCE_LENGTH, 10**7, lambda town, n: town.search(("k0 and " * n)[:n], **HERE)),
    "top": (limits.MAX_TOP, 10**5000, lambda town, n: town.search(WORDS[:4], top=n, **HERE)),
    "people": (limits.MAX_PEOPLE, 10**9, lambda town, n: town.search_group(people(n))),
    "at_least": (limits.MAX_PEOPLE_TO_CHOOSE_FROM, 100, lambda town, n: town.search_group(people(n), at_least=6)),
}


def outcomes():
    """The caps begin after a first search, so that they cover neither the libraries nor compiling."""
    positions = np.random.default_rng(0).random((320, 2))
    town = recoskq.Engine(recoskq.Places(positions, [[word] for word in WORDS * 10], planar=True), similarity="exact")
    town.search(WORDS, **HERE).to_dict()
    used = resource.getrusage(resource.RUSAGE_SELF)
    for kind, cap in ((resource.RLIMIT_DATA, 3 << 30), (resource.RLIMIT_CPU, int(used.ru_utime + used.ru_stime) + 60)):
        resource.setrlimit(kind, (cap, cap))

    def outcome(search, size):
        try:
            return search(town, size).to_dict()["status"]
        except recoskq.QueryError as error:
            return str(error)

    return {
        name: [outcome(search, size) for size in (limit, limit + 1, far)]
        for name, (limit, far, search) in LIMITS.items()
    }


@pytest.fixture(scope="module")
def capped():
    with pytest.MonkeyPatch.context() as patch, ProcessPoolExecutor(1, get_context("spawn")) as pool:
        # OpenBLAS sets memory aside for each core.
        patch.setenv("OPENBLAS_NUM_THREADS", "1")
        return pool.submit(outcomes).result()


@pytest.mark.parametrize("name", LIMITS)
def test_a_limit_can_be_reached_and_not_passed(capped, name):
    at_the_limit, *refusals = capped[name]
    assert at_the_limit == "optimal"
    for refusal in refusals:
        assert f" {LIMITS[name][0]}" in refusal.replace(",", "")
        assert len(refusal) < 300


def test_a_table_of_people_is_read_only_as_far_as_the_limit(cli, tmp_path):
    (tmp_path / "people.csv").write_text("name,lat,lon,keywords\n" + "Ana,60.17,24.94,cafe\n" * 200 + "Ben,x,y,bar\n")
    status, _, errors = cli("group", tmp_path / "people.csv", "--data", "helsinki")
    assert (status, "limit of 100" in errors) == (2, True)


@pytest.mark.parametrize(
    "endless",
    [
        {"keywords": itertools.repeat("a")},
        {"weights": range(10**12)},
        {"exclude": itertools.repeat("1")},
        {"at": "a" * 10**7, "x": None, "y": None},
    ],
    ids=lambda given: next(iter(given)),
)
def test_an_argument_without_end_is_refused(endless):
    town = recoskq.Engine(recoskq.Places([(0, 0)], [["a"]], planar=True), similarity="exact")
    with pytest.raises(recoskq.QueryError, match=r"past the limit|three numbers"):
        town.search(**{"keywords": ["a"], **HERE, **endless})
