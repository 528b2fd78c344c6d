"""Lets a package export names without importing their modules, so that listing the plugins stays quick."""

import importlib
import sys
from collections.abc import Callable, Collection, Mapping
from typing import Any


def lazy_exports(
    package: str, names_by_module: Mapping[str, Collection[str]], within: str = ""
) -> Callable[[str], Any]:
    """A `__getattr__` for the package, which imports each name from its submodule when it is first used.

    `within` is the package that holds those submodules, if it is another.
    """
    modules = {name: module for module, names in names_by_module.items() for name in names}

    def get(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        value = getattr(importlib.import_module(f"{within or package}.{modules[name]}"), name)
        setattr(sys.modules[package], name, value)
        return value

    return get
