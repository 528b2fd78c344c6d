"""A password reaches the server, and nothing else."""

import logging
import pickle
import re
import traceback
from urllib.parse import quote

import pytest

import recoskq
from conftest import EXAMPLES
from recoskq.parallel import batch
from sample_databases import PLACES, Server

PASSWORD = Server.PASSWORD


def assert_hidden(*outputs):
    """Not even a piece of it shows."""
    for output in outputs:
        text = output.decode("latin-1") if isinstance(output, bytes) else str(output)
        assert [piece for piece in re.findall(r"\w+", PASSWORD) if piece in text] == []


def spellings(server):
    where = f"host={server.host}&port={server.port}"
    settings = f"{where.replace('&', ' ')} user={server.name} dbname={server.name} password='{PASSWORD}'"
    return [
        server.address(),
        server.address(quote(PASSWORD, safe="")),
        server.address().replace("postgresql", "postgresql+psycopg2"),
        f"postgres:///{server.name}?{where}&user={server.name}&password={quote(PASSWORD, safe='')}",
        settings,
        f"PG:{settings}",
    ]


def test_no_spelling_of_an_address_leaves_a_trace(postgis, cli, tmp_path, caplog):
    postgis.holding(PLACES + "ALTER TABLE places ADD opening_hours text DEFAULT 'ask us'")
    caplog.set_level(logging.DEBUG)
    index, joins = tmp_path / "board.recoskq", tmp_path / "joins.csv"
    for address in spellings(postgis):
        built = cli("build", address, EXAMPLES / "places.csv", "--prefix-ids", "--join-report", joins, "-o", index)
        assert built[0] == 0
        assert f"{postgis.name}:007" in list(recoskq.load(index).ids)
        assert postgis.host.encode() not in index.read_bytes()
        assert_hidden(
            built, index.read_bytes(), joins.read_text("utf-8"), cli("info", address, "--format", "json"), caplog.text
        )


def test_the_environment_may_give_it(postgis, monkeypatch):
    address = postgis.holding(PLACES).replace(f":{PASSWORD}", "")
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    assert len(recoskq.load(address)) == 2


def test_an_engine_travels_with_its_places_and_not_its_address(postgis):
    engine = recoskq.Engine(postgis.holding(PLACES), similarity="exact", table="places")
    pickled = pickle.dumps(engine)
    postgis.holding("")
    assert list(pickle.loads(pickled).places) == list(engine.places)
    assert_hidden(pickled, repr(engine), vars(engine), engine.places.info(), engine.places.reports)


def test_a_cluster_is_sent_the_places(postgis, cli, monkeypatch):
    sent = []

    def spread(work, tasks, workers, scheduler):
        sent.append(pickle.dumps(work))
        yield from map(pickle.loads(sent[0]), tasks)

    monkeypatch.setattr(batch, "spread", spread)
    flags = "--table", "places", "--similarity", "exact", "--scheduler", "unused"
    status, out, err = cli("batch", EXAMPLES / "queries.csv", "--data", postgis.holding(PLACES), *flags)
    assert (status, '"007"' in out) == (0, True)
    assert_hidden(*sent, out, err)


def test_the_server_tells_nothing_of_it(postgis):
    testing = pytest.importorskip("fastapi.testclient")
    from recoskq.web.app import app_of
    from recoskq.web.server import Recipe, _backends
    from recoskq.web.settings import Settings

    recipe = Recipe({"data": postgis.holding(PLACES)}, {"default": {"similarity": "exact"}}, {})
    client = testing.TestClient(app_of(_backends(recipe, Settings()), Settings()), base_url="http://127.0.0.1")
    replies = [client.get(path) for path in ("/", "/api/info", "/openapi.json")]
    assert replies[1].json()["places"] == 2
    assert_hidden(*(reply.text for reply in replies))


def test_a_study_names_only_the_database(postgis, tmp_path):
    study = {"data": postgis.holding(PLACES), "queries": str(EXAMPLES / "queries.csv"), "similarity": "exact"}
    recoskq.evaluate(study, output=tmp_path, workers=1)
    files = [file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()]
    assert any(postgis.name.encode() in content for content in files)
    assert_hidden(*files)


def test_failures_hide_it(postgis, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    address = postgis.holding(PLACES)
    for source, reading, message in [
        (postgis.address(f"{PASSWORD}x"), {}, "password authentication failed"),
        (address.replace(postgis.host, str(tmp_path)), {}, "Cannot connect"),
        (f"{address}&sslmdoe=require", {}, "address cannot be read"),
        (f"postgresql:///db?host={tmp_path}&password={PASSWORD}", {}, "address cannot be read"),
        (f"host={tmp_path} password=a {PASSWORD}", {}, "address cannot be read"),
        (f"mysql://me:{PASSWORD}@/db", {}, "No reader takes the address"),
        (address, {"sql": f"SELECT dblink('password={PASSWORD}')"}, "does not exist"),
        (address, {"sheet": "a"}, "has no option"),
        *((address, {"reader": name}, None) for name in recoskq.Registry().names("reader") if name != "postgis"),
    ]:
        with pytest.raises(recoskq.RecoskqError, match=message) as caught:
            recoskq.load(source, **reading)
        assert_hidden("".join(traceback.format_exception(caught.value)), pickle.dumps(caught.value), caplog.text)


def test_an_address_in_the_wrong_place_is_hidden(cli, tmp_path):
    address = f"postgresql://me:{PASSWORD}@/db?host={tmp_path}"
    for words in (
        [address],
        ["info", "helsinki", f"--dta={address}"],
        ["info", "helsinki", "--reader", address],
        ["batch", address, "--data", "helsinki"],
        ["evaluate", address],
        ["build", "helsinki", "--output", address],
        ["search", "cafe", "--data", "helsinki", "--at", "1,2", "--similarity", f"ontology:file={address}"],
    ):
        status, *outputs = cli(*words)
        assert status == 2
        assert_hidden(*outputs)
