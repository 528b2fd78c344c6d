import json
import multiprocessing
import os
import random
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor

import pytest

import recoskq
from conftest import EXAMPLES, python
from recoskq import toolkit
from recoskq.parallel import spread


def until(holds, seconds=60):
    """Tasks, for as long as it takes."""
    deadline, number = time.monotonic() + seconds, 0
    while not holds():
        assert time.monotonic() < deadline
        yield number
        number += 1


def slow_identity(number):
    """Tasks take unequal times, so that later ones overtake earlier ones."""
    sum(range(100_000 * (number % 3)))
    return number, os.getpid()


def test_results_come_in_order_from_several_processes():
    results = []
    for result in spread(slow_identity, until(lambda: sum(pid != os.getpid() for _, pid in results) > 20), workers=2):
        results.append(result)
    assert [number for number, _ in results] == list(range(len(results)))
    assert len({pid for _, pid in results}) == 2


def test_tasks_are_not_lost_with_their_process(caplog):
    first = os.getpid()

    def work(number):
        return slow_identity(number)[0] if os.getpid() == first else os._exit(1)

    results = list(spread(work, until(lambda: "Going on with one core" in caplog.text), workers=2))
    assert results == list(range(len(results)))


def test_an_engine_works_in_a_spawned_process(helsinki, monkeypatch):
    monkeypatch.chdir(EXAMPLES)
    from_file = recoskq.Engine("places.csv", similarity="exact")
    monkeypatch.chdir("..")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for engine in (helsinki, from_file, recoskq.Engine(from_file.places, similarity="exact")):
            query = {"keywords": ["museum", "park"], "lat": 60.17, "lon": 24.94}
            assert pool.submit(engine.search, **query).result() == engine.search(**query)


@pytest.fixture(scope="module")
def batch(tmp_path_factory, helsinki):
    """The words of a batch with one bad row, and its lines from one process."""
    rng, folder = random.Random(0), tmp_path_factory.mktemp("batch")
    terms = helsinki.places.vocabulary.terms
    rows = [
        f"{60.165 + rng.random() / 99},{24.94 + rng.random() / 99},{';'.join(rng.sample(terms, 4))}"
        for _ in range(6000)
    ]
    rows[4000] = "north,24.94,cafe"
    (folder / "queries.csv").write_text("\n".join(["lat,lon,keywords", *rows]), encoding="utf-8")
    helsinki.save(folder / "city.recoskq")
    words = ["-m", "recoskq", "batch", folder / "queries.csv", "--data", folder / "city.recoskq", "--similarity=exact"]
    lines = python(*words, "--workers", 1).stdout.splitlines()
    assert [json.loads(line)["id"] for line in lines] == [str(number) for number in range(1, 6001)]
    assert "line 4002" in json.loads(lines[4000])["error"]
    return words, lines


def test_a_batch_on_several_cores_equals_the_batch_on_one(batch):
    words, lines = batch
    result = python(*words, "--workers", 3)
    assert (result.returncode, result.stdout.splitlines() == lines) == (2, True)
    assert len(result.stderr.splitlines()) == 1


def test_other_processes_answer_from_a_file_that_only_the_first_read(tmp_path, others_do_all):
    from recoskq.parallel.batch import answer_table

    source = tmp_path / "places.csv"
    source.write_text("n,e,what\n60.17,24.94,museum\n")
    recipe = {"data": source, "similarity": "exact", "lat_column": "n", "lon_column": "e", "keywords_column": ["what"]}
    results = list(answer_table(toolkit.Table(EXAMPLES / "queries.csv", False), recipe, {}, 2, None))
    assert sum(lines.answered for lines in results) > 0


@pytest.mark.slow
def test_a_batch_on_a_cluster_equals_the_local_one_though_a_worker_is_killed(batch):
    distributed = pytest.importorskip("distributed", reason='needs the extra: pip install ".[dask]"')
    words, lines = batch
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        command = [sys.executable, *map(str, words), "--scheduler", cluster.scheduler_address]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, encoding="utf-8") as process:
            found = [process.stdout.readline() for _ in range(500)]
            cluster.workers[0].process.process._process.kill()
            found += process.stdout.readlines()
        assert (process.returncode, "".join(found).splitlines() == lines) == (2, True)
        wrong = python(*words[:4], "--data", "nowhere.recoskq", "--scheduler", cluster.scheduler_address)
        assert (wrong.returncode, "'nowhere.recoskq'" in wrong.stderr) == (2, True)


def test_a_scheduler_that_stops_between_two_tasks_is_named(monkeypatch):
    distributed = pytest.importorskip("distributed", reason='needs the extra: pip install ".[dask]"')
    monkeypatch.setattr("recoskq.parallel.cluster._PATIENCE", 1)
    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    noticed, close = threading.Event(), distributed.Client._close

    async def watched(client, *arguments, **options):
        await close(client, *arguments, **options)
        noticed.set()

    monkeypatch.setattr(distributed.Client, "_close", watched)
    with distributed.LocalCluster(n_workers=0, **local) as cluster:

        def tasks():
            cluster.close()
            assert noticed.wait(60)
            yield 1

        with pytest.raises(recoskq.PartError, match="Check that it is running"):
            list(spread(abs, tasks(), scheduler=cluster.scheduler_address))


@pytest.mark.parametrize(
    ("flags", "message"), [(["--workers", 0], "workers=0"), (["--workers", 2, "--scheduler", "x"], "either")]
)
def test_bad_workers_are_named(cli, flags, message):
    status, _, err = cli("batch", EXAMPLES / "queries.csv", "--data", "helsinki", *flags)
    assert (status, message in err) == (2, True)


def test_the_lines_of_a_batch_are_ascii_whatever_the_data_holds(cli, tmp_path):
    name = "Kahvila \u00c4 \u2028 \x9b \U0001f600"
    recoskq.Places([(60.0, 25.0)], [["cafe"]], names=[name]).save(data := tmp_path / "places.recoskq")
    (queries := tmp_path / "queries.csv").write_text("lat,lon,keywords\n60,25,cafe\n")
    status, out, _ = cli("batch", queries, "--data", data, "--similarity", "exact")
    assert (status, out.isascii()) == (0, True)
    assert json.loads(out)["matches"][0]["place"]["name"] == name
