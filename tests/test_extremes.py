"""Input at and past the limits gives a right answer or a clear error."""

import contextlib
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import recoskq
from conftest import ids, python
from recoskq.data import container

fuzzed = settings(max_examples=150, deadline=None, derandomize=True, database=None)
COSTS = ["type1", "type2", "type3", "type4:phi1=1,phi2=1"]


@pytest.mark.parametrize("distance", ["euclidean", "manhattan"])
def test_very_many_places_at_one_position_with_a_term_on_all(distance):
    count = 60_000
    terms = [["all", f"t{row % 3}"] for row in range(count)]
    places = recoskq.Places(np.full((count, 2), (3.0, 0.0)), terms, planar=True)
    engine = recoskq.Engine(places, similarity="exact", distance=distance)
    for cost, reach in zip(COSTS, (3, 3, 3, 9), strict=True):
        answer = engine.search(["all", "t0", "t1", "t2"], x=0, y=0, cost=cost, time_limit=60)
        assert (answer.status, answer.parts) == ("optimal", (reach, 0, 0))


def test_an_ontology_ten_thousand_classes_deep(tmp_path):
    lines = [f":C{n + 1} a owl:Class ; rdfs:subClassOf :C{n} ." for n in range(10_000)]
    prefixes = (
        ": <http://example.org/#>",
        "owl: <http://www.w3.org/2002/07/owl#>",
        "rdfs: <http://www.w3.org/2000/01/rdf-schema#>",
    )
    (tmp_path / "deep.ttl").write_text("\n".join([*(f"@prefix {prefix} ." for prefix in prefixes), *lines]))
    places = recoskq.Places([(1, 0)], [["http://example.org/#C10000"]], planar=True)
    answer = recoskq.Engine(places, similarity=f"ontology:file={tmp_path / 'deep.ttl'}").search(["C1"], x=0, y=0)
    assert (ids(answer), answer.matches[0].how) == (["1"], "narrower")


@pytest.mark.parametrize("ending", ["json", "geojson", "jsonld"])
def test_a_file_nested_without_end_is_refused(tmp_path, ending):
    (tmp_path / f"deep.{ending}").write_text('{"features": ' + "[" * 200_000)
    with pytest.raises(recoskq.DataError, match=r"deep\."):
        recoskq.load(tmp_path / f"deep.{ending}")


def test_endless_keywords_and_people_are_refused(helsinki):
    with pytest.raises(recoskq.QueryError, match="limit of 32"):
        helsinki.search(map(str, range(10**12)), at="Ateneum")
    with pytest.raises(recoskq.QueryError, match="1 to 100"):
        helsinki.search_group(recoskq.Person("cafe", at="Ateneum") for _ in range(10**12))


@fuzzed
@given(
    kind=st.sampled_from(["distance", "index", "solver", "reader"]),
    parts=st.lists(st.sampled_from([*":=,. \0é", "network", "mode", "snap", "table", "exact", "nan", "-1", "crs"])),
)
def test_any_spec_makes_a_part_or_a_clear_error(kind, parts):
    with contextlib.suppress(recoskq.RecoskqError):
        assert recoskq.Registry().create(kind, "".join(parts)) is not None


@pytest.fixture(scope="module")
def hybrid():
    return recoskq.Engine("helsinki", similarity="hybrid:model=none")


@fuzzed
@given(st.lists(st.one_of(st.text(max_size=4), st.sampled_from("no but and a the vegan cafe , ; l' = sin".split()))))
def test_any_sentence_gets_an_answer_or_a_clear_error(hybrid, words):
    with contextlib.suppress(recoskq.QueryError):
        answer = hybrid.search(" ".join(words), lat=60.17, lon=24.94)
        assert answer.matches or answer.unmatched


def test_an_index_with_any_numbers_in_its_arrays_never_crashes_the_process(tmp_path):
    """The checksums are made to fit, so that the damage gets past them."""
    rng, file = random.Random(0), tmp_path / "city.recoskq"
    recoskq.Places([(n, n % 5) for n in range(30)], [["a", "b"]] * 30, names=["x"] * 30, planar=True).save(file)
    facts, sound = container.read_container(file)
    outcomes = set()
    for name in [name for name, array in sound.items() if array.size] * 4:
        damaged = sound[name].copy()
        cells = damaged.reshape(-1).view(np.uint8)
        cells[rng.randrange(len(cells))] = rng.choice([0, 1, 127, 255])
        container.write_container(file, facts, sound | {name: damaged})
        try:
            outcomes.add(recoskq.Engine(file, similarity="exact").search(["a", "b"], x=0, y=0, top=3).status)
        except (recoskq.RecoskqError, LookupError, ValueError):
            outcomes.add("refused")
    assert {"optimal", "refused"} <= outcomes


def test_eight_threads_share_an_engine_with_streets_filters_and_sentences():
    engine = recoskq.Engine("helsinki", similarity="hybrid:model=none", distance="network")
    options = [{}, {"where": "wheelchair=yes"}, {"open_at": "2027-01-08 12:00"}, {"top": 2, "diverse": True}]
    queries = [{"lat": 60.166 + n / 4000, "lon": 24.94, **options[n % 4]} for n in range(32)]

    def search(query):
        return engine.search("a vegan cafe and some art", **query).to_dict()

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(search, queries)) == list(map(search, queries))


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_output_to_a_full_disk_is_an_error():
    command = [sys.executable, "-m", "recoskq", "info", "helsinki"]
    with open("/dev/full", "w") as full:  # noqa: PTH123
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (result.returncode, "No space left" in result.stderr, "Traceback" in result.stderr) == (2, True, False)


def test_two_processes_fill_one_cache(tmp_path):
    words = ["-m", "recoskq", "similarity", "museum", "gallery", "--similarity", "ontology"]
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda _: python(*words, RECOSKQ_CACHE=str(tmp_path)), range(2)))
    results.append(python(*words, RECOSKQ_CACHE=str(tmp_path)))
    assert {(result.returncode, result.stdout) for result in results} == {(0, results[0].stdout)}
