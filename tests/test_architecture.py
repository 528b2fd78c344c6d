import ast
import importlib
import inspect
import re

import pytest

from conftest import ROOT, python
from import_graph import cycle_in, module_cycle, uses_in
from recoskq.parts.registry import HOOKS

PUBLIC = ("recoskq", "recoskq.toolkit", "recoskq.kernels", "recoskq.testing")

# These two only hand out other modules' names, each on first use.
FACADES = ("recoskq", "recoskq.toolkit")


def names_used(folder):
    """The dotted names that each file imports, or reads from the core's modules."""
    for file in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((file, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((file, f"{node.module}.{alias.name}") for alias in node.names)
            elif isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in ("recoskq", "kernels", "toolkit"):
                yield file, f"recoskq.{ast.unparse(node).removeprefix('recoskq.')}"


def test_the_core_imports_no_plugin():
    plugins = {folder.name for folder in (ROOT / "plugins").iterdir()}
    assert [(file.name, name) for file, name in names_used("recoskq") if name.partition(".")[0] in plugins] == []


def folder_of(module):
    """The folder or the file, directly under `recoskq/`, that holds the module."""
    return module.split(".")[1]


@pytest.fixture(scope="module")
def core_uses():
    uses = [use for use in uses_in(ROOT, "recoskq/**/*.py") if use.user not in FACADES and use.module not in FACADES]
    assert len(uses) > 500
    return uses


def test_no_modules_of_the_core_import_each_other(core_uses):
    assert module_cycle(core_uses) == set()


def test_no_folders_of_the_core_import_each_other(core_uses):
    assert cycle_in((folder_of(use.user), folder_of(use.module)) for use in core_uses) == set()


def test_the_table_of_folders_is_complete_and_no_row_imports_one_below_it(core_uses):
    manual = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    cells = re.findall(r"^\| `recoskq/(.*?) \|", manual, re.MULTILINE)
    row_of = {name: row for row, cell in enumerate(cells) for name in re.findall(r"(\w+)(?:/|\.py)`", cell)}
    modules = (file.relative_to(ROOT / "recoskq") for file in (ROOT / "recoskq").rglob("*.py"))
    assert set(row_of) == {module.parts[0].removesuffix(".py") for module in modules} - {"__init__", "toolkit"}
    assert [use for use in core_uses if row_of[folder_of(use.module)] > row_of[folder_of(use.user)]] == []


def test_plugins_use_only_public_names_of_the_core():
    public = {
        *PUBLIC,
        *(f"{module}.{name}" for module in PUBLIC for name in importlib.import_module(module).__all__),
    }
    used = {name for _, name in names_used("plugins") if name.partition(".")[0] == "recoskq"}
    assert len(used) > 20
    assert used - public == set()


@pytest.mark.parametrize("module", PUBLIC)
def test_every_public_name_exists(module):
    package = importlib.import_module(module)
    assert [name for name in package.__all__ if not hasattr(package, name)] == []


@pytest.mark.parametrize("module", FACADES)
def test_the_manual_shows_every_public_name(module):
    manual = "\n".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").rglob("*.md"))
    code = re.findall(r"```.*?```|`[^`]+`", manual, re.DOTALL)
    reference = [page.read_text(encoding="utf-8") for page in (ROOT / "docs" / "reference").glob("*.rst")]
    assert set(importlib.import_module(module).__all__) - set(re.findall(r"\w+", " ".join(code + reference))) == set()


@pytest.mark.parametrize("module", PUBLIC)
def test_every_public_class_and_function_has_its_own_docstring(module):
    """The source is read, since dataclasses and named tuples make up a `__doc__` if they have none."""
    package = importlib.import_module(module)
    values = {name: inspect.unwrap(getattr(package, name)) for name in package.__all__}
    definitions = {
        name: ast.parse(inspect.getsource(value)).body[0]
        for name, value in values.items()
        if (inspect.isclass(value) or inspect.isfunction(value)) and value.__module__.startswith("recoskq")
    }
    assert definitions
    assert [name for name, definition in definitions.items() if not ast.get_docstring(definition)] == []


@pytest.mark.parametrize("command", ["plugins", "--help"])
def test_listing_imports_nothing_heavy(command):
    result = python("-X", "importtime", "-m", "recoskq", command)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0
    assert "argparse" in imported
    assert not imported & {"numpy", "numba", "faiss", "onnxruntime", "rtree", "osmium", "huggingface_hub"}


def test_every_hook_is_documented():
    guide = (ROOT / "docs" / "plugins.md").read_text(encoding="utf-8")
    assert [hook for hook in HOOKS.values() if hook not in guide] == []
