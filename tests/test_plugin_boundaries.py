"""Plugins use only each other's public names, and their imports form no cycle."""

import importlib

import pytest

from conftest import ROOT, python
from import_graph import cycle_in, module_cycle, uses_in

PLUGINS = ROOT / "plugins"
PACKAGES = sorted(file.parent.name for file in PLUGINS.glob("*/__init__.py"))


def package_of(module):
    return module.partition(".")[0]


def private_uses(uses, exports_of):
    foreign = (use for use in uses if package_of(use.user) != package_of(use.module))
    return [use for use in foreign if "." in use.module or (use.name and use.name not in exports_of(use.module))]


def package_cycle(uses):
    return cycle_in((package_of(use.user), package_of(use.module)) for use in uses)


def exports_of(package):
    return getattr(importlib.import_module(package), "__all__", [])


@pytest.fixture(scope="module")
def uses():
    return list(uses_in(PLUGINS))


def test_plugins_use_only_public_names_of_each_other(uses):
    assert private_uses(uses, exports_of) == []


def test_no_modules_import_each_other(uses):
    assert module_cycle(uses) == set()


def test_no_packages_import_each_other(uses):
    assert package_cycle(uses) == set()


def test_the_checks_find_hidden_faults(tmp_path):
    sources = {
        "a/__init__.py": "def make():\n    from a.inner import Thing",
        "a/inner.py": "if TYPE_CHECKING:\n    from . import make\nimport b\nb.secret, b.offered",
        "b/__init__.py": "",
        "b/inner.py": "def use():\n    from a import inner",
    }
    for name, source in sources.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(source)
    found = list(uses_in(tmp_path))
    private = private_uses(found, lambda package: ["offered"])
    assert set(private) == {("a.inner", "b", "secret"), ("b.inner", "a.inner", None)}
    assert (module_cycle(found), package_cycle(found)) == ({"a", "a.inner"}, {"a", "b"})


@pytest.mark.parametrize("package", PACKAGES)
def test_every_public_name_exists_and_is_documented(package):
    module, guide = importlib.import_module(package), (ROOT / "docs" / "plugins.md").read_text(encoding="utf-8")
    rows = "".join(line for line in guide.splitlines() if line.startswith(f"| `{package}` "))
    assert [name for name in exports_of(package) if not hasattr(module, name) or f"`{name}`" not in rows] == []


def test_importing_the_plugins_imports_no_library():
    result = python("-c", f"import sys, {', '.join(PACKAGES)}; print(*sys.modules)")
    assert set(PACKAGES) <= set(result.stdout.split())
    assert not {"numpy", "faiss", "shapely", "osmium", "rdflib"} & set(result.stdout.split())
