"""Reads which modules import which from their source, and finds cycles among them."""

import ast
import graphlib
import importlib.util
from typing import NamedTuple


class Use(NamedTuple):
    """A module's use of another module, or of one name in it."""

    user: str
    module: str
    name: str | None


def uses_in(folder, pattern="**/*.py"):
    """Every use among the files that match, including those inside functions and under TYPE_CHECKING."""
    files = {
        ".".join(file.relative_to(folder).with_suffix("").parts).removesuffix(".__init__"): file
        for file in folder.glob(pattern)
    }
    for user, file in files.items():
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            for module, name in names_in(node, user if file.stem == "__init__" else user.rpartition(".")[0]):
                if f"{module}.{name}" in files:
                    yield Use(user, f"{module}.{name}", None)
                elif module in files:
                    yield Use(user, module, name)


def names_in(node, package):
    if isinstance(node, ast.Import):
        return [(alias.name, None) for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
        return [(module, alias.name) for alias in node.names]
    if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
        return [(node.value.id, node.attr)]
    return []


def cycle_in(edges):
    """The nodes of one cycle, or an empty set."""
    graph = graphlib.TopologicalSorter()
    for user, used in edges:
        if user != used:
            graph.add(user, used)
    try:
        graph.prepare()
    except graphlib.CycleError as error:
        return set(error.args[1])
    return set()


def module_cycle(uses):
    return cycle_in((use.user, use.module) for use in uses)
