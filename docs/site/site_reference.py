"""Fills the reference from the code: docstrings as Markdown, each command's help, and names that no page places."""

import dataclasses
import inspect
import io
import os
import pkgutil
import re
import textwrap
from contextlib import redirect_stdout, suppress
from pathlib import Path
from unittest import mock

from docutils import nodes
from docutils.utils import new_document
from myst_parser.parsers.sphinx_ import MystParser
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

import recoskq
from recoskq import toolkit
from recoskq.cli import commands
from recoskq.cli.arguments import parse
from recoskq.field_notes import field_notes
from recoskq.query.declaration import options_in

REFERENCE = Path(__file__).parents[1] / "reference"


class Markdown(SphinxDirective):
    """Its content, read as Markdown. autodoc itself reads only reStructuredText."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        document = new_document(self.get_source_info()[0] or "", self.state.document.settings)
        MystParser().parse("\n".join(self.content), document)
        return list(document.children)


def about_fields(kind: type) -> list[str]:
    """A list of what the code says of a class's fields: an option's help, or the comment at the end of the line."""
    notes = field_notes(kind)
    if dataclasses.is_dataclass(kind):
        notes = {name: option.help for name, option in options_in(kind).items()} or notes
    return [f"- `{name}`: {note}" for name, note in notes.items()]


def is_field(app: Sphinx, kind: str, name: str, value: object, skip: bool, options: object) -> bool | None:
    """A named tuple makes up a docstring for each field, which the signature already shows."""
    return True if (value.__doc__ or "").startswith("Alias for field number") else None


def as_markdown(app: Sphinx, kind: str, name: str, value: object, options: object, lines: list[str]) -> None:
    if inspect.isclass(value):
        lines += ["", *about_fields(value)]
    # An example's prompt would read as a quotation.
    lines[:] = [f"    {line}" if line.startswith((">>> ", "... ")) else line for line in lines]
    if any(lines):
        lines[:] = [".. markdown::", "", *(f"   {line}" for line in lines), ""]


def help_of(command: str) -> str:
    output = io.StringIO()
    with mock.patch.dict(os.environ, COLUMNS="100"), redirect_stdout(output), suppress(SystemExit):
        parse([command, "--help"])
    return output.getvalue()


def heading(title: str) -> str:
    return f"\n{title}\n{'-' * len(title)}\n\n"


def all_commands() -> str:
    return "".join(
        f"{heading(f'recoskq {command.name}')}.. code-block:: text\n\n{textwrap.indent(help_of(command.name), '   ')}"
        for command in pkgutil.iter_modules(commands.__path__)
    )


def other_names() -> str:
    text = "".join(page.read_text(encoding="utf-8") for page in REFERENCE.glob("*.rst"))
    placed = set(re.findall(r"^\.\. (?:auto|py:)\w+:: (\w+)", text, re.M))
    entries = "".join(
        f".. {'autoclass' if inspect.isclass(getattr(recoskq, name)) else 'autofunction'}:: {name}\n"
        for name in recoskq.__all__
        if name not in placed
    )
    return entries and heading("Other names") + entries


def fill(app: Sphinx, page: str, source: list[str]) -> None:
    if page == "docs/reference/commands":
        source[0] += all_commands()
    elif page == "docs/reference/python":
        source[0] += other_names()


def setup(app: Sphinx) -> dict[str, bool]:
    # autodoc lists only the names that a module has loaded, and the toolkit loads each on first use.
    for name in toolkit.__all__:
        getattr(toolkit, name)
    app.add_directive("markdown", Markdown)
    app.connect("autodoc-process-docstring", as_markdown)
    app.connect("autodoc-skip-member", is_field)
    app.connect("source-read", fill)
    return {"parallel_read_safe": True}
