"""The manual's examples run."""

import re
import shlex

import pytest

from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]

# The board's commands build on each other, so test_board_guide.py runs them.
STANDALONE = [page for page in PAGES if page.name != "tourism-board.md"]

# What a page's examples need that a plain install may lack.
NEEDS = {"serving.md": "fastapi", "vectors.md": "gensim"}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.usefixtures("model")
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_python_examples(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    if page.name in NEEDS:
        pytest.importorskip(NEEDS[page.name])
    exec("\n".join(blocks(page, "python")), names)
    for kit in (value() for name, value in names.items() if name.startswith("Test")):
        for test in (name for name in dir(kit) if name.startswith("test_")):
            getattr(kit, test)()


@pytest.mark.usefixtures("model")
@pytest.mark.parametrize(
    "command",
    [line for page in STANDALONE for block in blocks(page, "sh") for line in re.findall("^recoskq (.*)", block, re.M)],
)
def test_commands(command, cli, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert cli(*shlex.split(command))[0] == 0


@pytest.mark.usefixtures("model")
def test_the_readme_shows_what_its_search_prints(cli):
    command = blocks(PAGES[0], "sh")[0].rpartition("recoskq ")[2]
    assert cli(*command.split())[1] == blocks(PAGES[0], "text")[0]


def test_the_readme_shows_the_trip_that_it_plans(cli):
    (command,) = (block for block in blocks(PAGES[0], "sh") if "--depart" in block)
    assert cli(*command.split()[1:])[1] in blocks(PAGES[0], "text")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = (page.parent / path if path else page).read_text(encoding="utf-8", errors="replace")
        assert not anchor or anchor in [
            title.lower().replace("`", "").replace(" ", "-") for title in re.findall("^#+ (.*)", target, re.M)
        ]
