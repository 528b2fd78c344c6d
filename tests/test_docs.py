"""The manual's examples run, and print what it shows."""

import re
from pathlib import Path

import pytest

from conftest import ROOT, python
from manual import blocks

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
TUTORIALS = [page for page in PAGES if page.parent.name == "tutorials"]

# The board's commands build on each other, so test_board_guide.py runs them.
STANDALONE = [page for page in PAGES if page.name != "tourism-board.md" and page not in TUTORIALS]

# What a page's examples need that a plain install may lack.
NEEDS = {"assistants.md": "mcp", "serving.md": "fastapi", "vectors.md": "gensim"}


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def python_of(page):
    return "\n".join(block.text for block in blocks(page) if block.language == "python")


@pytest.mark.usefixtures("model")
@pytest.mark.parametrize("page", list(filter(python_of, STANDALONE)), ids=name_of)
def test_python_examples(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    if page.name in NEEDS:
        pytest.importorskip(NEEDS[page.name])
    exec(python_of(page), names)
    for kit in (value() for name, value in names.items() if name.startswith("Test")):
        for test in (name for name in dir(kit) if name.startswith("test_")):
            getattr(kit, test)()


@pytest.mark.usefixtures("model")
@pytest.mark.parametrize(
    ("words", "shown"),
    [
        pytest.param(words, block.shown, id=" ".join(words))
        for page in STANDALONE
        for block in blocks(page)
        for words in block.commands()
    ],
)
def test_commands(words, shown, cli, monkeypatch):
    monkeypatch.chdir(ROOT)
    status, output, _ = cli(*words)
    assert (status, output) == (0, shown or output)


def test_the_readme_shows_a_plan_and_a_search():
    assert len([block for block in blocks(PAGES[0]) if block.commands() and "Optimal" in block.shown]) == 2


@pytest.mark.parametrize("page", TUTORIALS, ids=name_of)
def test_a_tutorial_can_be_followed_in_an_empty_folder(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for block in blocks(page):
        if block.file:
            Path(block.file).write_text(block.text, encoding="utf-8")
        elif block.language == "python":
            exec(block.text, {})
        for words in block.commands():
            status, output, errors = cli(*words)
            assert (status, output) == (0, block.shown or output), errors


def test_the_charts_show_the_figures_of_their_tables():
    result = python(ROOT / "benchmarks" / "charts.py", "--check")
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = (page.parent / path if path else page).read_text(encoding="utf-8", errors="replace")
        titles = re.findall("^#+ (.*)", target, re.MULTILINE)
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
