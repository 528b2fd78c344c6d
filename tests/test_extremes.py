"""Extreme input gives a right answer or a clear error."""

import contextlib
import random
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


LAUGHS = '<!ENTITY a0 "ha">' + "".join(f'<!ENTITY a{level + 1} "{f"&a{level};" * 10}">' for level in range(10))
DOCUMENTS = {
    "rdf": """<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://schema.org/"><Museum>
        <name>NAME</name><latitude>60</latitude><longitude>25</longitude></Museum></r:RDF>""",
    "gpx": '<gpx version="1.1"><wpt lat="60" lon="25"><name>NAME</name><type>museum</type></wpt></gpx>',
    "osm": """<osm version="0.6"><node id="1" lat="60" lon="25">
        <tag k="tourism" v="museum"/><tag k="name" v="NAME"/></node></osm>""",
}


@pytest.mark.parametrize("ending", DOCUMENTS)
def test_entities_neither_swell_a_file_of_places_nor_open_another(tmp_path, ending):
    if ending == "gpx":
        pytest.importorskip("pyogrio")
    other, file = tmp_path / "other.txt", tmp_path / f"places.{ending}"
    other.write_text("marmalade")

    def name_of(entities, name):
        file.write_text(f'<?xml version="1.0"?>{entities}{DOCUMENTS[ending].replace("NAME", name)}')
        try:
            return recoskq.load(file)[0].name
        except recoskq.DataError as error:
            return str(error)

    assert name_of("", "Ateneum") == "Ateneum"
    assert file.name in name_of(f"<!DOCTYPE r [{LAUGHS}]>", "&a10;")
    assert "marmalade" not in name_of(f'<!DOCTYPE r [<!ENTITY e SYSTEM "{other.as_uri()}">]>', "x&e;")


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


def test_two_processes_fill_one_cache(tmp_path):
    words = ["-m", "recoskq", "similarity", "museum", "gallery", "--similarity", "ontology"]
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda _: python(*words, RECOSKQ_CACHE=str(tmp_path)), range(2)))
    results.append(python(*words, RECOSKQ_CACHE=str(tmp_path)))
    assert {(result.returncode, result.stdout) for result in results} == {(0, results[0].stdout)}
