"""No writer of a saved index erases another's work, and no reader suffers from a writer."""

import gc
import os
import pickle
import stat
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import recoskq
from conftest import EXAMPLES, ids, python
from recoskq import toolkit
from recoskq.data import file_bytes
from recoskq.parallel.shared_index import shared


def places(*terms):
    return recoskq.Places([(60, 24 + row / 999) for row in range(len(terms))], [[term] for term in terms], ids=terms)


def engine_with(data, id_, save=None):
    engine = data if isinstance(data, recoskq.Engine) else recoskq.Engine(data, similarity="exact")
    with engine.changes(save=save) as changes:
        changes.add(id_, [id_], lat=60, lon=24)
    return engine


def saved_ids(index):
    return set(toolkit.open_index(index).ids)


def refused():
    return pytest.raises(recoskq.DataError, match="Another writer has changed")


@pytest.fixture
def index(tmp_path):
    places("cafe").save(tmp_path / "city.recoskq")
    return tmp_path / "city.recoskq"


def test_the_second_of_two_engines_is_refused_but_may_save_elsewhere(index):
    loaded = recoskq.load(index)
    first, second = engine_with(loaded, "a"), engine_with(loaded, "b")
    first.save(index)
    engine_with(first, "c").save(index)
    for late in (second, loaded, loaded.as_planar(), loaded.with_annexes([])):
        with refused():
            late.save(index)
    second.save(other := index.with_name("other"))
    assert (saved_ids(index), saved_ids(other)) == ({"cafe", "a", "c"}, {"cafe", "b"})


def test_what_is_made_from_an_index_remembers_its_edition(index):
    engine = engine_with(index, "a")
    engine.places.save(index)
    engine_with(engine, "b").save(index)
    made = [engine.places, recoskq.load(index, places("more")), pickle.loads(pickle.dumps(engine))]
    places("built").save(index)
    for late in made:
        with refused():
            late.save(index)


def test_a_writer_that_only_wrote_the_index_notices_too(index):
    mine = places("mine")
    mine.save(index)
    mine.save(index)
    engine_with(index, "theirs", save=index)
    with refused():
        mine.save(index)
    index.unlink()
    mine.save(index)
    assert saved_ids(index) == {"mine"}


def test_a_batch_that_cannot_be_saved_is_not_made(index):
    engine = recoskq.Engine(index, similarity="exact")
    places("built").save(index)
    with refused():
        engine_with(engine, "a", save=index)
    assert (engine.version, list(engine.places.ids)) == (0, ["cafe"])
    engine_with(engine, "a", save=index.with_name("other"))
    assert (engine.version, saved_ids(index)) == (1, {"built"})


def test_an_index_is_the_same_by_any_name(index, monkeypatch):
    (link := index.with_name("current")).symlink_to(index)
    monkeypatch.chdir(index.parent)
    linked, relative = engine_with(link, "a"), engine_with(index.name, "b")
    linked.save(index)
    linked.save(link)
    with refused():
        relative.save(link)
    assert link.is_symlink()
    places("next").save(index.with_name("next"))
    link.unlink()
    link.symlink_to("next")
    with refused():
        linked.save(link)


@pytest.mark.slow
def test_processes_that_save_at_once_lose_nothing(index):
    program = """
import sys, recoskq
index, name = sys.argv[1:]
print(flush=True), input()
for number in range(15):
    while True:
        try:
            with recoskq.Engine(index, similarity="exact").changes(save=index) as changes:
                changes.add(f"{name}{number}", ["cafe"], lat=60, lon=24)
            break
        except recoskq.DataError as error:
            assert "Another writer" in str(error)
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", program, index, name], **pipes) for name in "ab"]
    for writer in writers:
        writer.stdout.readline()
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda writer: writer.communicate(b"\n"), writers))
    assert saved_ids(index) == {"cafe", *(f"{name}{number}" for name in "ab" for number in range(15))}


@pytest.mark.parametrize("is_new", [False, True])
def test_a_build_keeps_what_was_saved_while_it_ran(cli, index, monkeypatch, is_new):
    def load(*sources, **options):
        places("meanwhile").save(index)
        return places("built")

    if is_new:
        index.unlink()
    monkeypatch.setattr(recoskq, "load", load)
    status, _, errors = cli("build", "places.csv", "--output", index)
    assert (status, "Another writer" in errors, saved_ids(index)) == (2, True, {"meanwhile"})


@pytest.mark.skipif(os.name != "posix", reason="only there can a folder be flushed")
def test_a_save_is_undone_if_its_folder_cannot_be_flushed(index, monkeypatch):
    def fsync(descriptor):
        if stat.S_ISDIR(os.fstat(descriptor).st_mode):
            raise OSError(5, "Input/output error")

    engine = engine_with(index, "a")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        for target in (index, index.with_name("new")):
            with pytest.raises(recoskq.DataError, match="Input/output error"):
                engine.save(target)
    assert (saved_ids(index), index.with_name("new").exists()) == ({"cafe"}, False)
    engine.save(index)
    assert saved_ids(index) == {"cafe", "a"}


@pytest.mark.slow
@pytest.mark.parametrize(
    "before",
    [
        pytest.param("", id="read"),
        pytest.param("file_bytes.MAPPED_FROM = 1", id="mapped"),
        pytest.param("file_bytes.MAPPED_FROM = 1; writer = open(index, 'r+b')", id="already open for writing"),
    ],
)
def test_an_engine_and_its_fork_outlive_a_copy_over_their_index(index, before):
    places(*(f"kind{number}" for number in range(999))).save(index)
    places("other").save(other := index.with_name("other"))
    program = f"""
