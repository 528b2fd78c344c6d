"""Databases made from SQL. Each function returns what a user would give as the data."""

import os
import sqlite3
import uuid
from contextlib import ExitStack, closing

import pytest

PLACES = """
CREATE TABLE places (id text, name text, lat double precision, lon double precision, keywords text, seats integer);
INSERT INTO places VALUES ('007', 'Café', 40.5, -3.75, 'cafe;ice cream', 12), ('8', NULL, 40.25, -3.5, 'park', NULL);
"""


def sqlite_file(file, sql):
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(sql)
    return file


def duckdb_file(file, sql):
    duckdb = pytest.importorskip("duckdb", reason='needs the extra: pip install ".[duckdb]"')
    with closing(duckdb.connect(str(file), config={"storage_compatibility_version": "latest"})) as connection:
        connection.execute(sql)
    return file


class Server:
    """A database of its own on the test server, with PostGIS, and a user who owns it."""

    # With every mark that has a meaning in an address.
    PASSWORD = "hunter@Zq7/Xw9#Vk3?Jm5:Rt1&Yb8"

    def __init__(self, cleanup: ExitStack):
        psycopg = pytest.importorskip("psycopg", reason='needs the extra: pip install ".[postgis]"')
        if not (address := os.environ.get("RECOSKQ_TEST_POSTGIS")):
            pytest.skip("needs a PostGIS server in RECOSKQ_TEST_POSTGIS: see .ci/postgis")
        self.name = name = f"board_{uuid.uuid4().hex[:8]}"
        admin = cleanup.enter_context(psycopg.connect(address, autocommit=True))
        admin.execute(f"CREATE USER {name} PASSWORD '{self.PASSWORD}'")
        cleanup.callback(admin.execute, f"DROP USER {name}")
        admin.execute(f"CREATE DATABASE {name} OWNER {name}")
        cleanup.callback(admin.execute, f"DROP DATABASE {name} WITH (FORCE)")
        self.host, self.port = admin.info.host, admin.info.port
        self.connection = cleanup.enter_context(psycopg.connect(address, dbname=name, autocommit=True))
        self.connection.execute(f"CREATE EXTENSION postgis; CREATE EXTENSION hstore; SET ROLE {name}")

    def address(self, password=PASSWORD):
        return f"postgresql://{self.name}:{password}@/{self.name}?host={self.host}&port={self.port}"

    def holding(self, sql):
        self.connection.execute(f"DROP OWNED BY {self.name} CASCADE; CREATE SCHEMA {self.name}; {sql}")
        return self.address()
