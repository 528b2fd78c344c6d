import json
import pickle
import random
import signal
import struct

import numpy as np
import pytest

import recoskq
from conftest import EXAMPLES, ROOT, ids, python
from recoskq import kernels, toolkit
from recoskq.data import container, saved

FORMATS = ROOT / "tests" / "formats"


def sample(count=40):
    return recoskq.Places(
        [(60 + row / 999, 24 + row % 7 / 99) for row in range(count)],
        [["café", f"kind {row % 3}"][: row % 3] for row in range(count)],
        ids=[f"00{row}" for row in range(count)],
        names=[f"Nº {row} 東京" if row % 2 else None for row in range(count)],
        attributes=[{"name:sv": f"Plats {row}", "note": "a\nb"} if row % 5 else {} for row in range(count)],
        credit="A credit",
        annexes=[recoskq.Annex("sample", {"grid": np.arange(6.0).reshape(2, 3), "none": np.empty(0, np.int16)})],
    )


@pytest.fixture
def file(tmp_path):
    sample().save(tmp_path / "city.recoskq")
    return tmp_path / "city.recoskq"


@pytest.mark.parametrize("derived", [True, False])
def test_a_saved_index_holds_everything(tmp_path, derived):
    toolkit.save_index(sample(), tmp_path / "no ending", derived)
    engines = [recoskq.Engine(data, similarity="exact") for data in (sample(), tmp_path / "no ending")]
    places = engines[1].places
    assert (list(places), places.info()) == (list(sample()), sample().info())
    assert places.annexes[0].arrays["grid"].tolist() == [[0, 1, 2], [3, 4, 5]]
    first, second = (engine.search(["cafe", "kind 2"], at="plats 7", top=3) for engine in engines)
    assert first == second


@pytest.mark.parametrize("derivation", [saved.DERIVATION, -1])
def test_every_released_format_opens_whole(derivation, monkeypatch):
    monkeypatch.setattr("recoskq.data.open_index.DERIVATION", derivation)
    engine = recoskq.Engine(FORMATS / "format-1.recoskq", similarity="exact")
    assert [place.to_dict() for place in engine.places] == json.loads((FORMATS / "format-1.json").read_bytes())
    assert engine.places.credit == "© OpenStreetMap contributors, ODbL"
    for place in engine.places:
        assert engine.search(place.terms, at=place.id).cost == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(("mode", "metres"), [("walk", 166.626), ("drive", 2597.676)])
def test_every_released_format_keeps_its_streets(mode, metres):
    """A one-way street leads north. The way back is round a ring, which was reweighted to twice its length."""
    engine = recoskq.Engine(FORMATS / "format-1.recoskq", similarity="exact", distance=f"network:mode={mode}")
    assert engine.search(["bus stop"], lat=10.002, lon=20.0001).matches[0].distance == pytest.approx(metres, abs=1e-3)


def test_what_a_release_derives_is_what_its_derivation_stands_for(tmp_path):
    facts, stored = container.read_container(FORMATS / "format-1.recoskq")
    toolkit.save_index(toolkit.open_index(FORMATS / "format-1.recoskq"), tmp_path / "bare", derived=False)
    toolkit.open_index(tmp_path / "bare").save(tmp_path / "again")
    _, fresh = container.read_container(tmp_path / "again")
    for name in stored if facts["derivation"] == saved.DERIVATION else ():
        for field in stored[name].dtype.names or [...]:
            assert np.allclose(fresh[name][field], stored[name][field], rtol=1e-12), f"Raise DERIVATION: {name}"


def test_only_irtree_packs_the_trees_and_only_once(tmp_path, monkeypatch):
    packed, pack = [], kernels.pack
    monkeypatch.setattr(kernels, "pack", lambda *arrays: packed.append(pack(*arrays)) or packed[-1])
    places = sample()
    recoskq.Engine(places, similarity="exact", index="rtree")
    assert places.trees is None
    places.save(tmp_path / "saved")
    recoskq.Engine(places, similarity="exact")
    opened = recoskq.Engine(tmp_path / "saved", similarity="exact").places
    assert len(packed) == 1
    assert places.trees is packed[0]
    assert opened.trees.nodes.tobytes() == packed[0].nodes.tobytes()