import os, shutil, sys, recoskq
from recoskq.data import file_bytes
index, other = sys.argv[1:]
{before}
engine = recoskq.Engine(index, similarity="exact")
reading, writing = os.pipe()
if hasattr(os, "fork") and not os.fork():
    os.read(reading, 1)
else:
    shutil.copyfile(other, index)
    os.write(writing, b"!")
os.write(1, engine.search(["kind998"], lat=60, lon=24).places[0].id.encode() + b" ")
"""
    result = python("-c", program, index, other)
    assert (result.returncode, result.stdout.split()) == (0, ["kind998"] * (1 + hasattr(os, "fork")))
    assert saved_ids(index) == {"other"}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has leases")
def test_a_large_index_is_mapped_shared_and_let_go(index, monkeypatch):
    monkeypatch.setattr(file_bytes, "MAPPED_FROM", 1)
    others = set(threading.enumerate())
    loaded = recoskq.load(index)
    (watcher,) = set(threading.enumerate()) - others
    with shared({"similarity": "exact"}, loaded) as recipe:
        sent = pickle.dumps(recipe)
        assert ids(recoskq.Engine(**pickle.loads(sent)).search(["cafe"], lat=60, lon=24)) == ["cafe"]
        places("built").save(index)
        with pytest.raises(recoskq.DataError, match="has been replaced"):
            pickle.loads(sent)
    del loaded
    gc.collect()
    watcher.join(30)
    assert not watcher.is_alive()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has leases")
def test_a_process_that_was_too_late_to_copy_its_index_ends_with_a_message(index):
    program = """
import fcntl, sys, threading, recoskq
from recoskq.data import file_bytes
file_bytes.MAPPED_FROM, watch, file_bytes._watch = 1, file_bytes._watch, lambda lease: None
places, (lease,) = recoskq.load(sys.argv[1]), file_bytes._leases
# This is what Linux does to the lease of a process that stays suspended.
fcntl.fcntl(lease.file, fcntl.F_SETLEASE, fcntl.F_UNLCK)
open(sys.argv[1], "wb").close()
watch(lease)
for watcher in threading.enumerate():
    if watcher.name == "recoskq lease":
        watcher.join(30)
"""
    result = python("-c", program, index)
    assert (result.returncode, "was written over" in result.stderr) == (2, True)


@pytest.mark.parametrize("name", ["places.csv", "town.osm"])
def test_an_index_does_not_tell_where_its_source_lay(cli, tmp_path, name):
    assert cli("build", EXAMPLES / name, "--output", tmp_path / "index")[0] == 0
    assert [report.source for report in toolkit.open_index(tmp_path / "index").reports] == [name]
    assert EXAMPLES.name.encode() not in (tmp_path / "index").read_bytes()


@pytest.mark.parametrize(
    ("source", "kept"),
    [
        ("/home/ann/trip.kml, Food/Drink", "trip.kml, Food/Drink"),
        ("/home/Lee, Ann/trip.csv", "trip.csv"),
        ("C:\\Users\\ann\\trip.csv", "trip.csv"),
        ("../../home/ann/trip.csv", "trip.csv"),
        ("~/trip.csv", "trip.csv"),
        ("/trip.csv", "trip.csv"),
        (f"/{'long' * 30}/trip.csv", "trip.csv"),
        ("north/trip.csv", "north/trip.csv"),
    ],
)
def test_a_report_is_saved_without_its_folder(source, kept):
    def report(source):
        made = recoskq.Report(source, notes=[f"{source} has km/h"])
        made.skip("no position", 3, f"{source}#7")
        return made

    assert report(source).without_folder() == report(kept)
