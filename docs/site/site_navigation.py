"""Makes the site's navigation from the README's tables of pages, so that the order of the pages stands once."""

import posixpath
import re
from collections.abc import Iterable

from sphinx.application import Sphinx


def linked_pages(page: str, text: str, known: set[str]) -> list[str]:
    """The known pages that a page's text links to, in order."""
    targets = re.findall(r"\]\(([^)#]+)\.(?:md|rst)\)", text)
    pages = (posixpath.normpath(posixpath.join(posixpath.dirname(page), target)) for target in targets)
    return [each for each in dict.fromkeys(pages) if each in known]


def tree(pages: Iterable[str], caption: str = "") -> str:
    entries = "".join(f"/{page}\n" for page in pages)
    options = f":hidden:\n:caption: {caption}\n" if caption else ":hidden:\n"
    return f"\n\n```{{toctree}}\n{options}\n{entries}```\n" if entries else ""


def main_trees(readme: str, pages: set[str]) -> str:
    """A tree for each heading under "Manual", and a last one for the pages that no table lists."""
    unlisted, trees = set(pages), ""
    for caption, table in re.findall(r"^### (.*)\n((?:(?!#).*\n)*)", readme.partition("\n## Manual\n")[2], re.M):
        first_cells = " ".join(re.findall(r"^\|([^|]*)", table, re.M))
        listed = linked_pages("README", first_cells, unlisted)
        unlisted -= set(listed)
        trees += tree(listed, caption)
    return trees + tree(sorted(unlisted), "More")


def add_trees(app: Sphinx, page: str, source: list[str]) -> None:
    """The pages in a folder such as docs/plugins/ stand below the page of that name, in the order of its links."""
    pages = app.env.found_docs
    if page == app.config.root_doc:
        source[0] += main_trees(source[0], {each for each in pages - {page} if posixpath.dirname(each) not in pages})
    elif children := {each for each in pages if posixpath.dirname(each) == page}:
        source[0] += tree(dict.fromkeys([*linked_pages(page, source[0], children), *sorted(children)]))


def reread_all(app: Sphinx, env: object, added: set[str], changed: set[str], removed: set[str]) -> set[str]:
    """A new or removed page changes the trees of pages that were not edited."""
    return app.env.found_docs if added or removed else set()


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("source-read", add_trees)
    app.connect("env-get-outdated", reread_all)
    return {"parallel_read_safe": True}
