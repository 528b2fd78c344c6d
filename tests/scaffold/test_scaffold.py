"""`recoskq plugins new` writes packages that work."""

import importlib.util
import re
import shlex
import sys
import tomllib
from pathlib import Path

import pytest

from conftest import ROOT, python
from recoskq.parts.registry import HOOKS
from recoskq.scaffold import write_package


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder with a package of each kind, all installed into its folder `site` with no access to an index."""
    for tool in ("pip", "hatchling"):
        if not importlib.util.find_spec(tool):
            pytest.skip(f"It needs {tool} to install a package: pip install {tool}")
    root = tmp_path_factory.mktemp("plugins")
    folders = [write_package(f"my-{kind}", kind, root / kind)[0] for kind in HOOKS]
    result = python("-m", "pip", "install", "--no-index", "--no-build-isolation", "--target", root / "site", *folders)
    assert result.returncode == 0, result.stderr
    return root


@pytest.mark.slow
def test_the_packages_pass_their_own_tests(installed):
    tests = [installed / kind / "tests" for kind in HOOKS]
    result = python("-m", "pytest", "-v", *tests, PYTHONPATH=str(installed / "site"))
    assert result.returncode == 0, result.stdout
    assert set(re.findall(r"test_recoskq_my_(\w+)\.py::TestConformance::\w+ .*PASSED", result.stdout)) == set(HOOKS)


@pytest.mark.parametrize("kind", HOOKS)
def test_a_package_is_listed_and_answers_the_search_in_its_readme(kind, installed, cli, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path, str(installed / "site")])
    monkeypatch.chdir(installed / kind)
    assert re.search(rf"my-{kind} +recoskq_my_{kind} \(recoskq-my-{kind}\)", cli("plugins")[1])
    (search,) = re.findall("^recoskq (search .*)", Path("README.md").read_text(encoding="utf-8"), re.M)
    status, out, _ = cli(*shlex.split(search))
    assert f"my-{kind}" in search
    assert (status, "museum" in out, "Unmatched" in out) == (0, True, False)


@pytest.mark.parametrize("words", ["my_idea --kind solver", "--kind solver recoskq-my-idea"])
def test_the_command_says_what_comes_next(words, cli):
    status, out, _ = cli("plugins", "new", *words.split())
    assert (status, out.splitlines()[1]) == (0, "  cd recoskq-my-idea")
    project = tomllib.loads(Path("recoskq-my-idea/pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert project["dependencies"] == []


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("new ../up --kind index", "'../up' cannot name a plugin"),
        ("new Mine --kind index", "lower-case"),
        (f"new {'a' * 41} --kind index", "up to 40"),
        ("new irtree --kind index", "already has the name 'irtree'"),
        ("new tables --kind index", "installed module recoskq_tables"),
        ("new mine", "one of: similarity, distance"),
        ("new --kind index", "new NAME --kind KIND"),
        ("new mine --kind tree", "invalid choice: 'tree'"),
        ("new taken --kind index", "'recoskq-taken' already exists"),
        ("new mine --kind index --output recoskq-taken/README.md", "already exists"),
    ],
)
def test_a_refusal_writes_nothing(words, message, cli):
    kept = Path("recoskq-taken/README.md")
    kept.parent.mkdir()
    kept.write_text("mine")
    status, _, err = cli("plugins", *words.split())
    assert (status, message in err) == (2, True), err
    assert (sorted(Path().rglob("*")), kept.read_text()) == ([kept.parent, kept], "mine")


@pytest.mark.parametrize("kind", HOOKS)
def test_the_guide_shows_the_template_itself(kind):
    template = (ROOT / "recoskq" / "scaffold" / "templates" / f"{kind}.py").read_text(encoding="utf-8")
    code = template.partition("\n\n")[2]
    pages = (ROOT / "docs" / "plugins").glob("*.md")
    assert any(f"```python\n{code}```" in page.read_text(encoding="utf-8") for page in pages)
