"""Imports the libraries that only some formats need."""

import importlib
from typing import Any

from recoskq import DataError
from recoskq.toolkit import quoted

_INSTALLS = {
    "duckdb": "duckdb pyarrow",
    "psycopg": '"psycopg[binary]"',
    "pyogrio": "pyogrio pyproj",
    "pyproj": "pyogrio pyproj",
}


def extra(module: str, purpose: str, path: str) -> Any:
    """A module that the plain install lacks."""
    try:
        return importlib.import_module(module)
    except ImportError:
        package = module.partition(".")[0]
        install = _INSTALLS.get(package, package)
        raise DataError(f"{quoted(path)} needs {package} {purpose}. Install it with: pip install {install}") from None
