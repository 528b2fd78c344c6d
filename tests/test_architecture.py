import ast
import importlib

import pytest

from conftest import ROOT, python
from recoskq.parts.registry import HOOKS

PUBLIC = ("recoskq", "recoskq.toolkit", "recoskq.kernels", "recoskq.testing")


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
