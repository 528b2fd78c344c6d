"""Closed pipes, full disks and Ctrl-C end a command cleanly, and lose nothing."""

import errno
import io
import os
import pkgutil
import subprocess
import sys

import pytest

import recoskq
from recoskq import toolkit
from recoskq.cli import commands
from recoskq_embeddings.downloads import failure

resource = pytest.importorskip("resource", reason="needs a limit on the size of files")

DATA = "--data places.csv --similarity exact"
COMMANDS = [
    "adapt --help",
    f"batch places.csv {DATA} --workers 1",
    "build places.csv --output city.recoskq",
    f"compare cafe --at A {DATA} --cost type1 --cost type2",
    "evaluate study.toml --workers 1",
    "generate --output town --places 50 --queries 2 --users 2 --ontology tree.csv --other-words 0 --keywords 1",
    f"group places.csv {DATA}",
    "info places.csv",
    "judge --help",
    "mcp --help",
    "models",
    "ontology check tree.csv",
    "plugins",
    f"search cafe --at A {DATA}",
    "serve --help",
    "similarity a b --similarity exact",
]


class Failing(io.RawIOBase):
    def __init__(self, number):
        self.number = number

    def writable(self):
        return True

    def write(self, content):
        number, self.number = self.number, None
        if number:
            raise OSError(number, os.strerror(number))
        return len(content)


def test_no_command_is_left_out():
    assert {line.split()[0] for line in COMMANDS} == {each.name for each in pkgutil.iter_modules(commands.__path__)}


@pytest.mark.parametrize("line", COMMANDS, ids=lambda line: line.split()[0])
@pytest.mark.parametrize(("number", "expected"), [(errno.EPIPE, 141), (errno.ENOSPC, 2)], ids=["closed", "full"])
def test_output_that_cannot_be_written(cli, tmp_path, monkeypatch, line, number, expected):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "places.csv").write_text("id,name,lat,lon,keywords\n1,A,60.17,24.94,cafe\n")
    (tmp_path / "tree.csv").write_text("category,parent\ncafe,food\nbar,food\n")
    (tmp_path / "study.toml").write_text('data = "places.csv"\nqueries = "places.csv"\nsimilarity = "exact"\n')
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", io.TextIOWrapper(io.BufferedWriter(Failing(number), 1 << 20)))
        status, _, errors = cli(*line.split())
    assert (status, os.strerror(number) in errors, "Traceback" in errors) == (expected, expected == 2, False)


def process(*words, unbuffered="", **settings):
    command, environment = [sys.executable, "-m", "recoskq", *words], os.environ | {"PYTHONUNBUFFERED": unbuffered}
    result = subprocess.run(command, **{"stderr": subprocess.PIPE, **settings}, env=environment, check=False)
    return result.returncode, result.stderr


def test_python_has_nothing_to_add_about_closed_streams():
    reading, closed = os.pipe()
    os.close(reading)
    assert process("--help", stdout=closed) == (141, b"")
    assert process("search", stdout=closed, stderr=closed) == (2, None)
    assert process("models", preexec_fn=lambda: os.close(1)) == (0, b"")
    os.close(closed)


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_output_that_fits_only_in_part_is_an_error(tmp_path, unbuffered):
    def allow_a_little():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    with (tmp_path / "help.txt").open("w") as file:
        status, errors = process("--help", stdout=file, preexec_fn=allow_a_little, unbuffered=unbuffered)
    assert (status, errors.decode()) == (2, f"recoskq: Cannot finish: {os.strerror(errno.EFBIG)}.\n")


def test_running_out_of_memory_is_no_crash(cli, monkeypatch):
    monkeypatch.setattr(recoskq, "load", lambda *_, **__: bytes(1 << 60))
    status, _, errors = cli("info", "places.csv")
    assert (status, "memory ran out" in errors) == (2, True)


@pytest.mark.parametrize(("number", "advice"), [(errno.ENOSPC, "Make room"), (errno.EROFS, "a writable folder")])
def test_a_download_that_cannot_be_kept_does_not_blame_the_network(number, advice):
    assert advice in str(failure("model", OSError(number, os.strerror(number)), "HF_HOME"))


def test_ctrl_c_leaves_the_earlier_file_and_no_draft(tmp_path):
    target = tmp_path / "entry"
    target.write_text("whole")
    with pytest.raises(KeyboardInterrupt), toolkit.drafted(target) as draft:
        draft.write_text("ha")
        raise KeyboardInterrupt
    assert (list(tmp_path.iterdir()), target.read_text()) == ([target], "whole")
