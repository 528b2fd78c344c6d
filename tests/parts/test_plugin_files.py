"""Plugins that are only a file."""

import json
import sys
from pathlib import Path

import pytest

import recoskq
from conftest import EXAMPLES, planar_engine, python
from recoskq.parts.specs import parse_spec

MINE = """
from __future__ import annotations
import dataclasses
import recoskq

def initial(keyword, label):
    return float(keyword[0] == label[0])

@dataclasses.dataclass
class Prefix:
    length: int = 1

    def __call__(self, keyword, label):
        return float(keyword[: self.length] == label[: self.length])

class Pair:
    def __init__(self, *, term="zoo"):
        self.term = term

    def accepts(self, source):
        return source == "pair"

    def read(self, source, planar):
        return recoskq.Places([(0, 0), (0, 1)], [[self.term], ["cafe"]])

ready = Pair(term="zip")

@recoskq.hookimpl
def recoskq_term_similarities():
    return {"initial": initial}

@recoskq.hookimpl
def recoskq_readers():
    return {"pair": Pair()}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    Path("my.py").write_text(MINE)


def terms(**parts):
    return [match.term for match in planar_engine((0, 0, "zoo"), **parts).search(["zebra"], x=0, y=0).matches]


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("my.py:score", ("my.py:score", {})),
        (r"C:\a=b\my plugins.py: Make :n=2,file=b.py:c", (r"C:\a=b\my plugins.py:Make", {"n": "2", "file": "b.py:c"})),
        ("old.py/my.py:score", ("old.py/my.py:score", {})),
        ("wordnet:measure=my.py:score", ("wordnet", {"measure": "my.py:score"})),
    ],
)
def test_specs(spec, expected):
    assert parse_spec(spec) == expected


@pytest.mark.parametrize("plugins", [["my.py"], [Path("my.py")], "my.py", ["my.py", "./my.py"]])
def test_a_file_of_hooks(plugins):
    assert terms(similarity="initial", plugins=plugins) == ["zoo"]


def test_a_spec_names_a_function_a_factory_or_an_object():
    assert terms(similarity="my.py:initial") == terms(similarity="my.py:Prefix") == ["zoo"]
    assert terms(similarity="my.py:Prefix:length=2") == []
    assert recoskq.load("pair", reader="my.py:ready")[0].terms == ["zip"]
    assert recoskq.load("pair", reader="my.py:Pair", term="inn")[0].terms == ["inn"]


def test_a_file_runs_once_and_again_after_an_edit():
    first, second = (recoskq.Registry().create("similarity", "my.py:initial") for _ in range(2))
    assert first is second
    Path("my.py").write_text(MINE.replace("[0] == ", "[0] != "))
    assert terms(similarity="my.py:initial") == []


def test_a_file_imports_its_neighbours_and_hides_no_library():
    Path("sub").mkdir()
    Path("sub/beside_it.py").write_text("SCORE = 0.9")
    Path("sub/json.py").write_text("import json, beside_it\ndef score(a, b): return json.loads(str(beside_it.SCORE))")
    assert terms(similarity="sub/json.py:score") == ["zoo"]


def test_two_folders_with_the_same_file_names_keep_their_own():
    for folder, score in (("a", 0.9), ("b", 0.0)):
        Path(folder, "tables").mkdir(parents=True)
        Path(folder, "tables/scores.py").write_text(f"SCORE = {score}")
        Path(folder, "helper.py").write_text("from tables.scores import SCORE")
        Path(folder, "sim.py").write_text("import helper\ndef score(a, b): return helper.SCORE")
    assert [terms(similarity=f"{folder}/sim.py:score") for folder in "aba"] == [["zoo"], [], ["zoo"]]


def test_a_failure_in_a_search_gives_the_line():
    Path("my.py").write_text("def score(a, b):\n    return look_up(a)\ndef look_up(a):\n    return {}[a]")
    with pytest.raises(recoskq.PartError, match=r"KeyError.* at line 4 of my\.py"):
        terms(similarity="my.py:score")
    Path("late.py").write_text("def score(a, b):\n    import my")
    with pytest.raises(recoskq.PartError, match="import it at the top"):
        terms(similarity="late.py:score")
    with pytest.raises(recoskq.SpecError, match="plain function, so it has no option 'n'"):
        terms(similarity="my.py:score:n=4")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (None, "Cannot read the plugin 'bad.py'"),
        ("x = 1\nimport no_such_library", "'bad.py' failed to load at line 2: ModuleNotFoundError"),
        ("def f(:", "SyntaxError.*line 1"),
        ("raise SystemExit(3)", "SystemExit: 3"),
        ("def g(a, b): ...", "bad.py:NAME"),
    ],
)
@pytest.mark.parametrize("parts", [{"plugins": ["bad.py"]}, {"similarity": "bad.py:f"}, {"solver": "bad.py"}])
def test_a_named_file_that_fails_is_an_error_every_time(source, message, parts):
    if source:
        Path("bad.py").write_text(source)
    for _ in range(2):
        with pytest.raises(recoskq.RecoskqError, match=message):
            terms(**parts)


def test_only_a_python_file_is_run():
    Path("notes.txt").write_text(MINE)
    with pytest.raises(recoskq.SpecError, match="no Python file"):
        terms(plugins=["notes.txt"])


def test_commands_take_plugin_files(cli):
    search = ("search", "zebra", "--at=0,0", "--format=json", "--plugin", "my.py")
    status, out, _ = cli(*search, "--data=pair", "--similarity=initial")
    assert (status, json.loads(out)["matches"][0]["term"]) == (0, "zoo")
    assert "2 places" in cli("build", "pair", "--plugin=my.py", "-o", "pair.recoskq")[1]
    assert cli("ontology", "check", EXAMPLES / "leisure.ttl", "--data=pair", "--plugin=my.py")[0] == 0
    assert cli("similarity", "zebra", "zoo", "--similarity=my.py:initial")[1] == "1.0\n"
    assert "initial       my.py" in cli("plugins", "--plugin=my.py")[1]
    assert cli("plugins", "--plugin=my.py", "--plugin=missing.py")[0] == 2


def test_another_process_needs_only_the_same_strings():
    code = "import recoskq; print(recoskq.Registry(['my.py']).create('similarity', 'my.py:Prefix:length=2'))"
    assert python("-c", code).stdout == "Prefix(length=2)\n"