def test_any_damage_is_refused_by_name(file):
    whole, rng = file.read_bytes(), random.Random(0)
    spots = [*range(48), *rng.sample(range(len(whole)), 150)]
    flipped = [whole[:at] + bytes([whole[at] ^ 1 << rng.randrange(8)]) + whole[at + 1 :] for at in spots]
    for content in [*flipped, *(whole[:at] for at in spots), whole + b"\0"]:
        file.write_bytes(content)
        with pytest.raises(recoskq.DataError, match=r"saved index '.*'"):
            toolkit.open_index(file)
    file.write_bytes(whole[:16] + struct.pack("<Q", 2) + whole[24:])
    with pytest.raises(recoskq.DataError, match="format 2, which is newer"):
        recoskq.Engine(file)


@pytest.mark.parametrize(
    ("array", "field", "value"),
    [
        ("points", "place", 40),
        ("points", "place", -1),
        ("nodes", "stop", 999),
        ("nodes", "child", 0),
        ("nodes", "child", -1),
    ],
)
def test_trees_that_pass_the_checksums_still_never_mislead_a_kernel(file, array, field, value):
    facts, arrays = container.read_container(file)
    arrays[f"derived/{array}"] = arrays[f"derived/{array}"].copy()
    arrays[f"derived/{array}"][field][0] = value
    container.write_container(file, facts, arrays)
    with pytest.raises(recoskq.DataError, match="is corrupt"):
        toolkit.open_index(file)


def test_an_open_engine_outlives_its_file(file):
    engine = recoskq.Engine(file, similarity="exact")
    recoskq.Places([(1, 1)], [["other"]]).save(file)
    assert ids(engine.search(["cafe"], at="001")) == ["001"]
    assert len(recoskq.load(file)) == 1


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs POSIX signals and limits")
@pytest.mark.parametrize(
    ("mishap", "status"),
    [
        ("os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)", -9),
        ("os.fsync = lambda _: os.kill(os.getpid(), signal.SIGTERM)", 143),
        ("resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))", 2),
    ],
)
def test_a_build_that_fails_leaves_the_earlier_index(file, mishap, status):
    before = file.read_bytes()
    program = f"import os, resource, signal, sys, recoskq.cli; {mishap}; sys.exit(recoskq.cli.run())"
    assert python("-c", program, "build", EXAMPLES / "places.csv", "--output", file).returncode == status
    assert file.read_bytes() == before
    assert status == -9 or not list(file.parent.glob(".*draft*"))


def test_a_build_overwrites_nothing_else(cli, tmp_path):
    (tmp_path / "notes.recoskq").write_text("my notes")
    for target in (tmp_path / "notes.recoskq", tmp_path, tmp_path / "missing" / "city.recoskq"):
        status, _, err = cli("build", "helsinki", "--output", target)
        assert (status, target.name[:20] in err) == (2, True)
    assert (tmp_path / "notes.recoskq").read_text() == "my notes"


def test_several_sources_make_one_index(cli, tmp_path):
    sources = [EXAMPLES / "places.csv", EXAMPLES / "town.osm", EXAMPLES / "town.osm"]
    assert cli("build", *sources, "--output", tmp_path / "all")[0] == 0
    facts = json.loads(cli("info", tmp_path / "all", "--format", "json")[1])
    assert facts["places"] == sum(len(recoskq.load(source)) for source in sources[:2])
    assert facts["reports"][-1]["skipped"]["already in an earlier source"]["count"] == 8
    assert "OpenStreetMap" in facts["credit"]


def test_sources_may_share_ids_only_for_the_same_places():
    first, second = (recoskq.Places([(0, 0)], [[term]], ids=["7"]) for term in "ab")
    with pytest.raises(recoskq.DataError, match=r"'7'.*--prefix-ids"):
        recoskq.load(first, second)
    assert list(recoskq.load(first, second, prefix_ids=True).ids) == ["source1:7", "source2:7"]
    numbered = [pickle.loads(pickle.dumps(recoskq.Places([(0, 0)], [[term]]))) for term in "ab"]
    assert [place.terms for place in recoskq.load(*numbered)] == [["a"], ["b"]]


def test_info_shows_counts_extent_and_terms(cli, file):
    status, out, _ = cli("info", file, "--terms", 1)
    assert status == 0
    for part in ("40, of which 20 named and 14 with no term", "lat 60 to 60.039039", "26  café"):
        assert part in out
    assert "kind 2" not in out


def test_info_names_the_descriptions(cli, tmp_path):
    (tmp_path / "a.csv").write_text(
        "lat,lon,type,Descriptif,Summary,Prix\n1,2,bar,Vue sur mer,,3\n1,2,bar,Calme,Quiet,4\n"
    )
    assert "Descriptions Descriptif (2), Summary (1)\n" in cli("info", tmp_path / "a.csv")[1]
